#include "drivers/sql/analysis.hpp"

#include <algorithm>
#include <array>

namespace scriptella::sql {
namespace {

bool isAnyOf(const Token& token, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](std::string_view word) { return token.is(word); });
}

Verb verbOfWord(const Token& token) {
  static constexpr std::array<std::pair<std::string_view, Verb>, 19> kVerbs{{
      {"INSERT", Verb::Insert},   {"SELECT", Verb::Select},     {"UPDATE", Verb::Update},
      {"DELETE", Verb::Delete},   {"REPLACE", Verb::Insert},    {"VALUES", Verb::Select},
      {"TABLE", Verb::Select},    {"MERGE", Verb::Merge},       {"BEGIN", Verb::Begin},
      {"START", Verb::Begin},     {"COMMIT", Verb::Commit},     {"END", Verb::Commit},
      {"ABORT", Verb::Rollback},  {"ROLLBACK", Verb::Rollback}, {"SAVEPOINT", Verb::Savepoint},
      {"RELEASE", Verb::Release}, {"CREATE", Verb::Ddl},        {"ALTER", Verb::Ddl},
      {"DROP", Verb::Ddl},
  }};
  for (const auto& [word, verb] : kVerbs) {
    if (token.is(word)) return verb;
  }
  return Verb::Other;
}

// Takes the next token and, if it opens a bracket, all up to the matching one.
void skipGroup(Lexer& lexer) {
  std::size_t depth = 0;
  do {
    const Token token = lexer.take();
    if (token.is('(') || token.is('[')) ++depth;
    if ((token.is(')') || token.is(']')) && depth > 0) --depth;
  } while (depth > 0 && !lexer.atEnd());
}

// Moves on to the main statement, if there is a WITH in front of it.
void skipWith(Lexer& lexer) {
  if (!lexer.accept("WITH")) return;
  // A table of the clause may be named like a verb, but the main statement comes only after a body.
  bool expectsName = true;
  while (!lexer.atEnd()) {
    const Verb verb = verbOfWord(lexer.peek());
    if (!expectsName && (verb == Verb::Select || changesRows(verb))) return;
    expectsName = lexer.peek().is(',') || lexer.peek().is("RECURSIVE");
    skipGroup(lexer);
  }
}

// Reads the parts of an INSERT or UPDATE. A method that gives false has met something else.
class ChangeParser {
 public:
  ChangeParser(std::string_view sql, Dialect dialect) : sql_(sql), dialect_(dialect), lexer_(sql, dialect) {}

  Lexer& lexer() { return lexer_; }

  bool insert(Insert& insert) {
    if (lexer_.accept("REPLACE")) {
      insert.conflict = "replace";
    } else if (!lexer_.accept("INSERT")) {
      return false;
    }
    if (lexer_.accept("OR")) insert.conflict = lowerAscii(lexer_.take().text);
    if (!lexer_.accept("INTO") || !table(insert.table)) return false;
    if (lexer_.accept("AS")) lexer_.take();
    if (lexer_.peek().is('(') && !names(insert.columns)) return false;
    insert.head = sql_.substr(0, lexer_.offset());
    if (!lexer_.accept("VALUES")) return false;
    do {
      if (!row(insert.rows.emplace_back())) return false;
    } while (lexer_.accept(','));
    insert.tail = sql_.substr(lexer_.offset());
    return true;
  }

  bool update(TableName& name) {
    if (!lexer_.accept("UPDATE")) return false;
    if (lexer_.accept("OR")) lexer_.take();
    return table(name);
  }

  // Adds the assignments of every SET from here on.
  void setLists(std::vector<Assignment>& list) {
    while (!lexer_.atEnd()) {
      if (!lexer_.accept("SET")) {
        skipGroup(lexer_);
        continue;
      }
      while (assignment(list) && lexer_.accept(',')) {
      }
    }
  }

 private:
  bool name(std::string& text) {
    const Token& token = lexer_.peek();
    if (!token.isName() && (dialect_ != Dialect::Sqlite || token.kind != TokenKind::String)) return false;
    text = nameOf(lexer_.take(), dialect_);
    return true;
  }

  bool table(TableName& table) {
    const std::size_t start = lexer_.offset();
    if (!name(table.name)) return false;
    if (lexer_.accept('.')) {
      table.schema = table.name;
      if (!name(table.name)) return false;
    }
    table.text = sql_.substr(start, lexer_.takenEnd() - start);
    return true;
  }

  bool names(std::vector<std::string>& list) {
    lexer_.take();
    do {
      if (!name(list.emplace_back())) return false;
    } while (lexer_.accept(','));
    return lexer_.accept(')');
  }

  bool row(std::vector<Term>& terms) {
    if (!lexer_.accept('(')) return false;
    do {
      terms.push_back(term());
    } while (lexer_.accept(','));
    return lexer_.accept(')');
  }

