// Lines and columns, for messages about JSON text.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace scriptella {

// How far some text moves a cursor; or, for all the text before a place, that place.
struct TextPosition {
  static TextPosition after(std::string_view utf8) noexcept;

  // The position after this text and then `next`.
  [[nodiscard]] TextPosition then(TextPosition next) const noexcept {
    return {lines + next.lines, next.lines == 0 ? columns + next.columns : next.columns};
  }
  // "line 1, column 1" at the start.
  [[nodiscard]] std::string text() const;

  std::uint64_t lines = 0;    // Line feeds.
  std::uint64_t columns = 0;  // Characters after the last one.
};

}  // namespace scriptella
