#include "value/buffer.hpp"

#include <algorithm>
#include <new>

namespace scriptella {

void Buffer::grow(std::size_t bytes) {
  constexpr std::size_t kSmallest = 64;
  const std::size_t used = size();
  const std::size_t wanted = std::max({used + bytes + 1, capacity() + capacity() / 2, kSmallest});
  auto* const moved = static_cast<char*>(std::realloc(begin_, wanted));
  if (moved == nullptr) throw std::bad_alloc();
  begin_ = moved;
  end_ = moved + used;
  limit_ = moved + wanted;
}

}  // namespace scriptella
