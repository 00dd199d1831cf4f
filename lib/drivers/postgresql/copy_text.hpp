// COPY's text format: a tab between fields, a line feed after a row, `\N` for NULL, and backslash escapes.
// Rows travel in it both ways, and a result waits in it to be decoded.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "value/buffer.hpp"

namespace scriptella::postgresql {

constexpr std::string_view kCopyNull = "\\N";

// The first backslash or character up to CR, or `end`.
inline const char* findSpecial(const char* at, const char* end) noexcept {
  constexpr std::uint64_t kOnes = 0x0101010101010101;
  for (; std::endian::native == std::endian::little && end - at >= 8; at += 8) {
    std::uint64_t word = 0;
    std::memcpy(&word, at, sizeof word);
    const std::uint64_t others = word ^ (kOnes * '\\');
    const std::uint64_t hits = (((word - kOnes * ('\r' + 1)) & ~word) | ((others - kOnes) & ~others)) & (kOnes * 0x80);
    if (hits != 0) return at + std::countr_zero(hits) / 8;
  }
  while (at != end && *at != '\\' && static_cast<unsigned char>(*at) > '\r') ++at;
  return at;
}

// False if `text` holds U+0000, which the format cannot carry.
inline bool appendCopyField(Buffer& out, std::string_view text) {
  const char* const end = text.data() + text.size();
  for (const char* at = text.data();;) {
    const char* const special = findSpecial(at, end);
    out.append({at, static_cast<std::size_t>(special - at)});
    if (special == end) return true;
    if (*special == '\0') return false;
    out.append('\\');
    out.append(*special == '\t' ? 't' : *special == '\n' ? 'n' : *special == '\r' ? 'r' : *special);
    at = special + 1;
  }
}

// Reads fields from whole rows, and undoes their escapes in place.
class CopyFieldReader {
 public:
  explicit CopyFieldReader(Buffer& rows) noexcept : at_(rows.data()), end_(rows.data() + rows.size()) {}

  // False for NULL.
  bool next(std::string_view& field) noexcept {
    char* const start = at_;
    at_ += findSpecial(at_, end_) - at_;
    char* fieldEnd = at_;
    const bool isNull = at_ == start && end_ - at_ > 1 && at_[0] == '\\' && at_[1] == 'N';
    for (; at_ != end_ && *at_ != '\t' && *at_ != '\n'; ++at_) {
      *fieldEnd++ = *at_ == '\\' && at_ + 1 != end_ ? unescaped(*++at_) : *at_;
    }
    if (at_ != end_) ++at_;
    field = {start, static_cast<std::size_t>(fieldEnd - start)};
    return !isNull;
  }

 private:
  // The server writes no octal or hex escapes.
  static char unescaped(char letter) noexcept {
    constexpr std::string_view kLetters = "btnvfr";
    const std::size_t index = kLetters.find(letter);
    return index == std::string_view::npos ? letter : static_cast<char>('\b' + index);
  }

  char* at_;
  char* end_;
};

}  // namespace scriptella::postgresql
