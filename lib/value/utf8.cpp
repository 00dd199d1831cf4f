#include "value/utf8.hpp"

#include <simdjson.h>
#include <utf8proc.h>

#include <algorithm>
#include <cstdint>
#include <cstring>

namespace scriptella {
namespace {

// Most fields are, and for them setting up the vector registers would cost more than the check.
bool isShortAscii(std::string_view bytes) noexcept {
  constexpr std::size_t kLongest = 64;
  constexpr std::uint64_t kHighBits = 0x8080808080808080;
  if (bytes.size() > kLongest) return false;
  std::uint64_t seen = 0;
  if (bytes.size() < sizeof seen) {
    for (const char byte : bytes) seen |= static_cast<unsigned char>(byte);
    return (seen & kHighBits) == 0;
  }
  std::memcpy(&seen, bytes.data() + bytes.size() - sizeof seen, sizeof seen);
  for (std::uint64_t word = 0; bytes.size() > sizeof word; bytes.remove_prefix(sizeof word)) {
    std::memcpy(&word, bytes.data(), sizeof word);
    seen |= word;
  }
  return (seen & kHighBits) == 0;
}

}  // namespace

bool isValidUtf8(std::string_view bytes) noexcept {
  return isShortAscii(bytes) || simdjson::validate_utf8(bytes.data(), bytes.size());
}

std::size_t validUtf8Prefix(std::string_view bytes) noexcept {
  if (isValidUtf8(bytes)) return bytes.size();
  std::size_t valid = 0;
  for (;;) {
    utf8proc_int32_t codePoint = 0;
    const utf8proc_ssize_t length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(bytes.data()) + valid,
                                                     static_cast<utf8proc_ssize_t>(bytes.size() - valid), &codePoint);
    if (length <= 0) return valid;
    valid += static_cast<std::size_t>(length);
  }
}

std::string withValidUtf8(std::string_view bytes) {
  std::string text;
  for (std::size_t valid = 0; (valid = validUtf8Prefix(bytes)) < bytes.size(); bytes.remove_prefix(valid + 1)) {
    text.append(bytes.substr(0, valid)).append("\uFFFD");
  }
  return text.append(bytes);
}

std::size_t countCodePoints(std::string_view utf8) noexcept {
  return static_cast<std::size_t>(
      std::count_if(utf8.begin(), utf8.end(), [](char c) { return (static_cast<unsigned char>(c) & 0xC0) != 0x80; }));
}

void appendCodePoint(Buffer& out, char32_t codePoint) {
  char* const at = out.room(4);
  out.extendTo(at +
               utf8proc_encode_char(static_cast<utf8proc_int32_t>(codePoint), reinterpret_cast<utf8proc_uint8_t*>(at)));
}

}  // namespace scriptella
