// Walking valid UTF-8 by code point.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace scriptella::expr {

constexpr bool isContinuationByte(char byte) { return (byte & 0xC0) == 0x80; }

// The offset of the code point that is `count` after the one at `offset`, or the size of the text if that is nearer.
constexpr std::size_t advanceCodePoints(std::string_view text, std::size_t offset, std::uint64_t count) {
  for (; count > 0 && offset < text.size(); --count) {
    ++offset;
    while (offset < text.size() && isContinuationByte(text[offset])) ++offset;
  }
  return offset;
}

// Reads one off the front of `text`, which is not empty.
constexpr char32_t takeCodePoint(std::string_view& text) {
  const std::size_t length = advanceCodePoints(text, 0, 1);
  char32_t codePoint = static_cast<unsigned char>(text.front());
  if (length > 1) codePoint &= 0x7FU >> length;
  for (const char byte : text.substr(1, length - 1)) codePoint = codePoint << 6 | (byte & 0x3FU);
  text.remove_prefix(length);
  return codePoint;
}

}  // namespace scriptella::expr
