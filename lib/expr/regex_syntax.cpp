#include "expr/regex_syntax.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>
#include <utility>
#include <vector>

#include "expr/code_points.hpp"
#include "expr/lexer.hpp"
#include "value/ascii.hpp"
#include "value/errors.hpp"

namespace scriptella::expr {
namespace {

constexpr char32_t kCaseDistance = 'a' - 'A';
constexpr auto kAsciiClasses =
    std::to_array<std::string_view>({"Alpha", "Digit", "Alnum", "Upper", "Lower", "Punct", "Space", "Blank", "Cntrl",
                                     "Graph", "Print", "XDigit", "ASCII"});

bool isAsciiLetter(char32_t c) { return c < 0x80 && isLetter(static_cast<char>(c)); }

// One character of the pattern, or an escape that stands for more than one.
struct Atom {
  std::optional<char32_t> character;
  std::string syntax;
};

class Translator {
 public:
  Translator(std::string_view pattern, bool ignoreCase) : rest_(pattern), flags_{ignoreCase, false} {}

  std::string translate() {
    while (skipIgnored()) {
      if (quoting_ || rest_.front() == '\\' || isLetter(rest_.front())) {
        appendAtom(takeAtom(false));
      } else if (skip("[")) {
        characterClass();
      } else if (skip("(")) {
        openGroup();
      } else {
        if (rest_.front() == ')') closeGroup();
        out_ += take(1);
      }
    }
    return std::move(out_);
  }

 private:
  struct Flags {
    bool ignoreCase;
    bool comments;
  };

  std::string_view take(std::size_t length) {
    const std::string_view taken = rest_.substr(0, length);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::string_view takeThrough(char last) { return take(std::min(rest_.find(last), rest_.size()) + 1); }

  bool skip(std::string_view prefix) { return rest_.starts_with(prefix) && !take(prefix.size()).empty(); }

  // Passes over `\Q`, `\E` and, under `(?x)`, blanks and comments. False at the end of the pattern.
  bool skipIgnored() {
    while (!rest_.empty()) {
      if (skip(quoting_ ? "\\E" : "\\Q")) {
        quoting_ = !quoting_;
      } else if (quoting_ || !flags_.comments || (rest_.front() != '#' && !trimmed(rest_.substr(0, 1)).empty())) {
        return true;
      } else if (take(1) == "#") {
        takeThrough('\n');
      }
    }
    return false;
  }

  std::optional<char32_t> takeNumber(std::size_t skipped, std::size_t mostDigits, int base) {
    const std::string_view digits = rest_.substr(std::min(skipped, rest_.size()), mostDigits);
    std::uint32_t number = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number, base);
    if (error != std::errc()) throw Error("an escape lacks its digits");
    take(static_cast<std::size_t>(end - rest_.data()));
    return number;
  }

  Atom takeAtom(bool inClass) {
    if (quoting_ || rest_.front() != '\\') return {takeCodePoint(rest_), {}};
    if (char32_t codePoint = 0; takeUnicodeEscape(rest_, codePoint)) return {codePoint, {}};
    take(1);
    if (rest_.empty()) throw Error("it ends with a backslash");
    if (!isLetter(rest_.front()) && !isDigit(rest_.front())) return {takeCodePoint(rest_), {}};
    if (rest_.starts_with("x{")) {
      const std::optional<char32_t> codePoint = takeNumber(2, 8, 16);
      if (!skip("}")) throw Error("\\x{ never closes");
      return {codePoint, {}};
    }
    if (rest_.front() == 'x') return {takeNumber(1, 2, 16), {}};
    if (rest_.front() == '0') return {takeNumber(1, rest_.size() > 1 && rest_[1] < '4' ? 3 : 2, 8), {}};
    if (const std::size_t control = std::string_view("aefnrt").find(rest_.front()); control != std::string_view::npos) {
      take(1);
      return {U"\a\x1B\f\n\r\t" [control], {}};
    }
    return {std::nullopt, takeEscape(inClass)};
  }

  // What follows a backslash, and is not one character.
  std::string takeEscape(bool inClass) {
    const char letter = take(1).front();
    std::string escape{'\\', letter};
    if (letter == 'p' || letter == 'P') return takeProperty(letter == 'P', inClass);
    if (letter == 'c') return escape.append(take(1));
    if (letter == 'k' || isDigit(letter)) {
      escape += letter == 'k' ? takeThrough('>') : take(rest_.find_first_not_of("0123456789"));
      return flags_.ignoreCase && !inClass ? "(?i:" + escape + ")" : escape;
    }
    if (std::string_view("dDhHsSvVwWbBAGZzRX").find(letter) == std::string_view::npos) {
      throw Error("there is no escape " + escape);
    }
    return escape;
  }

  std::string takeProperty(bool negated, bool inClass) {
    std::string_view name = skip("{") ? takeThrough('}') : take(1);
    if (name.ends_with('}')) name.remove_suffix(1);
    if (std::find(kAsciiClasses.begin(), kAsciiClasses.end(), name) != kAsciiClasses.end()) {
      if (flags_.ignoreCase && (name == "Upper" || name == "Lower")) name = "Alpha";
      const std::string posix = (negated ? "[:^" : "[:") + lowerAscii(name) + ":]";
      return inClass ? posix : "[" + posix + "]";
    }
    if (name.starts_with("Is")) name.remove_prefix(2);
    if (flags_.ignoreCase && (name == "Lu" || name == "Ll" || name == "Lt")) name = "L&";
    return (negated ? "\\P{" : "\\p{") + std::string(name) + "}";
  }

