// A small map that the JSON reader made has a byte for each key, as its `Container::index`. One comparison of all of
// them finds a key, wherever it stands, and without touching the other keys' text.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "scriptella/value.hpp"
#include "value/json/lanes.hpp"

namespace scriptella {

// Cheap, since it looks only at the length and both ends. The upper bits are the best.
inline std::uint32_t sketchOfKey(std::size_t size, char first, char last) noexcept {
  const std::size_t parts = size << 16 | std::size_t{static_cast<unsigned char>(last)} << 8;
  return static_cast<std::uint32_t>(parts | static_cast<unsigned char>(first)) * 0x9E3779B1;
}
inline std::uint32_t sketchOfKey(std::string_view key) noexcept {
  return key.empty() ? sketchOfKey(0, '"', '"') : sketchOfKey(key.size(), key.front(), key.back());
}
inline unsigned char tagOfSketch(std::uint32_t sketch) noexcept { return static_cast<unsigned char>(sketch >> 24); }

// Knows that a key is new to its object, unless two parts of its sketch have both been seen.
class SeenKeys {
 public:
  bool mayHave(std::uint32_t sketch) noexcept {
    const std::uint64_t first = std::uint64_t{1} << (sketch >> 26);
    const std::uint64_t second = std::uint64_t{1} << (sketch >> 20) % 64;
    const bool seen = std::min(first_ & first, second_ & second) != 0;
    first_ |= first;
    second_ |= second;
    return seen;
  }

 private:
  std::uint64_t first_ = 0;
  std::uint64_t second_ = 0;
};

// `a == b`, without a call for the short texts that keys usually are.
[[gnu::always_inline]] inline bool sameText(std::string_view a, std::string_view b) noexcept {
  const std::size_t size = b.size();
  const auto sameEnds = [&](std::size_t bytes) __attribute__((always_inline)) {
    return std::memcmp(a.data(), b.data(), bytes) == 0 &&
           std::memcmp(a.data() + size - bytes, b.data() + size - bytes, bytes) == 0;
  };
  if (a.size() != size) return false;
  if (size > 16) return a == b;
  if (size >= 8) return sameEnds(8);
  if (size >= 4) return sameEnds(4);
  return size >= 2 ? sameEnds(2) : size == 0 || a[0] == b[0];
}

// The value of `key` in a map with tags, or null.
[[gnu::always_inline]] inline const Value* findTagged(const detail::Container& map, std::string_view key,
                                                      unsigned char tag) noexcept {
  const Lanes tags = loadLanes(reinterpret_cast<const char*>(map.index));
  std::uint32_t members = maskOf(tags == tag) & ((1U << map.size) - 1);
  for (; members != 0; members &= members - 1) {
    const Value* const item = map.items + 2 * firstLane(members);
    if (sameText(item->chars(), key)) return item + 1;
  }
  return nullptr;
}

}  // namespace scriptella
