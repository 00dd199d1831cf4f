#include "value/json/tokens.hpp"

#include <algorithm>
#include <array>

#include "value/errors.hpp"
#include "value/utf8.hpp"

namespace scriptella {
namespace {

constexpr bool isHighSurrogate(char32_t unit) { return unit >= 0xD800 && unit < 0xDC00; }
constexpr bool isLowSurrogate(char32_t unit) { return unit >= 0xDC00 && unit < 0xE000; }

std::string describe(const char* at, const char* end) {
  if (at >= end) return "the end of the input";
  if (*at == '\n' || (*at == '\r' && at[1] == '\n')) return "the end of the line";
  if (*at == '\0') return "a NUL byte; if the text is UTF-16, set the `encoding` property";
  if (static_cast<unsigned char>(*at) < 0x20) return "the control character " + std::to_string(*at);
  if (*at == '\'') return "a single quote; JSON has only double quotes";
  if (*at == '/' && (at[1] == '/' || at[1] == '*')) return "a comment; JSON has none";
  const std::string_view ahead(at, std::min<std::size_t>(static_cast<std::size_t>(end - at), 20));
  if (ahead.starts_with("\xEF\xBB\xBF")) return "a byte-order mark";
  if (ahead.starts_with("\xC2\xA0")) return "a no-break space";
  const auto belongs = [&](char c) { return isLetter(*at) ? isLetter(c) : (*at & 0x80) != 0 && (c & 0xC0) == 0x80; };
  const std::string_view token(at, std::find_if_not(ahead.begin() + 1, ahead.end(), belongs));
  return isValidUtf8(token) ? inQuotes(token) : "an invalid byte";
}

const char* endOfDigits(const char* at, const char* end) {
  if (!isDigit(*at)) throwExpected(at, end, "a digit");
  while (isDigit(*at)) ++at;
  return at;
}

// For each byte of `from` the byte of `to` in its place; for all others, `otherwise`.
constexpr std::array<unsigned char, 256> byteTable(std::string_view from, std::string_view to,
                                                   unsigned char otherwise) {
  std::array<unsigned char, 256> table{};
  table.fill(otherwise);
  for (std::size_t i = 0; i < from.size(); ++i)
    table[static_cast<unsigned char>(from[i])] = static_cast<unsigned char>(to[i]);
  return table;
}

constexpr unsigned char kNoHexDigit = 0xFF;
constexpr auto kHexValues = byteTable("0123456789abcdefABCDEF",
                                      {"\0\1\2\3\4\5\6\7\10\11\12\13\14\15\16\17\12\13\14\15\16\17", 22}, kNoHexDigit);
constexpr auto kEscapeMeanings = byteTable("\"\\n/trbf", "\"\\\n/\t\r\b\f", 0);

[[noreturn, gnu::noinline]] void throwBrokenEscape(const char* at, const char* end) {
  if (at[1] != 'u') throwExpected(at + 1, end, "one of \" \\ / b f n r t u after a backslash");
  for (at += 2; kHexValues[static_cast<unsigned char>(*at)] != kNoHexDigit;) ++at;
  throwExpected(at, end, "a hex digit");
}

inline const char* readEscape(const char* at, const char* end, char32_t& unit) {
  if (at[1] != 'u') {
    unit = kEscapeMeanings[static_cast<unsigned char>(at[1])];
    if (unit == 0) throwBrokenEscape(at, end);
    return at + 2;
  }
  const auto digit = [&](std::size_t i) { return char32_t{kHexValues[static_cast<unsigned char>(at[i])]}; };
  if ((digit(2) | digit(3) | digit(4) | digit(5)) == kNoHexDigit) throwBrokenEscape(at, end);
  unit = digit(2) << 12 | digit(3) << 8 | digit(4) << 4 | digit(5);
  return at + 6;
}

}  // namespace

void throwExpected(const char* at, const char* end, std::string_view what) {
  throw JsonFault{at, "expected " + std::string(what) + " but found " + describe(at, end)};
}

void throwTooDeep(const char* at) {
  throw JsonFault{at, "the depth of arrays and objects is over the limit of " + std::to_string(kMostJsonDepth), true};
}

void throwRepeatedKey(const char* at, std::string_view key) {
  throw JsonFault{at, "duplicate key " + inQuotes(key) + " in one object"};
}

void throwBrokenString(const char* at, const char* end) {
  if (at >= end || *at == '\n' || *at == '\r' || *at == '\0') throwExpected(at, end, "the '\"' that ends the string");
  throw JsonFault{at, describe(at, end) + " must be escaped in a string"};
}

const char* readEscapeOrPair(const char* at, const char* end, char32_t& codePoint) {
  const char* const next = readEscape(at, end, codePoint);
  if (!isHighSurrogate(codePoint)) return next;
  if (next == end) throwBrokenString(next, end);
  if (*next != '\\') return next;
  char32_t low = 0;
  const char* const afterPair = readEscape(next, end, low);
  if (!isLowSurrogate(low)) return next;
  codePoint = 0x10000 + ((codePoint - 0xD800) << 10) + (low - 0xDC00);
  return afterPair;
}

const char* appendEscapedCharacter(Buffer& out, const char* at, const char* end) {
  char32_t codePoint = 0;
  const char* next = readEscape(at, end, codePoint);
  if (codePoint < 0x80) {
    out.append(static_cast<char>(codePoint));
    return next;
  }
  if (isSurrogate(codePoint)) next = readEscapeOrPair(at, end, codePoint);
  if (isSurrogate(codePoint)) throw JsonFault{at, std::string(at, next) + " is half of a surrogate pair"};
  appendCodePoint(out, codePoint);
  return next;
}

const char* endOfNumber(const char* at, const char* end) {
  const char* const first = at + (*at == '-' ? 1 : 0);
  if (*first == '0' && isDigit(first[1])) throw JsonFault{at, "a number cannot have a leading zero"};
  const char* next = endOfDigits(first, end);
  const auto fits = [&] { return static_cast<std::size_t>(next - at) <= kLongestJsonNumber; };
  if (*next == '.' && fits()) next = endOfDigits(next + 1, end);
  if ((*next == 'e' || *next == 'E') && fits()) {
    next = endOfDigits(next + (next[1] == '+' || next[1] == '-' ? 2 : 1), end);
  }
  if (!fits()) {
    throw JsonFault{at, "a number is over the limit of " + std::to_string(kLongestJsonNumber) + " characters", true};
  }
  return next;
}

const char* endOfLiteral(const char* at, const char* end) {
  const std::string_view ahead(at, std::min<std::size_t>(static_cast<std::size_t>(end - at), 5));
  for (const std::string_view literal : {"true", "false", "null"}) {
    if (ahead.starts_with(literal)) return at + literal.size();
    if (!ahead.empty() && literal.starts_with(ahead)) throwExpected(end, end, inQuotes(literal));
  }
  throwExpected(at, end, "a value");
}

}  // namespace scriptella