  void appendCharacter(char32_t c) {
    if (isAsciiLetter(c)) {
      out_ += static_cast<char>(c);
      return;
    }
    std::array<char, 8> digits{};
    char* const end = std::to_chars(digits.data(), digits.data() + digits.size(), std::uint32_t{c}, 16).ptr;
    out_.append("\\x{").append(digits.data(), end).append("}");
  }

  void appendAtom(const Atom& atom) {
    if (!atom.character) {
      out_ += atom.syntax;
    } else if (flags_.ignoreCase && isAsciiLetter(*atom.character)) {
      out_ += '[';
      appendRange(*atom.character, *atom.character);
      out_ += ']';
    } else {
      appendCharacter(*atom.character);
    }
  }

  // Members of a class.
  void appendRange(char32_t first, char32_t last) {
    const auto appendExactly = [&](char32_t from, char32_t to) {
      appendCharacter(from);
      if (to == from) return;
      out_ += '-';
      appendCharacter(to);
    };
    appendExactly(first, last);
    if (!flags_.ignoreCase) return;
    for (const char32_t a : {U'a', U'A'}) {
      const char32_t from = std::max(first, a);
      const char32_t to = std::min<char32_t>(last, a + ('z' - 'a'));
      if (from <= to) appendExactly(from ^ kCaseDistance, to ^ kCaseDistance);
    }
  }

  // A class inside a class adds its members to the outer one.
  void characterClass() {
    out_ += skip("^") ? "[^" : "[";
    bool atStart = true;
    for (int depth = 1; depth > 0;) {
      if (!skipIgnored()) throw Error("a [ never closes");
      const bool wasAtStart = std::exchange(atStart, false);
      if (quoting_ || (wasAtStart && rest_.front() == ']')) {
        classMember();
        continue;
      }
      if (rest_.starts_with("&&") || rest_.starts_with("[^")) {
        throw Error(std::string(rest_.substr(0, 2)) + " inside a class is not supported; use a look-ahead");
      } else if (atPosixClass()) {
        out_ += takeThrough(']');
      } else if (skip("[")) {
        ++depth;
        atStart = true;
      } else if (skip("]")) {
        --depth;
      } else {
        classMember();
      }
    }
    out_ += ']';
  }

  [[nodiscard]] bool atPosixClass() const {
    return std::any_of(kAsciiClasses.begin(), kAsciiClasses.end(), [&](std::string_view name) {
      return rest_.starts_with("[:") && rest_.substr(2).starts_with(lowerAscii(name) + ":]");
    });
  }

  void classMember() {
    const Atom first = takeAtom(true);
    if (!first.character) {
      out_ += first.syntax;
      return;
    }
    const bool isRange = !quoting_ && rest_.size() > 1 && rest_[0] == '-' && rest_[1] != ']' && rest_[1] != '[';
    if (!isRange) return appendRange(*first.character, *first.character);
    take(1);
    const Atom last = skipIgnored() ? takeAtom(true) : Atom();
    if (!last.character) throw Error("a range must end with a character");
    appendRange(*first.character, *last.character);
  }

  void openGroup() {
    if (rest_.starts_with('*')) throw Error("* follows nothing");
    outerFlags_.push_back(flags_);
    out_ += '(';
    if (!skip("?")) return;
    out_ += '?';
    if (rest_.starts_with("<=") || rest_.starts_with("<!")) {
      out_ += take(2);
    } else if (rest_.starts_with('<')) {
      out_ += takeThrough('>');
    } else if (rest_.starts_with('=') || rest_.starts_with('!') || rest_.starts_with('>')) {
      out_ += take(1);
    } else {
      inlineFlags();
    }
  }

  // `(?flags)` or `(?flags:`. With `u`, case is left to PCRE2, which folds all of Unicode.
  void inlineFlags() {
    const std::string_view letters = take(rest_.find_first_not_of("imsxdu-"));
    const bool unicodeCase = letters.substr(0, letters.find('-')).find('u') != std::string_view::npos;
    bool on = true;
    for (const char letter : letters) {
      on = on && letter != '-';
      if (letter == 'i') flags_.ignoreCase = on;
      if (letter == 'x') flags_.comments = on;
      if (letter == 'm' || letter == 's' || letter == '-' || (letter == 'i' && (unicodeCase || !on))) out_ += letter;
    }
    if (rest_.starts_with(')')) {
      outerFlags_.pop_back();
    } else if (!rest_.starts_with(':')) {
      throw Error("unknown flag or kind of group after (?");
    }
    out_ += take(1);
  }

  void closeGroup() {
    if (outerFlags_.empty()) throw Error("a ) closes nothing");
    flags_ = outerFlags_.back();
    outerFlags_.pop_back();
  }

  std::string_view rest_;
  std::string out_;
  Flags flags_;
  std::vector<Flags> outerFlags_;
  bool quoting_ = false;
};

}  // namespace

std::string toPcreSyntax(std::string_view pattern, bool ignoreCase) {
  return Translator(pattern, ignoreCase).translate();
}

}  // namespace scriptella::expr
