// The memory behind a block's borrowed values. Everything in it goes at once, at `reset`. One thread uses it at a time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <span>
#include <string_view>
#include <vector>

#include "scriptella/value.hpp"

namespace scriptella {

// A map with more members than this has a hash table.
constexpr std::size_t kLargestScannedMap = 16;

class Arena {
 public:
  Arena();
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena();

  // Uninitialised room, aligned to 8. No destructor runs on it, so Values placed there must be borrowed.
  template <typename T>
  T* allocate(std::size_t count) {
    const std::size_t bytes = (count * sizeof(T) + 7) & ~std::size_t{7};
    if (static_cast<std::size_t>(limit_ - next_) < bytes) addChunk(bytes);
    return reinterpret_cast<T*>(std::exchange(next_, next_ + bytes));
  }

  std::string_view copy(std::string_view bytes) {
    if (bytes.empty()) return "";
    return {static_cast<char*>(std::memcpy(allocate<char>(bytes.size()), bytes.data(), bytes.size())), bytes.size()};
  }

  // A borrowed value that lasts until `reset`, if `value` is an owner. Otherwise `value` itself.
  Value keep(Value value) { return value.isOwner() ? kept_.emplace_back(std::move(value)).borrowed() : value; }

  // Containers of copies of borrowed values. `json`, if given, is exactly what the JSON writer would write for them.
  Value list(std::span<const Value> elements, std::string_view json = {}) {
    return container(Kind::List, elements, elements.size(), json);
  }
  // Keys and values alternate. If a key occurs twice, `repeatedKey` finds it.
  Value map(std::span<const Value> keysAndValues, std::string_view json = {}) {
    Value result = container(Kind::Map, keysAndValues, keysAndValues.size() / 2, json);
    if (result.size() > kLargestScannedMap) addIndex(result.container());
    return result;
  }

  // The same, with just the keys of `model`, an unchanged map whose arena lasts as long. It shares the hash table.
  Value mapLike(const Value& model, std::span<const Value> keysAndValues, std::string_view json = {}) {
    Value result = container(Kind::Map, keysAndValues, model.size(), json);
    result.container().index = model.container().index;
    return result;
  }

  // Keeps the memory for the next use, unless there is unusually much.
  void reset();
  [[nodiscard]] std::size_t capacity() const noexcept { return capacity_; }

 private:
  friend class Value;
  friend struct detail::Storage;

  struct Chunk {
    std::unique_ptr<char[]> bytes;
    std::size_t size;
  };

  Value container(Kind kind, std::span<const Value> items, std::size_t size, std::string_view json) {
    char* const memory = allocate<char>(sizeof(detail::Container) + items.size_bytes());
    auto* const copies = reinterpret_cast<Value*>(memory + sizeof(detail::Container));
    for (std::size_t i = 0; i < items.size(); ++i) new (copies + i) Value(items[i].head_, items[i].body_);
    auto* const body = new (memory) detail::Container{
        copies, static_cast<std::uint32_t>(size), static_cast<std::uint32_t>(json.size()), json.data(), nullptr, this,
        nullptr};
    return {kind, Form::Plain, 0, reinterpret_cast<std::uintptr_t>(body)};
  }
  void addChunk(std::size_t bytes);
  void addIndex(detail::Container& map);

  char* next_ = nullptr;
  char* limit_ = nullptr;
  std::vector<Chunk> chunks_;
  std::size_t chunksInUse_ = 0;
  std::size_t capacity_ = 0;
  std::vector<Value> kept_;
  std::vector<std::unique_ptr<detail::Storage>> changed_;  // The items of containers that a job has changed.
};

// The first text key of `map` that an earlier member has too, or null.
const Value* repeatedKey(const Value& map);

}  // namespace scriptella
