#include "drivers/sql/lexer.hpp"

#include <algorithm>

#include "expr/expression.hpp"
#include "io/byte_scan.hpp"

namespace scriptella::sql {
namespace {

// Reads the one token that starts at an offset.
class Scanner {
 public:
  Scanner(std::string_view text, std::size_t start, Dialect dialect, Reading reading) noexcept
      : text_(text), start_(start), isSqlite_(dialect == Dialect::Sqlite), reading_(reading) {}

  [[nodiscard]] Token token() const noexcept {
    if (start_ >= text_.size()) return upTo(TokenKind::End, start_);
    const char first = text_[start_];
    const char second = at(start_ + 1);
    switch (first) {
      case '\'':
        return quoted(TokenKind::String, start_ + 1, '\'');
      case '"':
        return quoted(TokenKind::QuotedName, start_ + 1, '"');
      case '`':
        return isSqlite_ ? quoted(TokenKind::QuotedName, start_ + 1, '`') : symbol();
      case '[':
        return isSqlite_ ? quoted(TokenKind::QuotedName, start_ + 1, ']') : symbol();
      case '-':
        return second == '-' ? lineComment() : symbol();
      case '/':
        if (second == '*') return blockComment();
        return second == '/' && reading_ != Reading::Finished ? lineComment() : symbol();
      case '$':
        return dollar();
      case '?':
        return questionMark();
      case ':':
      case '@':
        return isSqlite_ && reading_ == Reading::Finished && isWordChar(second) ? placeholder(isWordChar) : symbol();
      default:
        break;
    }
    if (isBlank(first)) return upTo(TokenKind::Blank, skip(start_, isBlank));
    if (isDigit(first) || (first == '.' && isDigit(second))) return number();
    if (!isWordChar(first)) return symbol();
    if (!isSqlite_ && second == '\'' && lowerAscii(first) == 'e')
      return quoted(TokenKind::EscapeString, start_ + 2, '\'');
    const bool holdsDollars = reading_ != Reading::Templated;
    return upTo(TokenKind::Word, skip(start_, [=](char c) { return isWordChar(c) || (c == '$' && holdsDollars); }));
  }

 private:
  [[nodiscard]] char at(std::size_t index) const noexcept { return index < text_.size() ? text_[index] : '\0'; }
  template <typename Predicate>
  [[nodiscard]] std::size_t skip(std::size_t index, Predicate belongs) const noexcept {
    while (index < text_.size() && belongs(text_[index])) ++index;
    return index;
  }
  [[nodiscard]] Token upTo(TokenKind kind, std::size_t end) const noexcept {
    return {kind, false, {text_.data() + start_, end - start_}};
  }
  [[nodiscard]] Token unclosed(TokenKind kind) const noexcept { return {kind, true, text_.substr(start_)}; }
  [[nodiscard]] Token symbol() const noexcept { return upTo(TokenKind::Symbol, start_ + 1); }
  [[nodiscard]] Token placeholder(bool (*belongs)(char)) const noexcept {
    return upTo(TokenKind::Parameter, skip(start_ + 1, belongs));
  }

  // Where to go on after the `$` at `index`, inside quotes.
  [[nodiscard]] std::size_t pastDollar(std::size_t index) const noexcept {
    const bool opensExpression = reading_ == Reading::Templated && at(index + 1) == '{';
    return index + (opensExpression ? std::max<std::size_t>(substitutionLength(text_, index), 1) : 1);
  }

  [[nodiscard]] Token quoted(TokenKind kind, std::size_t index, char close) const noexcept {
    const char escape = kind == TokenKind::EscapeString ? '\\' : close;
    const char* const end = text_.data() + text_.size();
    while (index < text_.size()) {
      index = static_cast<std::size_t>(findAnyOf(text_.data() + index, end, close, '$', escape) - text_.data());
      if (index == text_.size()) break;
      if (text_[index] == '$') {
        index = pastDollar(index);
      } else if (text_[index] != close || (close != ']' && at(index + 1) == close)) {
        index += 2;
      } else {
        return upTo(kind, index + 1);
      }
    }
    return unclosed(kind);
  }

  [[nodiscard]] Token lineComment() const noexcept {
    const char otherEnd = isSqlite_ && reading_ == Reading::Finished ? '\n' : '\r';
    return upTo(TokenKind::Comment, skip(start_, [=](char c) { return c != '\n' && c != otherEnd; }));
  }

  [[nodiscard]] Token blockComment() const noexcept {
    std::size_t depth = 1;
    for (std::size_t index = start_ + 2; index + 1 < text_.size(); ++index) {
      if (text_[index] == '*' && text_[index + 1] == '/') {
        if (--depth == 0) return upTo(TokenKind::Comment, index + 2);
        ++index;
      } else if (!isSqlite_ && text_[index] == '/' && text_[index + 1] == '*') {
        ++depth;
        ++index;
      }
    }
    return unclosed(TokenKind::Comment);
  }

