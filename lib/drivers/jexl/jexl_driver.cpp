// The "jexl" driver: the text of each element is a program of the expression language.
// A query has a row for each call of `query.next()`. The connection has no state, and nothing to commit.
#include "driver/connection.hpp"
#include "drivers/built_in.hpp"
#include "expr/program.hpp"

namespace scriptella {
namespace {

using expr::Program;

class JexlScript final : public PreparedScript {
 public:
  JexlScript(std::string_view source, const HostFunctions& functions)
      : program_(source, Program::Role::Script, functions) {}

  void run(const ScriptCall& call) override {
    program_.run(call.scope);
    ++call.tally.statements;
  }

 private:
  Program program_;
};

class JexlQuery final : public PreparedQuery {
 public:
  JexlQuery(std::string_view source, const HostFunctions& functions)
      : program_(source, Program::Role::Query, functions) {}

  void run(const Scope& scope, RowConsumer& rows, Tally& tally) override {
    program_.run(scope, [&rows](const Columns& columns, std::span<const Value> values) { rows.row(columns, values); });
    ++tally.statements;
  }

 private:
  Program program_;
};

class JexlConnection final : public CompiledConnection {
 public:
  explicit JexlConnection(const ConnectionConfig& config) : CompiledConnection(config) {}

  std::unique_ptr<PreparedScript> prepareScript(const SourceText& source, Compiler& /*compiler*/) override {
    return std::make_unique<JexlScript>(source.text, run().functions());
  }
  std::unique_ptr<PreparedQuery> prepareQuery(const SourceText& source, Compiler& /*compiler*/) override {
    return std::make_unique<JexlQuery>(source.text, run().functions());
  }
};

}  // namespace

void registerJexlDriver(Registry& registry) {
  registry.addDriver({
      .name = "jexl",
      .open = [](const ConnectionConfig& config) { return std::make_unique<JexlConnection>(config); },
      .aliases = {"scriptella.driver.jexl.Driver"},
      .countsStatements = true,
      .supportsDryRun = true,
      .changesVariables = true,
      .runsPrograms = true,
  });
}

}  // namespace scriptella
