// A bit for each byte of a JSON text at which a string's plain run stops: a quote, a backslash or a control character.
// Marking them all in one sweep leaves the reader no vector work between one string and the next.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "value/arena.hpp"
#include "value/json/lanes.hpp"

namespace scriptella {

class StringStops {
 public:
  // `text` must be padded (tokens.hpp). The marks last as long as `arena`.
  void mark(std::string_view text, Arena& arena);

  // The first stop from `at` on. The NUL behind the text is one.
  [[nodiscard]] const char* next(const char* at) const noexcept {
    constexpr std::size_t kSureBits = 56;
    for (;; at += kSureBits) {
      const auto offset = static_cast<std::size_t>(at - text_);
      std::uint64_t word = 0;
      std::memcpy(&word, bits_ + offset / 8, sizeof word);
      word >>= offset % 8;
      if (word != 0) [[likely]]
        return at + firstLane(word);
    }
  }

 private:
  const char* text_ = nullptr;
  const unsigned char* bits_ = nullptr;
};

}  // namespace scriptella
