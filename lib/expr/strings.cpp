#include "expr/strings.hpp"

#include <utf8proc.h>

#include "expr/code_points.hpp"
#include "expr/scratch.hpp"
#include "value/utf8.hpp"

namespace scriptella::expr {
namespace {

char32_t lowerCase(char32_t c) { return static_cast<char32_t>(utf8proc_tolower(static_cast<utf8proc_int32_t>(c))); }
char32_t upperCase(char32_t c) { return static_cast<char32_t>(utf8proc_toupper(static_cast<utf8proc_int32_t>(c))); }
char32_t foldedCase(char32_t c) { return lowerCase(upperCase(c)); }

// The 26 ASCII letters from `firstChanged` on take their other case. `appendOther` writes what is not ASCII.
template <typename AppendOther>
Value changeCase(std::string_view text, char firstChanged, AppendOther appendOther) {
  constexpr char kCaseBit = 'a' - 'A';
  Scratch out;
  while (!text.empty()) {
    char* next = out.room(text.size());
    for (; !text.empty() && (text.front() & 0x80) == 0; text.remove_prefix(1)) {
      const char c = text.front();
      *next++ = static_cast<unsigned char>(c - firstChanged) < 26 ? static_cast<char>(c ^ kCaseBit) : c;
    }
    out.extendTo(next);
    if (!text.empty()) appendOther(out, takeCodePoint(text));
  }
  return out.toText();
}

}  // namespace

Value upperCased(std::string_view text) {
  return changeCase(text, 'a', [](Buffer& out, char32_t c) {
    if (c == U'\u00DF') return out.append("SS");
    appendCodePoint(out, upperCase(c));
  });
}

Value lowerCased(std::string_view text) {
  return changeCase(text, 'A', [](Buffer& out, char32_t c) { appendCodePoint(out, lowerCase(c)); });
}

Value caseFolded(std::string_view text) {
  return changeCase(text, 'A', [](Buffer& out, char32_t c) { appendCodePoint(out, foldedCase(c)); });
}

int compareIgnoringCase(std::string_view a, std::string_view b) {
  while (!a.empty() && !b.empty()) {
    const char32_t left = takeCodePoint(a);
    const char32_t right = takeCodePoint(b);
    if (left == right) continue;
    const char32_t foldedLeft = foldedCase(left);
    const char32_t foldedRight = foldedCase(right);
    if (foldedLeft != foldedRight) return foldedLeft < foldedRight ? -1 : 1;
  }
  return static_cast<int>(!a.empty()) - static_cast<int>(!b.empty());
}

bool isWhiteSpace(char32_t c) {
  if (c < 0x80) return (c >= '\t' && c <= '\r') || (c >= 0x1C && c <= ' ');
  return c == 0x1680 || (c >= 0x2000 && c <= 0x200A && c != 0x2007) || c == 0x2028 || c == 0x2029 || c == 0x205F ||
         c == 0x3000;
}

std::string_view stripLeading(std::string_view text, bool (*strips)(char32_t)) {
  for (std::string_view rest = text; !rest.empty() && strips(takeCodePoint(rest));) text = rest;
  return text;
}

std::string_view stripTrailing(std::string_view text, bool (*strips)(char32_t)) {
  while (!text.empty()) {
    std::size_t start = text.size() - 1;
    while (start > 0 && isContinuationByte(text[start])) --start;
    std::string_view last = text.substr(start);
    if (!strips(takeCodePoint(last))) break;
    text = text.substr(0, start);
  }
  return text;
}

Value replaced(const Value& whole, std::string_view target, std::string_view replacement) {
  constexpr std::size_t npos = std::string_view::npos;
  const std::string_view text = whole.chars();
  std::size_t found = text.find(target);
  if (found == npos) return partOf(whole, text);
  Scratch out;
  std::size_t copied = 0;
  while (found != npos) {
    out.append(text.substr(copied, found - copied));
    out.append(replacement);
    copied = found + target.size();
    if (target.empty()) {
      found = copied < text.size() ? advanceCodePoints(text, copied, 1) : npos;
    } else {
      found = text.find(target, copied);
    }
  }
  out.append(text.substr(copied));
  return out.toText();
}

}  // namespace scriptella::expr
