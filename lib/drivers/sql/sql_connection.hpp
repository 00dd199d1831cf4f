// What the SQL drivers share: compiling scripts and queries, streaming large scripts, and counting for autocommit.
// A driver adds `apply`, `runQuery` and its transactions. Every effect that it is given comes from a SqlStatement.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "driver/connection.hpp"
#include "drivers/sql/options.hpp"
#include "drivers/sql/statement.hpp"

namespace scriptella::sql {

class SqlConnection : public CompiledConnection {
 public:
  std::unique_ptr<PreparedScript> prepareScript(const SourceText& source, Compiler& compiler) override;
  std::unique_ptr<PreparedQuery> prepareQuery(const SourceText& source, Compiler& compiler) override;
  // Holds only a few statements at a time. If `batching` allows runs, those without `$` and `?` are applied in runs.
  void runStream(SourceText start, SourceStream& rest, Compiler& compiler, const ScriptCall& call) override;

  // Runs one statement of a query and hands all its rows to `rows`. Gives the number of rows that it changed.
  // It must fail if the statement has no result set, and `describe` its own errors but not those of `rows`.
  // `effect` lasts until it returns. Nested elements may call `apply` and `runQuery` meanwhile.
  virtual std::uint64_t runQuery(const Effect& effect, RowConsumer& rows) = 0;

 protected:
  // Throws Error for a property of the wrong kind.
  SqlConnection(const ConnectionConfig& config, Dialect dialect, StatementContext::Encoder encode);

  // Like `runStream`, but it stops before a statement that `stopsAt`. Then `source` starts with that statement, and
  // the result is its size with its separator.
  std::optional<std::size_t> runStreamUntil(bool (*stopsAt)(const Piece&), SourceText& source, SourceStream& rest,
                                            Compiler& compiler, const ScriptCall& call);

  [[nodiscard]] const Options& options() const noexcept { return options_; }
  [[nodiscard]] bool isDryRun() const noexcept { return dryRun_; }

  // For `autocommit.size`: how many more statements may succeed until a commit is due. Without it, any number.
  [[nodiscard]] std::uint64_t statementsUntilCommit() const noexcept;
  // Notes that at most that many have succeeded. True if a commit is due now.
  bool countTowardsCommit(std::uint64_t statements) noexcept;

 private:
  class Query;
  class StreamRunner;

  [[nodiscard]] std::vector<std::unique_ptr<Statement>> compile(const SourceText& source, Compiler& compiler) const;

  const Options options_;
  const StatementContext context_;
  const bool dryRun_;
  std::uint64_t sinceCommit_ = 0;
};

// The type names of an error of the database: `driverType`, then the names that all SQL errors have.
std::vector<std::string> sqlErrorTypes(std::string driverType, bool violatesConstraint);

}  // namespace scriptella::sql
