// The changeable items of a list or map, and the hash table of a large map. Not for drivers.
#pragma once

#include <atomic>
#include <bit>
#include <cstdint>
#include <mutex>
#include <span>
#include <vector>

#include "scriptella/value.hpp"

namespace scriptella::detail {

// A bit of `Container::jsonSize`: that text has white space between its tokens.
constexpr std::uint32_t kSpacedJson = std::uint32_t{1} << 31;

struct Storage {
  ~Storage();

  // A borrowed list or map, and back.
  static Value containerAt(Kind kind, const Container& body) noexcept {
    return {kind, Form::Plain, 0, reinterpret_cast<std::uintptr_t>(&body)};
  }
  static const Container& bodyOf(const Value& container) noexcept { return container.container(); }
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
  // An owner of a list or map in an arena is a copy. After this call it is the same container, so that a change shows
  // through both. Only the thread that may change `value` calls it. Other values are left alone.
  static void share(const Value& value);

  // Makes `container` show the items after a change. `onlyAppended` spares a map's table from being built anew.
  void publish(const Value& container, bool onlyAppended);

  // The same, where `index` is right already.
  void show(const Value& container);
  // Takes out `count` items.
  void erase(std::size_t first, std::size_t count) noexcept;

  std::vector<Value> items;
  std::vector<std::uint32_t> index;

  // Only for containers that are counted by reference.
  Container body{};
  std::atomic<std::size_t> references{1};
  std::atomic<bool> wasNested{false};  // If not, no other container leads here, and a change cannot close a loop.
  Storage* nextToDestroy = nullptr;

  // After `share`: the body in the arena, which shows the items too until any thread resets that arena.
  bool wasShared = false;
  std::mutex twinMutex;
  Container* twin = nullptr;
  // Only for the storage by which that arena owns such a container, as its one item.
  bool holdsShared = false;
};

inline std::size_t indexSizeFor(std::size_t members) { return std::bit_ceil(members * 2); }

// Enters the members from `first` on in `index`, which has `indexSizeFor(map.size)` slots.
void indexMembers(const Container& map, std::uint32_t* index, std::size_t first);

}  // namespace scriptella::detail
