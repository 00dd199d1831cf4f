// Per-thread working memory, so that evaluating allocates nothing but its result.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "scriptella/value.hpp"
#include "value/buffer.hpp"

namespace scriptella::expr {

// An empty buffer that has the memory of the last one that this thread gave up.
class Scratch : public Buffer {
 public:
  Scratch() noexcept { swap(spare()); }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    clear();
    if (capacity() <= kLargestSpare) swap(spare());
  }

  [[nodiscard]] Value toText() const { return Value::text(view()); }

 private:
  static constexpr std::size_t kLargestSpare = std::size_t{64} << 10;

  static Buffer& spare() noexcept {
    thread_local Buffer buffer;
    return buffer;
  }
};

// `Pattern(text)`, made once for as long as this thread keeps asking for few different ones.
// The reference is valid until the thread's next call.
template <typename Pattern>
const Pattern& cachedPattern(std::string_view text) {
  constexpr std::size_t kMostPatterns = 512;
  thread_local std::map<std::string, Pattern, std::less<>> cache;
  if (const auto found = cache.find(text); found != cache.end()) return found->second;
  if (cache.size() == kMostPatterns) cache.clear();
  return cache.emplace(text, Pattern(text)).first->second;
}

}  // namespace scriptella::expr
