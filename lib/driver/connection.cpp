// The defaults of the driver interfaces, and the plain path of a statement.
#include "driver/connection.hpp"

#include <limits>

namespace scriptella {

void Connection::script(Call& /*call*/) { throw Error("this driver does not run scripts"); }
void Connection::query(Call& /*call*/, RowSink& /*rows*/) { throw Error("this driver does not run queries"); }

void PreparedScript::run(const ScriptCall& call) {
  for (const auto& statement : statements) call.connection.runStatement(*statement, call);
}

Effect effectOf(const Statement& statement, std::size_t byteCount, std::size_t valueCount) {
  if (byteCount > std::numeric_limits<std::uint32_t>::max()) throw Error("a statement is larger than 4 GiB");
  return {&statement, nullptr, nullptr, static_cast<std::uint32_t>(byteCount), static_cast<std::uint32_t>(valueCount)};
}

void CompiledConnection::runStream(SourceText start, SourceStream& rest, Compiler& compiler, const ScriptCall& call) {
  while (rest.readMore(start)) run_.checkpoint();
  prepareScript(start, compiler)->run(call);
}

Applied CompiledConnection::apply(Effects /*effects*/, bool /*recoverable*/) {
  throw Error("this driver has no statements to apply");
}

void CompiledConnection::runStatement(const Statement& statement, const ScriptCall& call) {
  if (debugging_) run_.debug(statement.source());
  payload_.bytes.clear();
  payload_.values.clear();
  statement.render(call.scope, payload_);
  Effect effect = effectOf(statement, payload_.bytes.size(), payload_.values.size());
  effect.firstByte = payload_.bytes.data();
  effect.firstValue = payload_.values.data();
  const Effect* const only = &effect;
  const Applied applied = apply({&only, 1}, call.recoverable);
  call.tally.statements += applied.count;
  call.tally.affectedRows += applied.affectedRows;
  if (applied.error) throw Error(*applied.error);
  if (applied.count == 0) throw Cancelled();
}

}  // namespace scriptella
