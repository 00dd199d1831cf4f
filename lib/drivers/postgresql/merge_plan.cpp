#include "drivers/postgresql/merge_plan.hpp"

#include <algorithm>
#include <array>

#include "drivers/postgresql/parameters.hpp"
#include "drivers/sql/analysis.hpp"
#include "value/number.hpp"

namespace scriptella::postgresql {
namespace {

template <std::size_t Count>
bool isAnyOf(const sql::Token& token, const std::array<std::string_view, Count>& words) {
  return std::ranges::any_of(words, [&](std::string_view word) { return token.is(word); });
}

// Whether it reads another table or calls a function that might do more than compute.
bool reachesBeyond(std::string_view statement, const sql::TableName& table) {
  static constexpr std::array<std::string_view, 6> kReaching{"SELECT", "TABLE", "FROM", "WITH", "DEFAULT", "RETURNING"};
  static constexpr std::array<std::string_view, 28> kHarmless{
      "VALUES", "CONFLICT", "SET",   "WHERE",  "AND",     "OR",           "NOT",     "IN",       "ANY",   "WHEN",
      "THEN",   "ELSE",     "CAST",  "ROW",    "now",     "coalesce",     "nullif",  "greatest", "least", "lower",
      "upper",  "trim",     "round", "concat", "to_date", "to_timestamp", "numeric", "varchar"};
  sql::Token previous;
  for (sql::Lexer lexer(statement, kDialect); !lexer.atEnd();) {
    const sql::Token token = lexer.take();
    if (isAnyOf(token, kReaching) && !previous.is("DISTINCT")) return true;
    const bool namesTarget = previous.is("AS") || token.text.end() == table.text.end();
    const bool isCall = token.isName() && lexer.peek().is('(') && !namesTarget;
    if (isCall && (previous.is('.') || !isAnyOf(token, kHarmless))) return true;
    previous = token;
  }
  return false;
}

bool isDefault(const sql::Term& term) { return equalsIgnoringCase(term.text, "DEFAULT"); }

// The value of a literal that needs no help from the server to read.
std::optional<Value> valueOf(std::string_view literal) {
  if (equalsIgnoringCase(literal, "NULL")) return Value();
  if (equalsIgnoringCase(literal, "TRUE")) return Value::boolean(true);
  if (equalsIgnoringCase(literal, "FALSE")) return Value::boolean(false);
  if (const auto number = parseJsonNumber(literal)) return number->owned();
  if (!literal.starts_with('\'') || literal.find('\\') != std::string_view::npos) return std::nullopt;
  std::string text;
  for (std::size_t i = 1; i + 1 < literal.size(); i += literal[i] == '\'' ? 2 : 1) text += literal[i];
  return Value::text(text);
}

// What the INSERT gives to each of the table's columns: null for one that gets its default.
// Nothing if it names a column that the table does not have.
std::optional<std::vector<const sql::Term*>> termsByColumn(const sql::Insert& insert, const Table& table) {
  std::vector<const sql::Term*> terms(table.columns.size());
  const std::vector<sql::Term>& row = insert.rows.front();
  for (std::size_t position = 0; position < row.size(); ++position) {
    std::size_t index = position;
    if (!insert.columns.empty()) {
      const auto named = std::ranges::find(table.columns, insert.columns.at(position), &Table::Column::name);
      index = static_cast<std::size_t>(named - table.columns.begin());
    }
    if (index >= terms.size()) return std::nullopt;
    if (!isDefault(row[position])) terms[index] = &row[position];
  }
  return terms;
}

std::optional<CopyPlan::Column> copyColumnOf(const sql::Term& term, const Table::Column& column, Catalog& catalog) {
  CopyPlan::Column copied{catalog.type(column.type)};
  // COPY reads '1' as a year for an `interval year`; INSERT reads it as a second, and then cuts that off.
  const bool isInterval = copied.type.base == oid::kInterval || copied.type.element == oid::kInterval;
  if (isInterval && (column.hasModifier || column.isDomain)) return std::nullopt;
  if (term.shape == sql::Term::Shape::Parameter) {
    copied.parameter = term.parameter;
    return copied;
  }
  const std::optional<Value> constant = term.shape == sql::Term::Shape::Literal ? valueOf(term.text) : std::nullopt;
  // Unlike a parameter, a literal 1 does not fill a boolean. The server has refused that already.
  if (!constant || !fillsAsText(*constant, copied.type.base)) return std::nullopt;
  copied.constant = *constant;
  return copied;
}

std::optional<CopyPlan> copyPlanOf(const sql::Insert& insert, std::span<const sql::Term* const> terms,
                                   const Table& table, Catalog& catalog) {
  // One COPY fires statement triggers once, and checks foreign keys when later rows are there too.
  if (!insert.isPlain() || table.hasInsertTrigger || table.refersToItself || table.limitsStatementTime) {
    return std::nullopt;
  }
  CopyPlan plan{.table = table.name, .hasForeignKey = table.hasForeignKey};
  std::string names;
  for (std::size_t i = 0; i < terms.size(); ++i) {
    if (terms[i] == nullptr) continue;
    const std::optional<CopyPlan::Column> column = copyColumnOf(*terms[i], table.columns[i], catalog);
    if (!column) return std::nullopt;
    plan.columns.push_back(*column);
    names += (names.empty() ? "" : ",") + sql::quoteName(table.columns[i].name);
  }
  plan.statement = "COPY " + std::string(insert.table.text) + " (" + names + ") FROM STDIN";
  return plan;
}

MergePlan planInsert(const std::string& statement, const sql::Insert& insert, Catalog& catalog) {
  const bool isSelfContained = !reachesBeyond(statement, insert.table);
  if (!isSelfContained && !insert.isPlain()) return {};
  const std::optional<Table> table = catalog.table(std::string(insert.table.text));
  const auto terms = table && table->isOrdinary ? termsByColumn(insert, *table) : std::nullopt;
  if (!table || !terms) return {};
  bool takesSequence = false;
  for (std::size_t i = 0; i < terms->size(); ++i) {
    if ((*terms)[i] != nullptr) continue;
    // COPY does not check a domain's constraints on a column that it leaves out, and the default is the domain's.
    if (table->columns[i].isDomain) return {};
    takesSequence |= table->columns[i].takesSequence;
  }
  MergePlan plan{.copy = copyPlanOf(insert, *terms, *table, catalog)};
  if (plan.copy) plan.copy->takesSequence = takesSequence;
  const bool setsOffMore = insert.isPlain() ? table->hasInsertTrigger : table->hasTrigger || table->cascadesUpdates;
  plan.isReplayable = (isSelfContained || plan.copy) && !takesSequence && !setsOffMore;
  return plan;
}

MergePlan planUpdate(const std::string& statement, Catalog& catalog) {
  const sql::TableName name = sql::assignmentsOf(statement, kDialect).table;
  if (name.text.empty() || reachesBeyond(statement, name)) return {};
  const std::optional<Table> table = catalog.table(std::string(name.text));
  return {.isReplayable = table && table->isOrdinary && !table->hasTrigger && !table->cascadesUpdates};
}

}  // namespace

MergePlan planMerging(const std::string& statement, Catalog& catalog) {
  if (const auto insert = sql::parseInsert(statement, kDialect)) return planInsert(statement, *insert, catalog);
  return sql::verbOf(statement, kDialect) == sql::Verb::Update ? planUpdate(statement, catalog) : MergePlan();
}

}  // namespace scriptella::postgresql
