#include "expr/lexer.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "expr/code_points.hpp"
#include "value/ascii.hpp"
#include "value/errors.hpp"
#include "value/utf8.hpp"

namespace scriptella::expr {
namespace {

constexpr auto kReservedWords = std::to_array<std::string_view>(
    {"and",  "or",   "not",  "eq",    "ne",  "lt", "le",   "gt",  "ge",      "div",   "mod", "empty",
     "size", "null", "true", "false", "new", "if", "else", "for", "foreach", "while", "in"});
constexpr auto kTwoCharacterSymbols = std::to_array<std::string_view>({"&&", "||", "==", "!=", "<=", ">=", "=~", "!~"});
constexpr std::string_view kOneCharacterSymbols = "+-*/%<>=!~&|^?:;,.()[]{}";

template <typename Words>
bool isOneOf(std::string_view word, const Words& words) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

bool isWordChar(char c) { return isLetter(c) || isDigit(c) || c == '_' || c == '$'; }

std::size_t endOfRun(std::string_view text, std::size_t from, bool (*belongs)(char)) {
  while (from < text.size() && belongs(text[from])) ++from;
  return from;
}

bool hasDigitAt(std::string_view text, std::size_t index) { return index < text.size() && isDigit(text[index]); }

std::size_t numberLength(std::string_view text) {
  std::size_t end = endOfRun(text, 0, isDigit);
  if (hasDigitAt(text, end + 1) && text[end] == '.') end = endOfRun(text, end + 1, isDigit);
  if (end + 1 < text.size() && lowerAscii(text[end]) == 'e') {
    const std::size_t digits = text[end + 1] == '+' || text[end + 1] == '-' ? end + 2 : end + 1;
    if (hasDigitAt(text, digits)) end = endOfRun(text, digits, isDigit);
  }
  return end;
}

bool takeCodeUnit(std::string_view& text, char32_t& unit) {
  constexpr std::size_t kLength = 6;
  std::uint16_t number = 0;
  if (text.size() < kLength || !text.starts_with("\\u")) return false;
  if (std::from_chars(text.data() + 2, text.data() + kLength, number, 16).ptr != text.data() + kLength) return false;
  text.remove_prefix(kLength);
  unit = number;
  return true;
}

}  // namespace

Lexer::Lexer(std::string_view source) : source_(source), rest_(source), takenEnd_(source.data()) {
  current_ = scan(false);
}

Token Lexer::take() {
  const Token taken = current_;
  const bool wasDot = at(".");
  rest_.remove_prefix(taken.text.size());
  takenEnd_ = rest_.data();
  current_ = scan(wasDot);
  return taken;
}

bool Lexer::accept(std::string_view symbol) {
  if (!at(symbol)) return false;
  take();
  return true;
}

void Lexer::expect(std::string_view symbol) {
  if (!accept(symbol)) failExpecting(inQuotes(symbol));
}

std::string_view Lexer::textFrom(const Token& first) const noexcept { return {first.text.data(), takenEnd_}; }

std::string_view Lexer::currentLine() const noexcept {
  const std::string_view text = trimmed(source_);
  if (text.empty()) return text;
  const std::size_t offset = std::min(static_cast<std::size_t>(rest_.data() - text.data()), text.size() - 1);
  const std::size_t start = text.rfind('\n', offset) + 1;
  return text.substr(start, text.find('\n', start) - start);
}

void Lexer::failExpecting(std::string_view wanted) const {
  fail("expected " + std::string(wanted) + ", but found " +
       (current_.type == Token::Type::End ? "the end" : inQuotes(current_.text)));
}

void Lexer::fail(std::string_view problem) const {
  const std::string_view before = trimmed(source_).empty() || rest_.data() < trimmed(source_).data()
                                      ? std::string_view()
                                      : std::string_view(trimmed(source_).data(), rest_.data());
  const auto linesBefore = std::count(before.begin(), before.end(), '\n');
  const bool saysLine = linesBefore > 0 && !rest_.empty();
  throw Error("syntax error" + (saysLine ? " on line " + std::to_string(linesBefore + 1) : "") + ": " +
              std::string(problem));
}

void Lexer::skipBlanksAndComments() {
  while (!rest_.empty()) {
    if (static_cast<unsigned char>(rest_.front()) <= ' ') {
      rest_.remove_prefix(1);
    } else if (rest_.starts_with("//") || rest_.starts_with("##")) {
      rest_.remove_prefix(std::min(rest_.find_first_of("\r\n"), rest_.size()));
    } else if (rest_.starts_with("/*")) {
      const std::size_t end = rest_.find("*/", 2);
      if (end == std::string_view::npos) fail("a comment never closes");
      rest_.remove_prefix(end + 2);
    } else {
      return;
    }
  }
}

Token Lexer::scan(bool afterDot) {
  skipBlanksAndComments();
  if (rest_.empty()) return prefix(Token::Type::End, 0);
  const char first = rest_.front();
  if (afterDot && isWordChar(first)) return prefix(Token::Type::Name, endOfRun(rest_, 0, isWordChar));
  if (isDigit(first)) return prefix(Token::Type::Number, numberLength(rest_));
  if (isWordChar(first)) return scanWord();
  if (first == '\'' || first == '"') {
    const std::size_t length = stringLiteralLength(rest_);
    if (length == std::string_view::npos) fail("a string never closes");
    return prefix(Token::Type::String, length);
  }
  if (isOneOf(rest_.substr(0, 2), kTwoCharacterSymbols)) return prefix(Token::Type::Symbol, 2);
  if (kOneCharacterSymbols.find(first) != std::string_view::npos) return prefix(Token::Type::Symbol, 1);
  const std::size_t length = endOfRun(rest_, 1, isContinuationByte);
  fail("unexpected " + inQuotes(rest_.substr(0, length)) +
       (length > 1 ? "; read a variable with such a name by etl.getParameter('NAME'), and a key by row['NAME']" : ""));
}

Token Lexer::scanWord() const {
  const std::size_t end = endOfRun(rest_, 0, isWordChar);
  if (isOneOf(rest_.substr(0, end), kReservedWords)) return prefix(Token::Type::Symbol, end);
  if (rest_.substr(end).starts_with(':')) {
    const std::size_t functionEnd = endOfRun(rest_, end + 1, isWordChar);
    const std::string_view function = rest_.substr(end + 1, functionEnd - end - 1);
    if (!function.empty() && !isOneOf(function, kReservedWords) && rest_.substr(functionEnd).starts_with('(')) {
      return prefix(Token::Type::FunctionName, functionEnd);
    }
  }
  return prefix(Token::Type::Name, end);
}

std::size_t stringLiteralLength(std::string_view text) noexcept {
  for (std::size_t i = 1; i < text.size(); ++i) {
    if (text[i] == text.front()) return i + 1;
    if (text[i] == '\\') ++i;
  }
  return std::string_view::npos;
}

std::string stringLiteralValue(std::string_view literal) {
  const char quote = literal.front();
  Buffer value;
  for (std::string_view rest = literal.substr(1, literal.size() - 2); !rest.empty();) {
    if (char32_t codePoint = 0; takeUnicodeEscape(rest, codePoint)) {
      appendCodePoint(value, codePoint);
      continue;
    }
    if (rest.size() > 1 && rest[0] == '\\' && (rest[1] == '\\' || rest[1] == quote)) rest.remove_prefix(1);
    value.append(rest.front());
    rest.remove_prefix(1);
  }
  return value.str();
}

bool takeUnicodeEscape(std::string_view& text, char32_t& codePoint) {
  constexpr char32_t kHigh = 0xD800;
  constexpr char32_t kLow = 0xDC00;
  constexpr char32_t kHalfRange = 0x400;
  if (!takeCodeUnit(text, codePoint)) return false;
  if (codePoint < kHigh || codePoint >= kLow + kHalfRange) return true;
  char32_t low = 0;
  if (codePoint >= kLow || !takeCodeUnit(text, low) || low < kLow || low >= kLow + kHalfRange) {
    throw Error("a \\u escape is half a surrogate pair");
  }
  codePoint = 0x10000 + (codePoint - kHigh) * kHalfRange + (low - kLow);
  return true;
}

}  // namespace scriptella::expr
