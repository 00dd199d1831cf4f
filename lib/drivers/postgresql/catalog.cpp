#include "drivers/postgresql/catalog.hpp"

#include "value/ascii.hpp"

namespace scriptella::postgresql {
namespace {

// Follows domains down to a type, and if that is an array, its element likewise. One row for each of the two.
constexpr const char* kTypeQuery = R"(
  WITH RECURSIVE chain(id, is_element) AS (
    SELECT $1::pg_catalog.oid, false
    UNION ALL
    SELECT CASE WHEN typtype = 'd' THEN typbasetype ELSE typelem END, is_element OR typtype <> 'd'
    FROM chain JOIN pg_catalog.pg_type ON oid = id
    WHERE typtype = 'd' OR (NOT is_element AND typinput = 'pg_catalog.array_in'::pg_catalog.regproc))
  SELECT id, typdelim FROM chain JOIN pg_catalog.pg_type ON oid = id WHERE typtype <> 'd' ORDER BY is_element)";

// One row for each column. Built-in functions leave no trace in pg_depend, and those in C are taken to read no table.
constexpr const char* kTableStatement = "scriptella_table";
constexpr const char* kTableQuery = R"(
  WITH RECURSIVE
    tree(id) AS (SELECT pg_catalog.to_regclass($1)::pg_catalog.oid
                 UNION SELECT inhrelid FROM pg_catalog.pg_inherits JOIN tree ON inhparent = id),
    family(id) AS (TABLE tree UNION SELECT inhparent FROM pg_catalog.pg_inherits JOIN family ON inhrelid = id),
    keys AS (SELECT confrelid FROM pg_catalog.pg_constraint WHERE contype = 'f' AND conrelid = ANY (ARRAY(TABLE tree))),
    triggers AS (SELECT tgtype FROM pg_catalog.pg_trigger WHERE NOT tgisinternal AND tgrelid = ANY (ARRAY(TABLE tree))),
    expressions(class, id) AS (
      SELECT tableoid, oid FROM pg_catalog.pg_attrdef WHERE adrelid = ANY (ARRAY(TABLE tree))
      UNION ALL
      SELECT tableoid, oid FROM pg_catalog.pg_constraint WHERE conrelid = ANY (ARRAY(TABLE tree))
      UNION ALL
      SELECT tableoid, oid FROM pg_catalog.pg_constraint WHERE contypid > 0 AND EXISTS (
        SELECT FROM pg_catalog.pg_attribute WHERE attrelid = pg_catalog.to_regclass($1) AND atttypid >= 16384))
  SELECT
    (SELECT relname FROM pg_catalog.pg_class WHERE oid = pg_catalog.to_regclass($1)),
    NOT EXISTS (SELECT FROM pg_catalog.pg_class WHERE oid = ANY (ARRAY(TABLE tree))
                AND (relkind NOT IN ('r', 'p') OR relhasrules OR pg_catalog.row_security_active(oid)))
      AND NOT EXISTS (SELECT FROM expressions JOIN pg_catalog.pg_depend ON classid = class AND objid = id
                      JOIN pg_catalog.pg_proc p ON refclassid = p.tableoid AND refobjid = p.oid
                      JOIN pg_catalog.pg_language l ON l.oid = prolang WHERE lanname NOT IN ('c', 'internal')),
    EXISTS (SELECT FROM triggers WHERE tgtype & 4 <> 0),
    EXISTS (TABLE triggers),
    EXISTS (TABLE keys),
    EXISTS (SELECT FROM keys WHERE confrelid IN (TABLE family)),
    EXISTS (SELECT FROM pg_catalog.pg_trigger t JOIN pg_catalog.pg_constraint c ON c.oid = tgconstraint
            WHERE tgrelid = ANY (ARRAY(TABLE tree)) AND confrelid = tgrelid AND confupdtype NOT IN ('a', 'r')),
    pg_catalog.current_setting('statement_timeout')::interval BETWEEN '1 ms' AND '10 s',
    attname, atttypid, atttypmod <> -1,
    (SELECT typtype = 'd' FROM pg_catalog.pg_type WHERE oid = atttypid),
    attidentity <> '' OR EXISTS (SELECT FROM pg_catalog.pg_attrdef WHERE adrelid = attrelid AND adnum = attnum
                                 AND pg_catalog.pg_get_expr(adbin, adrelid) ~ '(next|set)val')
  FROM pg_catalog.pg_attribute
  WHERE attrelid = pg_catalog.to_regclass($1) AND attnum > 0 AND NOT attisdropped
  ORDER BY attnum)";

// Reads the fields of one row from left to right.
class Fields {
 public:
  Fields(const Result& result, int row, int first = 0) : result_(result), row_(row), next_(first) {}

  std::string_view text() noexcept { return textAt(result_, row_, next_++); }
  bool flag() noexcept { return text() == "t"; }
  Oid id() { return static_cast<Oid>(parseCount(text()).value_or(oid::kUntyped)); }
  [[nodiscard]] int position() const noexcept { return next_; }

 private:
  const Result& result_;
  const int row_;
  int next_;
};

bool isKnownScalar(Oid id) {
  return isIntegerType(id) || isFloatType(id) || isTextType(id) || isJsonType(id) || hasDay(id) ||
         id == oid::kBoolean || id == oid::kBytea || id == oid::kNumeric || id == oid::kTime || id == oid::kUuid;
}

}  // namespace

Type Catalog::type(Oid id) {
  if (isKnownScalar(id)) return {id};
  if (const auto found = types_.find(id); found != types_.end()) return found->second;
  return types_.emplace(id, lookUpType(id)).first->second;
}

Type Catalog::lookUpType(Oid id) {
  const std::string number = std::to_string(id);
  const char* const argument = number.c_str();
  session_.require(PQsendQueryParams(session_.get(), kTypeQuery, 1, nullptr, &argument, nullptr, nullptr, 0));
  const Result result = session_.finishOwn();
  Type type{id};
  if (PQntuples(result.get()) > 0) type.base = Fields(result, 0).id();
  if (PQntuples(result.get()) > 1) {
    Fields element(result, 1);
    type.element = element.id();
    if (const std::string_view delimiter = element.text(); !delimiter.empty()) type.delimiter = delimiter.front();
  }
  return type;
}

std::optional<Table> Catalog::table(const std::string& name) {
  if (!isPrepared_) {
    session_.require(PQsendPrepare(session_.get(), kTableStatement, kTableQuery, 1, &oid::kText));
    session_.finishOwn();
    isPrepared_ = true;
  }
  const char* const argument = name.c_str();
  session_.require(PQsendQueryPrepared(session_.get(), kTableStatement, 1, &argument, nullptr, nullptr, 0));
  const Result result = session_.finishOwn();
  if (PQntuples(result.get()) == 0) return std::nullopt;
  Fields facts(result, 0);
  // The elements of a braced list are evaluated in order.
  Table table{std::string(facts.text()),
              facts.flag(),
              facts.flag(),
              facts.flag(),
              facts.flag(),
              facts.flag(),
              facts.flag(),
              facts.flag()};
  for (int row = 0; row < PQntuples(result.get()); ++row) {
    Fields column(result, row, facts.position());
    table.columns.push_back({std::string(column.text()), column.id(), column.flag(), column.flag(), column.flag()});
  }
  return table;
}

}  // namespace scriptella::postgresql