  bool assignment(std::vector<Assignment>& list) {
    std::vector<std::string> columns;
    const bool isRow = lexer_.peek().is('(');
    if (!(isRow ? names(columns) : name(columns.emplace_back())) || !lexer_.accept('=')) return false;
    std::vector<Term> terms;
    if (!isRow) terms.push_back(term());
    if (isRow && !row(terms)) return false;
    for (std::size_t index = 0; index < std::min(columns.size(), terms.size()); ++index) {
      if (terms[index].shape == Term::Shape::Parameter) list.push_back({terms[index].parameter, columns[index], index});
    }
    return true;
  }

  [[nodiscard]] bool endsTerm() const {
    const Token& next = lexer_.peek();
    return lexer_.atEnd() || next.is(',') || next.is(')') || next.is(';');
  }

  [[nodiscard]] bool endsSetList() const {
    return isAnyOf(lexer_.peek(), {"WHERE", "FROM", "RETURNING", "ON", "ORDER", "LIMIT"});
  }

  Term term() {
    const std::size_t start = lexer_.offset();
    Term term;
    const bool isSigned = lexer_.accept('-') || lexer_.accept('+');
    const Token first = lexer_.peek();
    if (first.kind == TokenKind::Parameter && !isSigned) {
      term = {Term::Shape::Parameter, numberOf(first)};
    } else if (first.kind == TokenKind::Number || (!isSigned && isUnsignedLiteral(first))) {
      term.shape = Term::Shape::Literal;
    }
    if (term.shape != Term::Shape::Other) lexer_.take();
    if (term.shape == Term::Shape::Other || (!endsTerm() && !endsSetList())) {
      term.shape = Term::Shape::Other;
      while (!endsTerm()) skipGroup(lexer_);
    }
    term.text = sql_.substr(start, std::max(lexer_.takenEnd(), start) - start);
    return term;
  }

  static bool isUnsignedLiteral(const Token& token) {
    return (token.kind == TokenKind::String && !token.unclosed) || isAnyOf(token, {"NULL", "TRUE", "FALSE"});
  }

  // Of the next token.
  std::size_t numberOf(const Token& parameter) {
    if (dialect_ == Dialect::PostgreSql) return parseCount(parameter.text.substr(1)).value_or(1) - 1;
    // SQLite numbers them as they come, so count those that were passed over.
    for (Lexer passed(sql_.substr(counted_, lexer_.offset() - counted_), dialect_); !passed.atEnd();) {
      if (passed.take().kind == TokenKind::Parameter) ++parameters_;
    }
    counted_ = lexer_.offset();
    return parameters_;
  }

  const std::string_view sql_;
  const Dialect dialect_;
  Lexer lexer_;
  std::size_t counted_ = 0;
  std::size_t parameters_ = 0;  // Before `counted_`.
};

}  // namespace

Verb verbOf(std::string_view sql, Dialect dialect) noexcept {
  Lexer lexer(sql, dialect);
  if (lexer.atEnd()) return Verb::None;
  if (lexer.peek().is('(')) return Verb::Select;
  skipWith(lexer);
  const Verb verb = verbOfWord(lexer.take());
  if (verb != Verb::Commit && verb != Verb::Rollback) return verb;
  if (lexer.peek().is("PREPARED")) return Verb::Other;
  while (verb == Verb::Rollback && !lexer.atEnd() && !lexer.peek().is(';')) {
    if (lexer.take().is("TO")) return Verb::RollbackTo;
  }
  return verb;
}

bool needsNoTransaction(std::string_view sql) noexcept {
  Lexer lexer(sql, Dialect::Sqlite);
  return isAnyOf(lexer.peek(), {"PRAGMA", "VACUUM", "ATTACH", "DETACH"});
}

bool hasWord(std::string_view sql, Dialect dialect, std::string_view word) noexcept {
  for (Lexer lexer(sql, dialect); !lexer.atEnd();) {
    if (lexer.take().is(word)) return true;
  }
  return false;
}

std::optional<Insert> parseInsert(std::string_view sql, Dialect dialect) {
  Insert insert;
  if (!ChangeParser(sql, dialect).insert(insert)) return std::nullopt;
  return insert;
}

Assignments assignmentsOf(std::string_view sql, Dialect dialect) {
  ChangeParser parser(sql, dialect);
  skipWith(parser.lexer());
  Assignments assignments;
  if (!parser.update(assignments.table)) {
    Insert insert;
    // After `INSERT ... SELECT` there may still be an ON CONFLICT DO UPDATE.
    if (!parser.insert(insert) && insert.table.name.empty()) return {};
    assignments.table = insert.table;
    for (const std::vector<Term>& row : insert.rows) {
      for (std::size_t position = 0; position < row.size(); ++position) {
        if (row[position].shape != Term::Shape::Parameter) continue;
        std::string column = position < insert.columns.size() ? insert.columns[position] : "";
        assignments.list.push_back({row[position].parameter, std::move(column), position});
      }
    }
  }
  parser.setLists(assignments.list);
  return assignments;
}

}  // namespace scriptella::sql
