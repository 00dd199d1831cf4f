// What finished SQL does, as far as its words tell. Results borrow the SQL.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "drivers/sql/lexer.hpp"
#include "drivers/sql/splitter.hpp"

namespace scriptella::sql {

enum class Verb : std::uint8_t {
  None,    // Only blanks and comments.
  Select,  // Also VALUES and TABLE. After WITH, the verb is that of the main statement.
  Insert,  // Also REPLACE.
  Update,
  Delete,
  Merge,
  Begin,     // Also START TRANSACTION.
  Commit,    // Also END.
  Rollback,  // Also ABORT.
  Savepoint,
  Release,
  RollbackTo,
  Ddl,  // CREATE, ALTER, DROP.
  Other,
};

// Whether the report counts the rows that it affects.
constexpr bool changesRows(Verb verb) { return verb >= Verb::Insert && verb <= Verb::Merge; }
constexpr bool controlsTransaction(Verb verb) { return verb >= Verb::Begin && verb <= Verb::RollbackTo; }

// Reads only as far as it must.
Verb verbOf(std::string_view sql, Dialect dialect) noexcept;

// Whether SQLite refuses or ignores it inside a transaction: PRAGMA, VACUUM, ATTACH, DETACH.
bool needsNoTransaction(std::string_view sql) noexcept;

// Whether this keyword or bare name stands anywhere in it, in any case.
bool hasWord(std::string_view sql, Dialect dialect, std::string_view word) noexcept;

// One value of a VALUES row or a SET list.
struct Term {
  enum class Shape : std::uint8_t {
    Parameter,  // Just one parameter.
    Literal,    // Just one number (perhaps signed), string, NULL, TRUE or FALSE.
    Other,
  };
  Shape shape = Shape::Other;
  std::size_t parameter = 0;  // For a parameter, its number from 0.
  std::string_view text;
};

struct TableName {
  std::string schema;  // Empty if not given. Both are as `nameOf` gives them.
  std::string name;
  std::string_view text;  // As written, with the schema.
};

// `INSERT [OR conflict] INTO table [AS alias] [(columns)] VALUES (...)[, (...)] [tail]`, or SQLite's `REPLACE INTO`.
struct Insert {
  // One row and nothing else: what COPY or a merged statement might stand for.
  [[nodiscard]] bool isPlain() const noexcept { return rows.size() == 1 && tail.empty() && conflict.empty(); }

  std::string conflict;  // In lower case: "replace", "ignore"...
  TableName table;
  std::vector<std::string> columns;  // Empty if none are listed.
  std::vector<std::vector<Term>> rows;
  std::string_view head;  // All before VALUES.
  std::string_view tail;  // ON CONFLICT, RETURNING and whatever else follows the last row.
};

// Nothing for any other statement, such as one with WITH in front, OVERRIDING, a SELECT or DEFAULT VALUES.
std::optional<Insert> parseInsert(std::string_view sql, Dialect dialect);

// A parameter that is the whole value which VALUES or SET gives to a column.
struct Assignment {
  std::size_t parameter = 0;
  std::string column;        // Empty for an INSERT that lists no columns.
  std::size_t position = 0;  // In its VALUES row.
};
struct Assignments {
  TableName table;
  std::vector<Assignment> list;
};

// Those of an INSERT, with its ON CONFLICT DO UPDATE, or an UPDATE. None for other statements.
Assignments assignmentsOf(std::string_view sql, Dialect dialect);

}  // namespace scriptella::sql
