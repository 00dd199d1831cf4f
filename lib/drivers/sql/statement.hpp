// One SQL statement of a job, compiled: its text with `$` references, and its `?` parameters.
// Rendering gives finished SQL, in which a parameter is `?` for SQLite and `$1`, `$2`... for PostgreSQL, and the
// parameters' values. Row data that `$` pastes cannot change the statement's shape.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "driver/run_context.hpp"
#include "driver/script.hpp"
#include "drivers/sql/options.hpp"
#include "drivers/sql/splitter.hpp"
#include "expr/expression.hpp"
#include "scriptella/errors.hpp"

namespace scriptella::sql {

// What the statements of one connection share. It outlives them.
struct StatementContext {
  // Turns `payload.values[first...]`, one statement's parameters as they were evaluated, into what the driver applies.
  // It may replace or remove them, add others and append to `payload.bytes`, and must leave no list or map.
  // It runs on any thread; throwing fails the statement.
  using Encoder = void (*)(const StatementContext& context, const Scope& scope, Payload& payload, std::size_t first);

  Syntax syntax;
  Encoder encode = nullptr;
  std::string jobFolder;
  RunContext* run = nullptr;
};

// Where a statement stands in an included file. There is no file for the job's own text.
struct StatementOrigin {
  [[nodiscard]] std::string text() const { return file ? *file + ":" + std::to_string(line) : std::string(); }

  std::shared_ptr<const std::string> file;
  std::size_t line = 0;
};

class SqlStatement final : public Statement {
 public:
  // `forReferences` compiles each `$name`, of which no warning speaks, and `compiler` all else.
  // An expression that does not compile fails the statement when it is rendered.
  SqlStatement(const Piece& piece, StatementOrigin origin, const StatementContext& context, Compiler& compiler,
               Compiler& forReferences);
  ~SqlStatement() override;

  void render(const Scope& scope, Payload& payload) const override;
  [[nodiscard]] std::string_view source() const override { return source_.empty() ? fixedSql_ : source_; }

  [[nodiscard]] static const SqlStatement& of(const Effect& effect) noexcept {
    return static_cast<const SqlStatement&>(*effect.statement);
  }
  // Whether every rendering gives the same SQL, since it has no `$` reference.
  [[nodiscard]] bool isFixed() const noexcept { return isFixed_; }
  // Whether rendering gives an empty effect and cannot fail.
  [[nodiscard]] bool isConstant() const noexcept { return isFixed_ && parameterCount_ == 0 && !compileError_; }
  [[nodiscard]] bool readsFiles() const noexcept { return readsFiles_; }
  [[nodiscard]] std::size_t parameterCount() const noexcept { return parameterCount_; }

  // The finished SQL of an effect of this statement. A NUL follows it, though it may hold one too. It may be blank,
  // and pasted text may have made it several statements (see `statementsIn`).
  [[nodiscard]] std::string_view sql(const Effect& effect) const noexcept {
    return isFixed_ ? std::string_view(fixedSql_) : pastedSql(effect);
  }
  // What the encoder appended to the bytes.
  [[nodiscard]] std::string_view encoded(const Effect& effect) const noexcept {
    return isFixed_ ? effect.bytes() : effect.bytes().substr(kLengthBytes + pastedSql(effect).size() + 1);
  }
  // Notes in `error` that this effect failed: its SQL, with `?` for each parameter, and its origin.
  void describe(Error& error, const Effect& effect) const;

 private:
  struct Part;
  class Builder;
  static constexpr std::size_t kLengthBytes = sizeof(std::uint32_t);

  [[nodiscard]] static std::string_view pastedSql(const Effect& effect) noexcept {
    std::uint32_t length = 0;
    std::memcpy(&length, effect.firstByte, kLengthBytes);
    return {effect.firstByte + kLengthBytes, length};
  }
  void renderParts(const Scope& scope, Payload& payload) const;
  void pasteReference(const Part& part, const Scope& scope, Buffer& sql) const;
  [[nodiscard]] Value fileContent(const Part& part, const Scope& scope) const;

  const StatementContext& context_;
  std::string source_;  // Empty if it is the fixed SQL.
  StatementOrigin origin_;
  std::string fixedSql_;
  std::vector<Part> parts_;
  std::optional<Diagnostic> compileError_;
  std::size_t parameterCount_ = 0;
  bool isFixed_ = true;
  bool readsFiles_ = false;
};

// Whether two effects are known, at little cost, to have the same SQL.
inline bool haveSameSql(const Effect& a, const Effect& b) noexcept {
  const SqlStatement& statement = SqlStatement::of(a);
  return a.statement == b.statement && (statement.isFixed() || statement.sql(a) == statement.sql(b));
}

}  // namespace scriptella::sql