  [[nodiscard]] Token number() const noexcept {
    const auto belongs = [](char c) { return isWordChar(c) || c == '.'; };
    std::size_t end = skip(start_, belongs);
    const bool isHex = lowerAscii(at(start_ + 1)) == 'x';
    const bool hasSignedExponent =
        !isHex && lowerAscii(text_[end - 1]) == 'e' && (at(end) == '-' || at(end) == '+') && isDigit(at(end + 1));
    if (hasSignedExponent) end = skip(end + 1, belongs);
    return upTo(TokenKind::Number, end);
  }

  [[nodiscard]] Token dollar() const noexcept {
    const bool mayQuote = !isSqlite_ && (start_ == 0 || !isWordChar(text_[start_ - 1]));
    const std::size_t tagLength = mayQuote ? dollarTagLength(text_, start_) : 0;
    if (tagLength != 0) {
      const Token string = dollarString(text_.substr(start_, tagLength));
      // Without its closing tag, `$a$b` is two references.
      if (!string.unclosed || reading_ != Reading::Templated) return string;
    }
    if (reading_ == Reading::Templated) {
      const std::size_t length = substitutionLength(text_, start_);
      Token token = length == 0 ? symbol() : upTo(TokenKind::Reference, start_ + length);
      token.unclosed = tagLength != 0;
      return token;
    }
    const auto belongs = isSqlite_ ? isWordChar : isDigit;
    return reading_ == Reading::Finished && belongs(at(start_ + 1)) ? placeholder(belongs) : symbol();
  }

  [[nodiscard]] Token dollarString(std::string_view tag) const noexcept {
    std::size_t index = start_ + tag.size();
    while ((index = text_.find('$', index)) != std::string_view::npos) {
      if (text_.substr(index).starts_with(tag)) return upTo(TokenKind::DollarString, index + tag.size());
      index = pastDollar(index);
    }
    return unclosed(TokenKind::DollarString);
  }

  [[nodiscard]] Token questionMark() const noexcept {
    if (reading_ == Reading::Finished) return isSqlite_ ? placeholder(isDigit) : symbol();
    if (reading_ == Reading::Verbatim) return symbol();
    if (!isSqlite_ && at(start_ + 1) == '?') return upTo(TokenKind::Symbol, start_ + 2);
    const std::size_t length = substitutionLength(text_, start_);
    return length == 0 ? symbol() : upTo(TokenKind::Parameter, start_ + length);
  }

  const std::string_view text_;
  const std::size_t start_;
  const bool isSqlite_;
  const Reading reading_;
};

}  // namespace

std::size_t substitutionLength(std::string_view text, std::size_t offset) noexcept {
  const std::string_view rest = text.substr(offset, kLookahead);
  if (rest.size() > 1 && rest[1] == '{') {
    const std::size_t close = findClosingBrace(rest, 1);
    return close == std::string_view::npos || close == 2 ? 0 : close + 1;
  }
  const auto length =
      static_cast<std::size_t>(std::find_if_not(rest.begin() + 1, rest.end(), isNameChar) - rest.begin());
  return length == 1 ? 0 : length;
}

std::size_t dollarTagLength(std::string_view text, std::size_t offset) noexcept {
  std::size_t end = offset + 1;
  if (end < text.size() && isDigit(text[end])) return 0;
  while (end < text.size() && isWordChar(text[end])) ++end;
  return end < text.size() && text[end] == '$' ? end + 1 - offset : 0;
}

[[gnu::flatten]] Token tokenAt(std::string_view text, std::size_t offset, Dialect dialect, Reading reading) noexcept {
  return Scanner(text, offset, dialect, reading).token();
}

Token Lexer::take() noexcept {
  const Token taken = next_;
  if (taken.kind != TokenKind::End) takenEnd_ = scanned_;
  do {
    next_ = tokenAt(sql_, scanned_, dialect_, Reading::Finished);
    scanned_ += next_.text.size();
  } while (next_.kind == TokenKind::Blank || next_.kind == TokenKind::Comment);
  return taken;
}

std::string nameOf(const Token& name, Dialect dialect) {
  if (name.kind == TokenKind::Word) return dialect == Dialect::Sqlite ? std::string(name.text) : lowerAscii(name.text);
  std::string bare;
  for (std::size_t index = 1; index + 1 < name.text.size(); ++index) {
    bare += name.text[index];
    if (name.text[index] == name.text.back()) ++index;
  }
  return bare;
}

std::string quoteName(std::string_view name) {
  std::string quoted = "\"";
  for (const char c : name) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

}  // namespace scriptella::sql
