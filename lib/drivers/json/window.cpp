#include "drivers/json/window.hpp"

#include "driver/block.hpp"
#include "value/json/tokens.hpp"

namespace scriptella {

void InputWindow::open(Input& input) {
  input_ = &input;
  bytes_.clear();
  padJson(bytes_);
  start_ = measured_ = 0;
  skipped_ = {};
  atEnd_ = false;
}

void InputWindow::measureSkipped() noexcept {
  skipped_ = skipped_.then(TextPosition::after({bytes_.data() + measured_, begin()}));
  measured_ = start_;
}

bool InputWindow::readMore(Waiter& waiter) {
  if (atEnd_) return false;
  waiter.checkpoint();
  if (start_ > 0) {
    measureSkipped();
    const std::size_t kept = text().size();
    std::memmove(bytes_.data(), begin(), kept);
    bytes_.truncate(kept);
    start_ = measured_ = 0;
  }
  bytes_.room(kBlockBytes + kJsonPadding);
  atEnd_ = input_->read(bytes_, kBlockBytes, waiter) == 0;
  padJson(bytes_);
  return !atEnd_;
}

TextPosition InputWindow::takeSkipped() noexcept {
  measureSkipped();
  return std::exchange(skipped_, {});
}

std::string_view InputWindow::take(std::size_t size, Buffer& storage) {
  if (storage.capacity() > 8 * kBlockBytes) storage = Buffer();  // Left by an unusually large record.
  storage.clear();
  // Copy whichever is shorter: the part that is taken, or the rest.
  std::size_t offset = 0;
  if (size < text().size() / 2 || size < kBlockBytes / 2) {
    storage.append(text().substr(0, size));
    start_ += size;
  } else {
    storage.append(text().substr(size));
    storage.swap(bytes_);
    offset = std::exchange(start_, 0);
    storage.truncate(offset + size);
    padJson(bytes_);
  }
  measured_ = start_;
  padJson(storage);
  return storage.view().substr(offset);
}

}  // namespace scriptella
