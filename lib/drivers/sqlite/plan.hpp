// Prepared statements, what is known of them, and the cache that keeps them by their SQL.
#pragma once

#include <cstdint>
#include <list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "drivers/sql/analysis.hpp"
#include "drivers/sqlite/catalog.hpp"
#include "drivers/sqlite/parameters.hpp"
#include "expr/scope.hpp"

namespace scriptella::sqlite {

// Where a statement puts its parameters. It holds for one generation of the catalog.
struct Target {
  std::shared_ptr<const Table> table;  // Null unless the statement is an INSERT or UPDATE.
  std::vector<const Column*> columns;  // For each parameter, the column whose whole value it is, or null.
  std::optional<std::size_t> rowidParameter;
  bool mayFailPartway = false;  // SQLite might keep some of its changes when it fails.
  // If it may be merged: `INSERT OR FAIL ... SELECT`, with `c0`, `c1`... for its parameters and no FROM yet.
  std::string mergedSql;
  std::string mergedTail;          // What follows the FROM clause.
  bool resolvesConflicts = false;  // It is an upsert, or has OR IGNORE or OR REPLACE.
  StatementHandle merged;          // Made on first use.
};

// The columns of a statement's rows.
struct ResultShape {
  std::shared_ptr<const Columns> columns;
  std::vector<std::uint32_t> dateColumns;
};

class Plan {
 public:
  // Throws Error if SQLite refuses `sql`.
  Plan(Database& database, Catalog& catalog, std::string_view sql);

  [[nodiscard]] const std::string& sql() const noexcept { return sql_; }
  [[nodiscard]] sqlite3_stmt* statement() const noexcept { return statement_.get(); }  // Null for blank SQL.
  [[nodiscard]] sql::Verb verb() const noexcept { return verb_; }
  [[nodiscard]] bool needsNoTransaction() const noexcept { return needsNoTransaction_; }
  [[nodiscard]] std::size_t parameterCount() const noexcept { return parameterCount_; }
  // Whether a query is still reading its rows.
  [[nodiscard]] bool isBusy() const noexcept { return sqlite3_stmt_busy(statement()) != 0; }

  Target& target() {
    if (targetGeneration_ != catalog_.generation()) findTarget();
    return target_;
  }
  // Call it after a step, which prepares the statement anew if the schema has changed.
  const std::shared_ptr<const ResultShape>& shape();

  // Binds its parameters, which start at `first` of `parameters`. They must last until the statement is reset.
  void bind(Parameters parameters, std::size_t first);

 private:
  void findTarget();

  Catalog& catalog_;
  const std::string sql_;
  const StatementHandle statement_;
  const sql::Verb verb_;
  const bool needsNoTransaction_;
  const std::size_t parameterCount_;
  Target target_;
  std::uint64_t targetGeneration_ = 0;
  std::shared_ptr<const ResultShape> shape_;
  int shapeVersion_ = -1;
};

// The error for SQL in which SQLite finds a parameter that the job did not bind.
Error strayParameterError(std::string_view spelling);

class PlanCache {
 public:
  PlanCache(Database& database, Catalog& catalog, std::size_t capacity)
      : database_(database), catalog_(catalog), capacity_(capacity) {}

  // A kept plan that is not busy, or null.
  std::shared_ptr<Plan> find(std::string_view sql);
  // Prepares `sql`, and keeps the plan if it may be used again. The one used least recently makes room.
  std::shared_ptr<Plan> add(std::string_view sql);
  std::shared_ptr<Plan> get(std::string_view sql) {
    std::shared_ptr<Plan> plan = find(sql);
    return plan ? plan : add(sql);
  }

 private:
  using Order = std::list<std::shared_ptr<Plan>>;

  Database& database_;
  Catalog& catalog_;
  const std::size_t capacity_;
  Order recentFirst_;
  std::unordered_map<std::string_view, Order::iterator> bySql_;
};

}  // namespace scriptella::sqlite
