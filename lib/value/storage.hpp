// The changeable items of a list or map, and the hash table of a large map. Private to lib/value.
#pragma once

#include <atomic>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "scriptella/value.hpp"

namespace scriptella::detail {

// A bit of `Container::jsonSize`: that text has white space between its tokens.
constexpr std::uint32_t kSpacedJson = std::uint32_t{1} << 31;

struct Storage {
  // As `Value::sourceJson`, for text that is compact once its white space is dropped.
  static std::string_view spacedJsonOf(const Value& container) noexcept;
  // The storage of `container`, made from its items on the first change.
  static Storage& of(const Value& container);
  // An empty container that is counted by reference.
  static Value create(Kind kind);
  // Frees a container whose last reference has gone, without recursion however deep it is.
  static void destroy(Storage* storage) noexcept;
  // `item`, fit to be kept in `container`.
  static Value adopt(const Value& container, const Value& item);
  static Value deepCopy(const Value& container);

  // Makes `container` show the items after a change. `onlyAppended` spares a map's table from being built anew.
  void publish(const Value& container, bool onlyAppended);

  std::vector<Value> items;
  std::vector<std::uint32_t> index;

  // Only for containers that are counted by reference.
  Container body{};
  std::atomic<std::size_t> references{1};
  std::atomic<bool> wasNested{false};  // If not, no other container leads here, and a change cannot close a loop.
  Storage* nextToDestroy = nullptr;
};

inline std::size_t indexSizeFor(std::size_t members) { return std::bit_ceil(members * 2); }

// Enters the members from `first` on in `index`, which has `indexSizeFor(map.size)` slots.
void indexMembers(const Container& map, std::uint32_t* index, std::size_t first);

}  // namespace scriptella::detail
