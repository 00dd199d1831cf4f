// A growing run of bytes. Unlike std::string it never zeroes, and lets a writer reserve room and fill it in place.
#pragma once

#include <cstddef>
#include <cstdlib>
#include <cstring>
#include <string>
#include <string_view>
#include <utility>

namespace scriptella {

class Buffer {
 public:
  Buffer() = default;
  Buffer(Buffer&& other) noexcept { swap(other); }
  Buffer& operator=(Buffer&& other) noexcept {
    swap(other);
    return *this;
  }
  ~Buffer() { std::free(begin_); }

  [[nodiscard]] char* data() noexcept { return begin_; }
  [[nodiscard]] const char* data() const noexcept { return begin_; }
  [[nodiscard]] std::size_t size() const noexcept { return static_cast<std::size_t>(end_ - begin_); }
  [[nodiscard]] std::size_t capacity() const noexcept { return static_cast<std::size_t>(limit_ - begin_); }
  [[nodiscard]] bool empty() const noexcept { return end_ == begin_; }
  [[nodiscard]] std::string_view view() const noexcept { return {begin_, size()}; }
  [[nodiscard]] std::string str() const { return std::string(view()); }

  // Where to write up to `bytes` more. Then call `extendTo` with the end of what was written.
  char* room(std::size_t bytes) {
    if (static_cast<std::size_t>(limit_ - end_) <= bytes) grow(bytes);
    return end_;
  }
  void extendTo(char* end) noexcept { end_ = end; }

  // `bytes` must not lie in this buffer.
  void append(std::string_view bytes) {
    if (bytes.empty()) return;
    std::memcpy(room(bytes.size()), bytes.data(), bytes.size());
    end_ += bytes.size();
  }
  void append(char byte) {
    *room(1) = byte;
    ++end_;
  }
  void truncate(std::size_t newSize) noexcept { end_ = begin_ + newSize; }
  void clear() noexcept { end_ = begin_; }

  void swap(Buffer& other) noexcept {
    std::swap(begin_, other.begin_);
    std::swap(end_, other.end_);
    std::swap(limit_, other.limit_);
  }

 private:
  void grow(std::size_t bytes);

  char* begin_ = nullptr;
  char* end_ = nullptr;
  char* limit_ = nullptr;
};

}  // namespace scriptella
