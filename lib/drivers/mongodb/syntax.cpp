#include "drivers/mongodb/syntax.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <unordered_set>
#include <vector>

#include "drivers/mongodb/bson_writer.hpp"
#include "value/ascii.hpp"
#include "value/errors.hpp"
#include "value/number.hpp"
#include "value/utf8.hpp"

namespace scriptella::mongodb {
namespace {

constexpr bool isKeyChar(char c) { return isNameChar(c) || c == '$' || static_cast<unsigned char>(c) >= 0x80; }
constexpr bool isWordChar(char c) { return isKeyChar(c) || c == '-' || c == '+'; }

class Parser {
 public:
  Parser(std::string_view text, Arena& arena) : text_(text), arena_(arena) {}

  std::optional<Value> parse() {
    skipBlanks();
    if (atEnd()) return std::nullopt;
    Value root = value(0);
    skipBlanks();
    if (!atEnd()) fail("expected the end of the text; several operations go in an array, [{...}, {...}]");
    return root;
  }

 private:
  [[noreturn]] void fail(const std::string& cause) const {
    const std::string_view before = text_.substr(0, at_);
    const auto line = std::ranges::count(before, '\n') + 1;
    const std::size_t column = countCodePoints(before.substr(before.rfind('\n') + 1)) + 1;
    throw Error("syntax error in the operation at line " + std::to_string(line) + ", column " + std::to_string(column) +
                ": " + cause);
  }

  [[nodiscard]] bool atEnd() const { return at_ == text_.size(); }
  [[nodiscard]] bool atQuote() const { return !atEnd() && (text_[at_] == '"' || text_[at_] == '\''); }

  bool take(std::string_view token) {
    if (!text_.substr(at_).starts_with(token)) return false;
    at_ += token.size();
    return true;
  }

  std::string_view takeWhile(bool (*belongs)(char)) {
    const std::size_t start = at_;
    while (!atEnd() && belongs(text_[at_])) ++at_;
    return text_.substr(start, at_ - start);
  }

  void skipBlanks() {
    while (true) {
      takeWhile([](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; });
      if (take("//")) {
        takeWhile([](char c) { return c != '\n'; });
      } else if (text_.substr(at_).starts_with("/*")) {
        const std::size_t end = text_.find("*/", at_ + 2);
        if (end == std::string_view::npos) fail("this comment never closes");
        at_ = end + 2;
      } else {
        return;
      }
    }
  }

  Value value(int depth) {
    skipBlanks();
    if (depth > kMostDepth) fail("the depth is over the limit of " + std::to_string(kMostDepth));
    if (take("{")) return object(depth + 1);
    if (take("[")) return array(depth + 1);
    return atQuote() ? Value::textView(string()) : word();
  }

  // Whether another item comes before `close`.
  bool continues(std::string_view close, bool isFirst) {
    skipBlanks();
    if (take(close)) return false;
    if (isFirst) return true;
    if (!take(",")) fail("expected ',' or " + inQuotes(close));
    skipBlanks();
    return !take(close);
  }

  Value object(int depth) {
    std::vector<Value> items;
    std::unordered_set<std::string_view> keys;
    while (continues("}", items.empty())) {
      const std::size_t start = at_;
      const std::string_view key = atQuote() ? string() : arena_.copy(takeWhile(isKeyChar));
      if (at_ == start) fail("expected a key");
      if (!keys.insert(key).second) {
        at_ = start;
        fail("the key " + inQuotes(key) + " is repeated");
      }
      skipBlanks();
      if (!take(":")) fail("expected ':' after the key " + inQuotes(key));
      items.push_back(Value::textView(key));
      items.push_back(value(depth));
    }
    return arena_.map(items);
  }

  Value array(int depth) {
    std::vector<Value> elements;
    while (continues("]", elements.empty())) elements.push_back(value(depth));
    return arena_.list(elements);
  }

  Value word() {
    const std::size_t start = at_;
    const std::string_view text = arena_.copy(takeWhile(isWordChar));
    if (text == "null") return {};
    if (text == "true" || text == "false") return Value::boolean(text == "true");
    if (const std::optional<Value> number = parseJsonNumber(text)) {
      if (number->kind() != Kind::Decimal) return *number;
      if (const double real = nearestDouble(*number); std::isfinite(real)) return Value::real(real);
      at_ = start;
      fail("the number " + inQuotes(text) + " is beyond the range of a double");
    }
    at_ = start;
    if (take("?")) {
      at_ = start;
      fail("a binding goes in quotes, as in '?name'");
    }
    if (text.empty()) fail("expected a value");
    fail("expected a value, not " + inQuotes(text) + "; text goes in quotes, and a typed value is like {$oid: '...'}");
  }

  std::string_view string() {
    const std::size_t start = at_;
    const char quote = text_[at_++];
    scratch_.clear();
    while (!atEnd() && text_[at_] != quote) {
      if (take("\\")) {
        escape();
      } else {
        scratch_.append(text_[at_++]);
      }
    }
    if (atEnd()) {
      at_ = start;
      fail("this string never closes");
    }
    ++at_;
    return arena_.copy(scratch_.view());
  }

  void escape() {
    if (take("u")) return appendCodePoint(scratch_, codePoint());
    const std::size_t index = atEnd() ? std::string_view::npos : std::string_view("\"'\\/bfnrt").find(text_[at_]);
    if (index == std::string_view::npos) fail(R"(unknown escape; a backslash is written \\)");
    scratch_.append("\"'\\/\b\f\n\r\t"[index]);
    ++at_;
  }

  char32_t codePoint() {
    const char32_t first = codeUnit();
    if (first < 0xD800 || first > 0xDFFF) return first;
    const char32_t second = first < 0xDC00 && take("\\u") ? codeUnit() : 0;
    if (second < 0xDC00 || second > 0xDFFF) fail("half of a surrogate pair");
    return 0x10000 + ((first - 0xD800) << 10) + (second - 0xDC00);
  }

  char32_t codeUnit() {
    const std::string_view digits = text_.substr(at_, 4);
    std::uint16_t unit = 0;
    if (std::from_chars(digits.data(), digits.data() + digits.size(), unit, 16).ptr - digits.data() != 4) {
      fail("expected four hex digits");
    }
    at_ += 4;
    return unit;
  }

  const std::string_view text_;
  Arena& arena_;
  std::size_t at_ = 0;
  Buffer scratch_;
};

}  // namespace

std::optional<Value> parseRelaxedJson(std::string_view text, Arena& arena) { return Parser(text, arena).parse(); }

}  // namespace scriptella::mongodb
