#include "job/property_text.hpp"

#include <algorithm>
#include <charconv>
#include <unordered_set>

#include "value/errors.hpp"
#include "value/utf8.hpp"

namespace scriptella {
namespace {

void skipBlanks(std::string_view& text) { text.remove_prefix(std::min(text.find_first_not_of(" \t\f"), text.size())); }

// Takes one line off `text`, and gives it without its leading blanks.
std::string_view takeLine(std::string_view& text) {
  skipBlanks(text);
  const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  text.remove_prefix(line.size());
  if (!text.empty()) text.remove_prefix(text.starts_with("\r\n") ? 2 : 1);
  return line;
}

bool continues(std::string_view line) { return (line.size() - (line.find_last_not_of('\\') + 1)) % 2 == 1; }

// Takes `\uXXXX` off `text`.
char32_t takeCodeUnit(std::string_view& text) {
  constexpr std::size_t kLength = 6;
  unsigned unit = 0;
  if (text.size() < kLength || !text.starts_with("\\u") ||
      std::from_chars(text.data() + 2, text.data() + kLength, unit, 16).ptr != text.data() + kLength) {
    throw Error(R"(a property has a malformed \uXXXX escape; write a backslash as \\)");
  }
  text.remove_prefix(kLength);
  return unit;
}

char32_t takeCodePoint(std::string_view& text) {
  const char32_t high = takeCodeUnit(text);
  if (high < 0xD800 || high > 0xDFFF) return high;
  const char32_t low = high < 0xDC00 && text.starts_with("\\u") ? takeCodeUnit(text) : 0;
  if (low < 0xDC00 || low > 0xDFFF) throw Error("a property has half of a surrogate pair");
  return 0x10000 + ((high - 0xD800) << 10) + (low - 0xDC00);
}

// Takes `text` up to the first of `stops` that is not escaped.
std::string takeUnescaped(std::string_view& text, std::string_view stops) {
  Buffer out;
  while (!text.empty() && stops.find(text.front()) == std::string_view::npos) {
    if (text.starts_with("\\u")) {
      appendCodePoint(out, takeCodePoint(text));
    } else if (text.front() == '\\' && text.size() > 1) {
      const std::size_t control = std::string_view("tnrf").find(text[1]);
      out.append(control == std::string_view::npos ? text[1] : "\t\n\r\f"[control]);
      text.remove_prefix(2);
    } else {
      out.append(text.front());
      text.remove_prefix(1);
    }
  }
  return out.str();
}

}  // namespace

PropertyList parseProperties(std::string_view text) {
  PropertyList properties;
  std::unordered_set<std::string> names;
  while (!text.empty()) {
    std::string_view line = takeLine(text);
    if (line.empty() || line.front() == '#' || line.front() == '!') continue;
    std::string joined;
    for (; continues(line); line = takeLine(text)) joined += line.substr(0, line.size() - 1);
    joined += line;

    std::string_view rest = joined;
    std::string name = takeUnescaped(rest, "=: \t\f");
    skipBlanks(rest);
    if (rest.starts_with('=') || rest.starts_with(':')) rest.remove_prefix(1);
    skipBlanks(rest);
    std::string value = takeUnescaped(rest, "");
    if (names.insert(name).second) properties.emplace_back(std::move(name), std::move(value));
  }
  return properties;
}

}  // namespace scriptella
