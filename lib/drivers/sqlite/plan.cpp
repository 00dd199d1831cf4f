#include "drivers/sqlite/plan.hpp"

#include <algorithm>
#include <array>

#include "value/errors.hpp"

namespace scriptella::sqlite {
namespace {

// A longer statement is data rather than a pattern, and its program is large.
constexpr std::size_t kLongestKeptSql = std::size_t{16} << 10;
// The merged statement reads each parameter from a column, and a table has only so many.
constexpr std::size_t kMostMergedParameters = 1000;

bool isDateType(const char* declared) {
  const std::string_view type = declared == nullptr ? "" : declared;
  const std::string_view name = trimmed(type.substr(0, type.find('(')));
  return equalsIgnoringCase(name, "TIMESTAMP") || equalsIgnoringCase(name, "DATETIME") ||
         equalsIgnoringCase(name, "DATE");
}

// Whether an ON CONFLICT clause reads nothing but the two rows. A sub-select would run once for all merged rows.
bool readsOnlyItsRows(std::string_view upsert) {
  static constexpr auto kOtherInputs = std::to_array<std::string_view>(
      {"SELECT", "VALUES", "IN", "RETURNING", "changes", "total_changes", "last_insert_rowid"});
  for (sql::Lexer lexer(upsert, kDialect); !lexer.atEnd();) {
    const sql::Token token = lexer.take();
    const auto isToken = [&](std::string_view word) { return token.is(word); };
    if (token.kind == sql::TokenKind::Parameter || std::ranges::any_of(kOtherInputs, isToken)) return false;
  }
  return true;
}

bool hasMergeableForm(const sql::Insert& insert, const Table& table) {
  if (insert.isPlain()) return table.takesMergedRows;
  if (insert.rows.size() != 1 || !table.takesMergedUpserts) return false;
  if (insert.conflict.empty()) return readsOnlyItsRows(insert.tail);
  return insert.tail.empty() && (insert.conflict == "ignore" || insert.conflict == "replace");
}

// Nothing unless each value is a literal, or a parameter that fills a known column.
std::string mergedSqlOf(const sql::Insert& insert, const Target& target) {
  const bool fillsKnownColumns = std::ranges::find(target.columns, nullptr) == target.columns.end();
  if (!fillsKnownColumns || target.columns.empty() || target.columns.size() > kMostMergedParameters) {
    return {};
  }
  sql::Lexer head(insert.head, kDialect);
  while (!head.atEnd() && !head.peek().is("INTO")) head.take();
  std::string merged = "INSERT OR " + (insert.conflict.empty() ? "FAIL" : insert.conflict) + " " +
                       std::string(insert.head.substr(head.offset())) + " SELECT ";
  for (const sql::Term& term : insert.rows.front()) {
    if (term.shape == sql::Term::Shape::Other) return {};
    merged += term.shape == sql::Term::Shape::Literal ? std::string(term.text) : "c" + std::to_string(term.parameter);
    merged += ',';
  }
  merged.pop_back();
  return merged;
}

// Under the default way to resolve a conflict, SQLite undoes a failed statement by itself.
bool namesResolution(std::string_view sql) {
  for (sql::Lexer lexer(sql, kDialect); !lexer.atEnd();) {
    const sql::Token token = lexer.take();
    if (token.is("REPLACE") && lexer.peek().is("INTO")) return true;
    if ((token.is("INSERT") || token.is("UPDATE")) && lexer.peek().is("OR")) return true;
  }
  return false;
}

bool namesBusyTimeout(std::string_view sql) {
  const sql::Token first = sql::Lexer(sql, kDialect).take();
  if (first.is("PRAGMA")) return sql::hasWord(sql, kDialect, "busy_timeout");
  return sql.find("pragma_busy_timeout") != std::string_view::npos;
}

}  // namespace

Error strayParameterError(std::string_view spelling) {
  return sqliteError(SQLITE_RANGE, "nothing gives a value to the parameter " + inQuotes(spelling) +
                                       "; write ?name to bind a variable, and check the spelling of a $name");
}

Plan::Plan(Database& database, Catalog& catalog, std::string_view sql)
    : catalog_(catalog),
      sql_(sql),
      statement_(database.prepare(sql)),
      verb_(sql::verbOf(sql, kDialect)),
      needsNoTransaction_(verb_ == sql::Verb::Other && sql::needsNoTransaction(sql)),
      parameterCount_(static_cast<std::size_t>(sqlite3_bind_parameter_count(statement()))) {
  for (int number = 1; number <= static_cast<int>(parameterCount_); ++number) {
    if (const char* const name = sqlite3_bind_parameter_name(statement(), number)) throw strayParameterError(name);
  }
}

void Plan::findTarget() {
  Target target;
  target.columns.resize(parameterCount_);
  if (sql::changesRows(verb_)) {
    const sql::Assignments assignments = sql::assignmentsOf(sql_, kDialect);
    if (!assignments.table.name.empty()) target.table = catalog_.table(assignments.table);
    const std::optional<sql::Insert> insert = target.table ? sql::parseInsert(sql_, kDialect) : std::nullopt;
    for (const sql::Assignment& assignment : assignments.list) {
      const Column* const column = target.table ? target.table->find(assignment.column, assignment.position) : nullptr;
      target.columns.at(assignment.parameter) = column;
      if (column != nullptr && column->isRowid) target.rowidParameter = assignment.parameter;
    }
    if (insert && hasMergeableForm(*insert, *target.table)) {
      target.mergedSql = mergedSqlOf(*insert, target);
      // Without a WHERE, the ON would start a join's condition.
      if (!insert->tail.empty()) target.mergedTail = " WHERE 1 " + std::string(insert->tail);
      target.resolvesConflicts = !insert->isPlain();
    }
    const bool insertsOneRow = insert && insert->rows.size() == 1 && insert->tail.empty() && target.table->isPassive;
    target.mayFailPartway = !insertsOneRow && (namesResolution(sql_) || catalog_.hasPartialFailures());
  }
  target_ = std::move(target);
  targetGeneration_ = catalog_.generation();
}

const std::shared_ptr<const ResultShape>& Plan::shape() {
  const int version = sqlite3_stmt_status(statement(), SQLITE_STMTSTATUS_REPREPARE, 0);
  if (version == shapeVersion_) return shape_;
  auto shape = std::make_shared<ResultShape>();
  std::vector<std::string> names;
  for (int column = 0; column < sqlite3_column_count(statement()); ++column) {
    const char* const name = sqlite3_column_name(statement(), column);
    if (name == nullptr) throw std::bad_alloc();
    names.emplace_back(name);
    if (isDateType(sqlite3_column_decltype(statement(), column))) {
      shape->dateColumns.push_back(static_cast<std::uint32_t>(column));
    }
  }
  const bool hasSameNames = shape_ && shape_->columns->names() == names;
  shape->columns = hasSameNames ? shape_->columns : std::make_shared<TableColumns>(std::move(names));
  shapeVersion_ = version;
  return shape_ = std::move(shape);
}

void Plan::bind(Parameters parameters, std::size_t first) {
  for (std::size_t index = 0; index < parameterCount_; ++index) {
    const Value& value = parameters.values[first + index];
    const Column* const column = dependsOnColumn(value) ? target().columns[index] : nullptr;
    const int number = static_cast<int>(index) + 1;
    const int status =
        isStoredAsIs(value, column)
            ? sqlite::bind(statement(), number, value, SQLITE_STATIC)
            : sqlite::bind(statement(), number, storedForm(parameters, first + index, column), SQLITE_TRANSIENT);
    if (status != SQLITE_OK) throw sqliteError(status, sqlite3_errstr(status));
  }
}

std::shared_ptr<Plan> PlanCache::find(std::string_view sql) {
  if (!recentFirst_.empty() && recentFirst_.front()->sql() == sql) {
    return recentFirst_.front()->isBusy() ? nullptr : recentFirst_.front();
  }
  const auto found = bySql_.find(sql);
  if (found == bySql_.end() || (*found->second)->isBusy()) return nullptr;
  recentFirst_.splice(recentFirst_.begin(), recentFirst_, found->second);
  return recentFirst_.front();
}

std::shared_ptr<Plan> PlanCache::add(std::string_view sql) {
  const bool usesTimeout = namesBusyTimeout(sql);
  if (usesTimeout) database_.lendTimeout();
  auto plan = std::make_shared<Plan>(database_, catalog_, sql);
  // A pragma may do its work while it is prepared.
  const bool mayRunAgain = !usesTimeout && plan->statement() != nullptr && plan->verb() != sql::Verb::Other &&
                           plan->verb() != sql::Verb::Ddl;
  const bool isWorthKeeping = sql.size() <= kLongestKeptSql || plan->parameterCount() != 0;
  if (!mayRunAgain || !isWorthKeeping || bySql_.contains(sql)) return plan;
  recentFirst_.push_front(plan);
  bySql_.emplace(plan->sql(), recentFirst_.begin());
  if (recentFirst_.size() > capacity_) {
    bySql_.erase(recentFirst_.back()->sql());
    recentFirst_.pop_back();
  }
  return plan;
}

}  // namespace scriptella::sqlite
