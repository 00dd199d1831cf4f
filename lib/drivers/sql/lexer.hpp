// The lexical rules of both SQL dialects.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "value/ascii.hpp"

namespace scriptella::sql {

enum class Dialect : std::uint8_t { Sqlite, PostgreSql };

enum class TokenKind : std::uint8_t {
  End,
  Blank,
  Comment,
  Word,  // A keyword or a bare name.
  Number,
  String,        // '...'
  EscapeString,  // E'...'
  DollarString,  // $tag$...$tag$
  QuotedName,    // "...", `...` or [...]
  Parameter,     // In a job's text: `?name` or `?{...}`. In finished SQL: a placeholder of the database.
  Reference,     // Only in a job's text: `$name` or `${...}`.
  Symbol,        // Any other single character.
};

struct Token {
  // Whether it is this keyword, in any case.
  [[nodiscard]] bool is(std::string_view word) const noexcept {
    return kind == TokenKind::Word && equalsIgnoringCase(text, word);
  }
  [[nodiscard]] bool is(char symbol) const noexcept { return kind == TokenKind::Symbol && text.front() == symbol; }
  // Whether it can name a table or a column.
  [[nodiscard]] bool isName() const noexcept { return kind == TokenKind::Word || kind == TokenKind::QuotedName; }

  TokenKind kind = TokenKind::End;
  bool unclosed = false;  // It opens, or may open, a quote or comment that has no end in the text.
  std::string_view text;
};

// What kind of text is read.
enum class Reading : std::uint8_t {
  Finished,   // What the database receives.
  Verbatim,   // A job's text in which `$` and `?` mean nothing. As in all of a job's text, `//` starts a comment.
  Templated,  // A job's text, whose `${...}` and `?{...}` are passed over whole.
};

// The most that is read past a token to tell what it is, and so the longest `${...}` or `?{...}`.
constexpr std::size_t kLookahead = std::size_t{64} << 10;

// The length of the `$name`, `${...}`, `?name` or `?{...}` at `text[offset]`, or 0 if that character is just itself.
std::size_t substitutionLength(std::string_view text, std::size_t offset) noexcept;
// The length of the `$$` or `$tag$` at `text[offset]`, or 0.
std::size_t dollarTagLength(std::string_view text, std::size_t offset) noexcept;

// What both databases take for part of a bare name.
constexpr bool isWordChar(char c) {
  return isLetter(c) || isDigit(c) || c == '_' || static_cast<unsigned char>(c) >= 0x80;
}
constexpr bool isBlank(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

// The token that starts at `text[offset]`. It borrows `text`.
Token tokenAt(std::string_view text, std::size_t offset, Dialect dialect, Reading reading) noexcept;

// The tokens of finished SQL, without blanks and comments.
class Lexer {
 public:
  Lexer(std::string_view sql, Dialect dialect) noexcept : sql_(sql), dialect_(dialect) { take(); }

  [[nodiscard]] const Token& peek() const noexcept { return next_; }
  [[nodiscard]] bool atEnd() const noexcept { return next_.kind == TokenKind::End; }
  Token take() noexcept;
  // Takes the next token if it is this keyword or symbol.
  template <typename WordOrSymbol>
  bool accept(WordOrSymbol expected) noexcept {
    if (!next_.is(expected)) return false;
    take();
    return true;
  }
  // Where the next token starts, and where the last one taken ends.
  [[nodiscard]] std::size_t offset() const noexcept { return scanned_ - next_.text.size(); }
  [[nodiscard]] std::size_t takenEnd() const noexcept { return takenEnd_; }

 private:
  std::string_view sql_;
  Dialect dialect_;
  Token next_;
  std::size_t scanned_ = 0;
  std::size_t takenEnd_ = 0;
};

// A name as the catalog holds it: without quotes and, on PostgreSQL, a bare one in lower case.
std::string nameOf(const Token& name, Dialect dialect);
// `name` in double quotes.
std::string quoteName(std::string_view name);

}  // namespace scriptella::sql
