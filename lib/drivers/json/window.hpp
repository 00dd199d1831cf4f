// The part of an input that has been read and not yet used. It is always padded for the JSON reader.
#pragma once

#include <cstddef>
#include <string_view>

#include "io/input.hpp"
#include "value/buffer.hpp"
#include "value/json/position.hpp"

namespace scriptella {

// `readMore` and `take` invalidate all pointers into the window.
class InputWindow {
 public:
  // Starts on `input`, which must outlive its use here. The memory is kept.
  void open(Input& input);

  [[nodiscard]] const char* begin() const noexcept { return bytes_.data() + start_; }
  [[nodiscard]] const char* end() const noexcept { return bytes_.data() + bytes_.size(); }
  [[nodiscard]] std::string_view text() const noexcept { return {begin(), end()}; }
  // Whether nothing follows the window.
  [[nodiscard]] bool atEnd() const noexcept { return atEnd_; }

  // False at the end of the input.
  bool readMore(Waiter& waiter);

  void skipTo(const char* at) noexcept { start_ = static_cast<std::size_t>(at - bytes_.data()); }
  // The extent of what has been skipped since the last call.
  TextPosition takeSkipped() noexcept;
  // Moves the first `size` bytes into `storage`, pads them and returns them. Call `takeSkipped` first.
  std::string_view take(std::size_t size, Buffer& storage);

 private:
  void measureSkipped() noexcept;

  Input* input_ = nullptr;
  Buffer bytes_;
  std::size_t start_ = 0;
  std::size_t measured_ = 0;  // The bytes from here to `start_` were skipped, and are not in `skipped_` yet.
  TextPosition skipped_;
  bool atEnd_ = false;
};

}  // namespace scriptella
