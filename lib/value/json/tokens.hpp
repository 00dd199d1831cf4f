// The tokens of RFC 8259, and the faults and limits of JSON input.
//
// These functions take no end of the text: it must be followed by a NUL, which no token accepts, and be readable for
// kJsonPadding bytes from there. `padJson` sees to that.
#pragma once

#include <bit>
#include <cstddef>
#include <string>
#include <string_view>

#include "value/ascii.hpp"
#include "value/buffer.hpp"
#include "value/json/lanes.hpp"

namespace scriptella {

constexpr std::size_t kJsonPadding = 64;
constexpr unsigned kMostJsonDepth = 1000;
constexpr std::size_t kLongestJsonNumber = 1000;

// Puts the padding behind the buffer's content, which may move it.
inline void padJson(Buffer& text) { std::memset(text.room(kJsonPadding), 0, kJsonPadding); }

// Thrown for text that cannot be read. Whoever knows where the text came from makes an Error of it.
struct JsonFault {
  const char* at;  // At the end of the text if more of it could have helped.
  std::string cause;
  bool isLimit = false;
};

// "expected WHAT but found ...". `end` is the end of the text.
[[noreturn]] void throwExpected(const char* at, const char* end, std::string_view what);
[[noreturn]] void throwTooDeep(const char* at);
[[noreturn]] void throwRepeatedKey(const char* at, std::string_view key);
// For the control character or the end of the text at which `endOfPlainText` stopped.
[[noreturn]] void throwBrokenString(const char* at, const char* end);

constexpr bool isJsonSpace(char c) { return c == ' ' || c == '\n' || c == '\r' || c == '\t'; }

// The bytes that a string cannot hold as they are.
constexpr bool needsEscape(char c) { return c == '"' || c == '\\' || static_cast<unsigned char>(c) < 0x20; }
// Flipping one bit puts the quote next to the control characters.
inline LaneFlags needsEscape(Lanes bytes) noexcept { return ((bytes ^ 2) <= 0x20) | (bytes == '\\'); }

// The first byte from `at` on that needs an escape.
inline const char* endOfPlainText(const char* at) noexcept {
  for (;; at += kLanes) {
    if (const std::uint32_t found = maskOf(needsEscape(loadLanes(at)))) return at + firstLane(found);
  }
}

constexpr bool isSurrogate(char32_t unit) { return unit >= 0xD800 && unit < 0xE000; }

// Reads the escape, or the surrogate pair of them, whose backslash is at `at`, and returns its end.
const char* readEscapeOrPair(const char* at, const char* end, char32_t& codePoint);
// The same, but it appends the character, and half a pair is a fault.
const char* appendEscapedCharacter(Buffer& out, const char* at, const char* end);

// These check the token that starts at `at` and return its end.
const char* endOfNumber(const char* at, const char* end);
// `true`, `false` or `null`. For anything else the fault says that a value was expected.
const char* endOfLiteral(const char* at, const char* end);

}  // namespace scriptella
