// BSON to Values that remember their BSON types. One thread uses a reader at a time.
#pragma once

#include <bson/bson.h>

#include <string_view>
#include <vector>

#include "scriptella/value.hpp"
#include "value/arena.hpp"

namespace scriptella::mongodb {

// Removes the first of some well-formed documents that lie end to end, and returns it.
std::string_view takeDocument(std::string_view& documents) noexcept;

class BsonReader {
 public:
  explicit BsonReader(Arena& arena) : arena_(arena) {}

  // A map that borrows from `bytes` and the arena. Throws Error for damaged BSON and for text that is not UTF-8.
  Value document(std::string_view bytes);

 private:
  Value container(const std::uint8_t* bytes, std::size_t size, Kind kind, int depth);
  Value value(const bson_iter_t& field, int depth);
  Value rareValue(const bson_iter_t& field, int depth);
  Value decimal(const bson_iter_t& field);
  Value map(std::initializer_list<Value> keysAndValues) { return arena_.map(keysAndValues); }

  Arena& arena_;
  std::vector<Value> items_;  // Of the containers that are open.
};

}  // namespace scriptella::mongodb
