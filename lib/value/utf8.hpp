// UTF-8 text.
#pragma once

#include <cstddef>
#include <string_view>

#include "value/buffer.hpp"

namespace scriptella {

bool isValidUtf8(std::string_view bytes) noexcept;
// The length of the longest prefix of whole, valid characters.
std::size_t validUtf8Prefix(std::string_view bytes) noexcept;
std::size_t countCodePoints(std::string_view utf8) noexcept;
void appendCodePoint(Buffer& out, char32_t codePoint);

}  // namespace scriptella
