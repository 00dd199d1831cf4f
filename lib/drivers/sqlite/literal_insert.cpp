#include "drivers/sqlite/literal_insert.hpp"

#include <algorithm>
#include <charconv>

namespace scriptella::sqlite {
namespace {

// Whether it is `12.5`, `.5`, `1e-3` or the like, which SQLite reads as a REAL.
bool isRealLiteral(std::string_view digits) {
  const auto skipDigits = [&] {
    const std::size_t count = std::min(digits.find_first_not_of("0123456789"), digits.size());
    digits.remove_prefix(count);
    return count;
  };
  const auto accept = [&](std::string_view choices) {
    const bool found = !digits.empty() && choices.find(digits.front()) != std::string_view::npos;
    if (found) digits.remove_prefix(1);
    return found;
  };
  skipDigits();
  const bool hasPoint = accept(".");
  skipDigits();
  if (!accept("eE")) return hasPoint && digits.empty();
  accept("+-");
  return skipDigits() != 0 && digits.empty();
}

}  // namespace

bool LiteralInsert::read(std::string_view sql) {
  if (!readHead(sql) || sql.find('\0') != std::string_view::npos) return false;
  values_.clear();
  arena_.reset();
  pattern_.resize(headLength_);
  sql::Lexer lexer(sql.substr(headLength_), kDialect);
  return readList(lexer, 0) && lexer.atEnd();
}

// Up to and with the closing parenthesis. A dump spells a line break as `replace('a\nb','\n',char(10))`.
bool LiteralInsert::readList(sql::Lexer& lexer, int depth) {
  constexpr int kDeepestCall = 4;
  do {
    const sql::Token& next = lexer.peek();
    if (next.is("replace") || next.is("char")) {
      pattern_.append(lexer.take().text).push_back('(');
      if (depth == kDeepestCall || !lexer.accept('(') || !readList(lexer, depth + 1)) return false;
    } else if (readValue(lexer)) {
      pattern_ += '?';
    } else {
      return false;
    }
    pattern_ += ',';
  } while (lexer.accept(','));
  pattern_.back() = ')';
  return lexer.accept(')');
}

bool LiteralInsert::readHead(std::string_view sql) {
  if (headLength_ != 0 && sql.starts_with(pattern().substr(0, headLength_))) return true;
  sql::Lexer lexer(sql, kDialect);
  if (!lexer.accept("INSERT") && !lexer.accept("REPLACE")) return false;
  while (!lexer.accept("VALUES")) {
    const sql::Token token = lexer.take();
    const bool isPunctuation = token.is('.') || token.is('(') || token.is(',') || token.is(')');
    if ((!token.isName() && !isPunctuation) || token.is("SELECT") || token.is("WITH")) return false;
  }
  if (!lexer.accept('(')) return false;
  headLength_ = lexer.takenEnd();
  pattern_ = sql.substr(0, headLength_);
  return true;
}

bool LiteralInsert::readValue(sql::Lexer& lexer) {
  const bool isNegative = lexer.accept('-');
  const sql::Token token = lexer.take();
  if (token.kind == sql::TokenKind::Number) return readNumber(token.text, isNegative);
  if (isNegative || token.unclosed) return false;
  if (token.kind == sql::TokenKind::String) {
    values_.push_back(Value::textView(unquoted(token.text)));
    return true;
  }
  if (token.is("NULL")) {
    values_.emplace_back();
    return true;
  }
  const sql::Token& next = lexer.peek();
  const bool isBlob = token.is("X") && next.kind == sql::TokenKind::String && lexer.offset() == lexer.takenEnd();
  return isBlob && !next.unclosed && readBlob(lexer.take().text);
}

bool LiteralInsert::readNumber(std::string_view digits, bool isNegative) {
  if (const std::optional<std::int64_t> integer = plainInteger(digits)) {
    values_.push_back(Value::integer(isNegative ? -*integer : *integer));
    return true;
  }
  if (!isRealLiteral(digits)) return false;
  // SQLite's rounding is its own, and the value must equal the same literal elsewhere.
  if (!toReal_) toReal_ = database_.prepare("SELECT ?");
  bind(toReal_.get(), 1, Value::textView(digits), SQLITE_STATIC);
  database_.step(toReal_.get());
  const double real = sqlite3_column_double(toReal_.get(), 0);
  sqlite3_reset(toReal_.get());
  values_.push_back(Value::real(isNegative ? -real : real));
  return true;
}

bool LiteralInsert::readBlob(std::string_view quoted) {
  if (quoted.size() % 2 != 0) return false;
  const std::size_t size = quoted.size() / 2 - 1;
  auto* const bytes = arena_.allocate<unsigned char>(size);
  for (std::size_t index = 0; index < size; ++index) {
    const char* const pair = quoted.data() + 1 + 2 * index;
    if (std::from_chars(pair, pair + 2, bytes[index], 16).ptr != pair + 2) return false;
  }
  values_.push_back(Value::bytesView({reinterpret_cast<const char*>(bytes), size}));
  return true;
}

std::string_view LiteralInsert::unquoted(std::string_view quoted) {
  const std::string_view inner = quoted.substr(1, quoted.size() - 2);
  if (inner.find('\'') == std::string_view::npos) return inner;
  char* const text = arena_.allocate<char>(inner.size());
  std::size_t size = 0;
  for (std::size_t index = 0; index < inner.size(); index += inner[index] == '\'' ? 2 : 1) text[size++] = inner[index];
  return {text, size};
}

}  // namespace scriptella::sqlite
