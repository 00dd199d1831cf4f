// A <LookupMap>: the records of a source by key, in memory. It keeps only the fields that formulas ask for.
// Once it is filled, any number of threads may read it.
#pragma once

#include <string>
#include <string_view>
#include <unordered_map>

#include "commands/transformation/source_fields.hpp"
#include "value/arena.hpp"

namespace scriptella::transformation {

class LookupMap {
 public:
  LookupMap(std::string name, std::string_view keyField, bool failsOnMiss);

  [[nodiscard]] const std::string& name() const noexcept { return name_; }
  [[nodiscard]] SourceFields& fields() noexcept { return fields_; }
  // Before it is filled: has it keep that field, and gives the number by which `valueOf` knows it.
  std::size_t keep(std::string_view field, const std::string& user);

  // `row` has a string for each column of the source. It replaces an earlier record with the same key.
  void add(const Value* row);

  [[nodiscard]] bool has(std::string_view key) const { return records_.contains(key); }
  // Borrows from the map. A miss is empty, or an Error that names the key and the map.
  [[nodiscard]] Value valueOf(std::string_view key, std::size_t field) const;

 private:
  const std::string name_;
  const bool failsOnMiss_;
  SourceFields fields_;  // The first is the key.
  Arena arena_;
  std::unordered_map<std::string_view, const std::string_view*> records_;
};

}  // namespace scriptella::transformation
