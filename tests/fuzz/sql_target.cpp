// Splitting, substituting and analysing SQL. No database sees it.
#include <array>

#include "drivers/sql/analysis.hpp"
#include "drivers/sql/statement.hpp"
#include "fuzz/fuzz.hpp"

namespace scriptella::fuzz {
namespace {

// The finished SQL, unless the statement fails or would read a file.
std::optional<std::string> finishedSql(const sql::Piece& piece, const sql::Syntax& syntax, Variables&& variables) {
  const sql::StatementContext context{syntax, [](const sql::StatementContext&, const Scope&, Payload&, std::size_t) {}};
  return unlessRefused([&] {
    const sql::SqlStatement statement(piece, {}, context, variables.compiler, variables.compiler);
    if (statement.readsFiles()) throw Error("it reads a file");
    Payload payload;
    statement.render(variables.scope, payload);
    Effect effect = effectOf(statement, payload.bytes.size(), 0);
    effect.firstByte = payload.bytes.data();
    return std::string(statement.sql(effect));
  });
}

std::size_t countStatementEnds(std::string_view text, sql::Dialect dialect) {
  std::size_t count = 0;
  for (sql::Lexer lexer(text, dialect); !lexer.atEnd();) count += lexer.take().is(';') ? 1 : 0;
  return count;
}

bool endsUnclosed(std::string_view text, sql::Dialect dialect) {
  sql::Token last;
  for (sql::Lexer lexer(text, dialect); !lexer.atEnd();) last = lexer.take();
  return last.unclosed;
}

void analyse(std::string_view text, sql::Dialect dialect) {
  const sql::Verb verb = sql::verbOf(text, dialect);
  sql::needsNoTransaction(text);
  if (const auto insert = sql::parseInsert(text, dialect)) {
    require(verb == sql::Verb::Insert && !insert->rows.empty(), "what parses as an INSERT is one, with a row", text);
  }
  require(sql::assignmentsOf(text, dialect).list.empty() || sql::changesRows(verb), "only changes assign", text);
}

}  // namespace

void sqlText(std::string_view input) {
  const unsigned flags = takeChoice(input, 16);
  const sql::Syntax syntax{.dialect = (flags & 1) != 0 ? sql::Dialect::PostgreSql : sql::Dialect::Sqlite,
                           .separator = std::array{";", "/", "GO"}[takeChoice(input, 3)],
                           .separatorAlone = (flags & 2) != 0,
                           .keepFormat = (flags & 4) != 0,
                           .substitutes = (flags & 8) == 0};
  std::size_t offset = 0;
  std::size_t lastEnd = 0;
  while (const auto piece = sql::nextStatement(input, offset, syntax, true)) {
    require(!piece->text.empty() && piece->offset >= lastEnd, "statements follow each other");
    lastEnd = piece->offset + piece->text.size();
    require(lastEnd <= offset && offset <= input.size(), "a statement lies in the text that was passed");
    requireUtf8(piece->text);

    const auto plain = finishedSql(*piece, syntax, Variables("x"));
    if (!plain) continue;
    for (const std::string_view statement : sql::statementsIn(*plain, syntax.dialect)) {
      analyse(statement, syntax.dialect);
    }
    if (endsUnclosed(*plain, syntax.dialect)) continue;  // Such a statement never works.
    if (const auto awkward = finishedSql(*piece, syntax, Variables())) {
      require(countStatementEnds(*awkward, syntax.dialect) <= countStatementEnds(*plain, syntax.dialect),
              "row data cannot end a statement", *awkward);
    }
  }
}

}  // namespace scriptella::fuzz
