#include "drivers/sqlite/catalog.hpp"

#include <algorithm>
#include <array>

namespace scriptella::sqlite {
namespace {

// By the rules of https://sqlite.org/datatype3.html, section 3.1.
Affinity affinityOf(const std::string& declaredType, bool isStrict) {
  const std::string type = lowerAscii(declaredType);
  const auto has = [&](std::string_view part) { return type.find(part) != std::string::npos; };
  if (has("int")) return Affinity::Numeric;
  if (has("char") || has("clob") || has("text")) return Affinity::Text;
  if (has("blob") || type.empty() || (isStrict && type == "any")) return Affinity::None;
  return has("real") || has("floa") || has("doub") ? Affinity::Real : Affinity::Numeric;
}

bool hasAnyWord(std::string_view definition, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](std::string_view word) { return sql::hasWord(definition, kDialect, word); });
}

bool hasComputedDefault(std::string_view definition) {
  for (sql::Lexer lexer(definition, kDialect); !lexer.atEnd();) {
    if (lexer.take().is("DEFAULT") && lexer.peek().is('(')) return true;
  }
  return false;
}

// Whether a name that stands before a parenthesis is a keyword, or a function that takes any value.
bool neverFails(const sql::Token& name) {
  static constexpr auto kHarmless = std::to_array<std::string_view>(
      {"AND",    "OR",    "NOT",   "IN",   "IS",     "BETWEEN", "WHEN",     "THEN",   "ELSE",  "length",
       "typeof", "lower", "upper", "trim", "substr", "instr",   "coalesce", "ifnull", "round", "json_valid"});
  return std::ranges::any_of(kHarmless, [&](std::string_view word) { return name.is(word); });
}

// Whether a CHECK constraint can raise an error of its own, rather than just be false.
bool hasFallibleCheck(std::string_view definition) {
  std::size_t depth = 0;  // Inside a CHECK.
  for (sql::Lexer lexer(definition, kDialect); !lexer.atEnd();) {
    const sql::Token token = lexer.take();
    if (depth == 0) {
      if (token.is("CHECK") && lexer.accept('(')) depth = 1;
      continue;
    }
    if (token.is('(')) ++depth;
    if (token.is(')')) --depth;
    const bool isCall = token.isName() && lexer.peek().is('(');
    const bool readsJson = token.is('-') && lexer.peek().is('>');
    if ((isCall && !neverFails(token)) || readsJson || token.is("ESCAPE")) return true;
  }
  return false;
}

// A function in a definition can fail, or read what earlier statements did.
bool mayCallFunctions(const std::string& type, std::string_view definition) {
  if (type == "index") return std::ranges::count(definition, '(') > 1;
  return hasAnyWord(definition, {"AS"}) || hasFallibleCheck(definition) || hasComputedDefault(definition);
}

}  // namespace

const Column* Table::find(const std::string& name, std::size_t position) const {
  if (name.empty()) return position < columns.size() ? &columns[position] : nullptr;
  const auto found =
      std::ranges::find_if(columns, [&](const Column& column) { return equalsIgnoringCase(column.name, name); });
  return found == columns.end() ? nullptr : &*found;
}

std::shared_ptr<const Table> Catalog::table(const sql::TableName& name) {
  std::pair key(name.schema, name.name);
  const auto known = tables_.find(key);
  return known != tables_.end() ? known->second : tables_.emplace(std::move(key), read(name)).first->second;
}

std::shared_ptr<const Table> Catalog::read(const sql::TableName& name) {
  // A name without a schema is sought in temp, main and then the attached databases.
  auto candidates = database_.select("PRAGMA table_list(" + sql::quoteName(name.name) + ")");
  enum : std::uint8_t { kSchema, kName, kType, kColumnCount, kWithoutRowid, kStrict };
  std::stable_partition(candidates.begin(), candidates.end(), [](const auto& row) { return row[kSchema] == "temp"; });
  const auto found = std::ranges::find_if(candidates, [&](const auto& row) {
    return name.schema.empty() || equalsIgnoringCase(row[kSchema], name.schema);
  });
  if (found == candidates.end()) return nullptr;
  const std::vector<std::string>& entry = *found;

  auto table = std::make_shared<Table>();
  const std::string schema = sql::quoteName(entry[kSchema]);
  table->identity = schema + "." + sql::quoteName(entry[kName]);
  table->hasRowid = entry[kWithoutRowid] == "0";
  for (const auto& row : database_.select("PRAGMA " + schema + ".table_info(" + sql::quoteName(entry[kName]) + ")")) {
    enum : std::uint8_t { kNumber, kColumnName, kDeclaredType, kNotNull, kDefault, kPlaceInKey };
    const bool isRowid =
        table->hasRowid && row[kPlaceInKey] == "1" && equalsIgnoringCase(row[kDeclaredType], "INTEGER");
    table->columns.push_back({row[kColumnName], affinityOf(row[kDeclaredType], entry[kStrict] == "1"), isRowid});
  }
  if (entry[kType] == "table" && !startsWithIgnoringCase(entry[kName], "sqlite_")) judge(*table, schema, entry[kName]);
  return table;
}

void Catalog::judge(Table& table, const std::string& schema, const std::string& name) {
  const auto objects =
      database_.select("SELECT type, sql FROM " + schema +
                           ".sqlite_master WHERE tbl_name = ?1 COLLATE NOCASE UNION ALL "
                           "SELECT type, sql FROM temp.sqlite_master WHERE tbl_name = ?1 COLLATE NOCASE",
                       name);
  // A foreign key is checked at the end of a statement, which would accept a row that refers to a later one.
  const bool checksForeignKeys = database_.select("PRAGMA foreign_keys").at(0).at(0) != "0";
  table.isPassive = table.takesMergedRows = table.failsCleanly = true;
  for (const auto& object : objects) {
    const std::string& type = object[0];
    const std::string& definition = object[1];
    table.isPassive &= type != "trigger";
    table.takesMergedRows &= !hasAnyWord(definition, {"CONFLICT", "changes", "total_changes", "last_insert_rowid"}) &&
                             !(checksForeignKeys && hasAnyWord(definition, {"REFERENCES"}));
    table.failsCleanly &= !hasAnyWord(definition, {"STRICT", "AUTOINCREMENT"}) && !mayCallFunctions(type, definition);
  }
  table.takesMergedRows &= table.isPassive;
  table.failsCleanly &= table.takesMergedRows;
  // Other tables may refer to a row that is replaced. Changed rows are counted by a hook that needs a rowid.
  table.takesMergedUpserts = table.takesMergedRows && table.hasRowid && !checksForeignKeys;
}

bool Catalog::hasPartialFailures() {
  if (!hasPartialFailures_) {
    bool found = false;
    for (const auto& attached : database_.select("PRAGMA database_list")) {
      for (const auto& object : database_.select("SELECT sql FROM " + sql::quoteName(attached[1]) + ".sqlite_master")) {
        found = found || hasAnyWord(object[0], {"FAIL", "CONFLICT", "STRICT", "VIRTUAL"});
      }
    }
    hasPartialFailures_ = found;
  }
  return *hasPartialFailures_;
}

void Catalog::forget() noexcept {
  tables_.clear();
  hasPartialFailures_.reset();
  ++generation_;
}

}  // namespace scriptella::sqlite
