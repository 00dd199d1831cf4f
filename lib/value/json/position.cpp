#include "value/json/position.hpp"

#include <algorithm>

#include "value/json/lanes.hpp"

namespace scriptella {
namespace {

// `matches` takes both Lanes and a byte.
template <typename Matches>
std::size_t countBytes(std::string_view text, Matches matches) noexcept {
  constexpr std::size_t kMostRounds = 255;  // What a lane can count.
  std::size_t count = 0;
  while (text.size() >= kLanes) {
    const std::size_t bytes = std::min(text.size() / kLanes, kMostRounds) * kLanes;
    Lanes counts{};
    for (std::size_t at = 0; at < bytes; at += kLanes) counts -= std::bit_cast<Lanes>(matches(loadLanes(&text[at])));
    for (std::size_t lane = 0; lane < kLanes; ++lane) count += counts[lane];
    text.remove_prefix(bytes);
  }
  for (const char byte : text) count += matches(static_cast<unsigned char>(byte)) ? 1 : 0;
  return count;
}

}  // namespace

TextPosition TextPosition::after(std::string_view utf8) noexcept {
  const std::size_t lines = countBytes(utf8, [](auto bytes) { return bytes == '\n'; });
  if (lines > 0) utf8.remove_prefix(utf8.rfind('\n') + 1);
  return {lines, utf8.size() - countBytes(utf8, [](auto bytes) { return (bytes & 0xC0) == 0x80; })};
}

std::string TextPosition::text() const {
  return "line " + std::to_string(lines + 1) + ", column " + std::to_string(columns + 1);
}

}  // namespace scriptella
