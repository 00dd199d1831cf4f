// A small map that the JSON reader made has a byte for each key, as its `Container::index`. One comparison of all of
// them finds a key, wherever it stands, and without touching the other keys' text.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <utility>

#include "scriptella/value.hpp"
#include "value/json/lanes.hpp"
#include "value/storage.hpp"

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

// Knows for most keys, by their sketches, that they are new to their object.
class SeenKeys {
 public:
  void startObject() noexcept { ++object_; }
  bool mayHave(std::uint32_t sketch) noexcept { return std::exchange(lastObjects_[sketch >> 23], object_) == object_; }

 private:
  std::uint16_t object_ = 0;  // When it wraps, a few keys are compared needlessly.
  std::array<std::uint16_t, 512> lastObjects_{};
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

// `map.find(key)`, without a call if the map has tags.
[[gnu::always_inline]] inline const Value* findInline(const Value& map, const Key& key) noexcept {
  const detail::Container& body = detail::Storage::bodyOf(map);
  const bool hasTags = body.index != nullptr && body.size <= kLanes;
  return hasTags ? findTagged(body, key.text, tagOfSketch(key.hash)) : map.find(key);
}

}  // namespace scriptella
