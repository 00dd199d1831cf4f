#include "value/arena.hpp"

#include <algorithm>

#include "value/storage.hpp"

namespace scriptella {
namespace {

constexpr std::size_t kFirstChunk = std::size_t{4} << 10;
constexpr std::size_t kLargestChunk = std::size_t{64} << 10;
constexpr std::size_t kMostRetained = std::size_t{4} << 20;

}  // namespace

Arena::Arena() = default;
Arena::~Arena() = default;

void Arena::addChunk(std::size_t bytes) {
  if (chunksInUse_ == chunks_.size() || chunks_[chunksInUse_].size < bytes) {
    const std::size_t size = std::max(bytes, std::clamp(capacity_, kFirstChunk, kLargestChunk));
    chunks_.push_back({std::unique_ptr<char[]>(new char[size]), size});
    std::swap(chunks_.back(), chunks_[chunksInUse_]);
    capacity_ += size;
  }
  const Chunk& chunk = chunks_[chunksInUse_++];
  next_ = chunk.bytes.get();
  limit_ = next_ + chunk.size;
}

void Arena::addIndex(detail::Container& map) {
  const std::size_t slots = detail::indexSizeFor(map.size);
  auto* const index = allocate<std::uint32_t>(slots);
  std::fill_n(index, slots, 0);
  detail::indexMembers(map, index, 0);
  map.index = index;
}

void Arena::reset() {
  kept_.clear();
  changed_.clear();
  if (capacity_ > kMostRetained) {
    chunks_.clear();
    capacity_ = 0;
  }
  chunksInUse_ = 0;
  next_ = limit_ = nullptr;
}

const Value* repeatedKey(const Value& map) {
  // One bit for each cheap fingerprint spares most keys of a small map from being looked up.
  std::uint64_t seen = 0;
  for (std::size_t member = 0; member < map.size(); ++member) {
    const Value& key = map.keyAt(member);
    if (!key.isText()) continue;
    const std::string_view text = key.chars();
    const std::size_t print = text.empty() ? 0 : text.size() * 11 + static_cast<std::size_t>(text[0] * 5 + text.back());
    const std::uint64_t bit = std::uint64_t{1} << (print % 64);
    if ((seen & bit) != 0 && map.find(text) != &map.valueAt(member)) return &key;
    seen |= bit;
  }
  return nullptr;
}

}  // namespace scriptella
