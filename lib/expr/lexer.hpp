// Cuts an expression or program into tokens. Throws Error, saying where, for text that is no token.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace scriptella::expr {

struct Token {
  enum class Type : std::uint8_t {
    End,
    Name,
    FunctionName,  // `ns:f`, directly before `(`.
    Number,
    String,  // With its quotes.
    Symbol,  // An operator, a bracket or a reserved word.
  };

  Type type = Type::End;
  std::string_view text;
};

class Lexer {
 public:
  explicit Lexer(std::string_view source);

  [[nodiscard]] const Token& current() const noexcept { return current_; }
  [[nodiscard]] bool at(std::string_view symbol) const noexcept {
    return current_.type == Token::Type::Symbol && current_.text == symbol;
  }
  // Gives the current token and moves on. After a `.`, reserved words and digits are names.
  Token take();
  bool accept(std::string_view symbol);
  void expect(std::string_view symbol);

  // The source from `first` to the end of the last token that was taken.
  [[nodiscard]] std::string_view textFrom(const Token& first) const noexcept;
  // The line that the current token is on.
  [[nodiscard]] std::string_view currentLine() const noexcept;

  // Throws an Error that says what was expected in place of the current token.
  [[noreturn]] void failExpecting(std::string_view wanted) const;
  [[noreturn]] void fail(std::string_view problem) const;

 private:
  void skipBlanksAndComments();
  Token scan(bool afterDot);
  [[nodiscard]] Token scanWord() const;
  [[nodiscard]] Token prefix(Token::Type type, std::size_t length) const { return {type, rest_.substr(0, length)}; }

  const std::string_view source_;
  std::string_view rest_;  // From the current token on.
  const char* takenEnd_;
  Token current_;
};

// The length of the string literal that `text` starts with, or npos if it never closes.
std::size_t stringLiteralLength(std::string_view text) noexcept;
// What a string literal stands for. Throws Error for half a surrogate pair.
std::string stringLiteralValue(std::string_view literal);

// Reads `\uXXXX`, or two that make a surrogate pair, off the front of `text`. False if there is none.
bool takeUnicodeEscape(std::string_view& text, char32_t& codePoint);

}  // namespace scriptella::expr
