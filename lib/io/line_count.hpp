// Counting lines of text that is read in bulk.
#pragma once

#include <cstddef>
#include <string_view>

namespace scriptella {

// Several times as fast as std::count, since the C library searches with vector instructions.
inline std::size_t countLineFeeds(std::string_view text) noexcept {
  std::size_t count = 0;
  for (std::size_t at = text.find('\n'); at != std::string_view::npos; at = text.find('\n', at + 1)) ++count;
  return count;
}

}  // namespace scriptella
