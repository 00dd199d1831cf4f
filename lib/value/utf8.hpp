// UTF-8 text.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "value/buffer.hpp"

namespace scriptella {

bool isValidUtf8(std::string_view bytes) noexcept;
// The length of the longest prefix of whole, valid characters.
std::size_t validUtf8Prefix(std::string_view bytes) noexcept;
// `bytes` with U+FFFD for each that is not valid UTF-8.
std::string withValidUtf8(std::string_view bytes);
std::size_t countCodePoints(std::string_view utf8) noexcept;
void appendCodePoint(Buffer& out, char32_t codePoint);

}  // namespace scriptella
