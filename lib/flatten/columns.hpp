// The columns of a flattened input: the union of its records' field names, in order (docs/flatten.md).
// Once it is sorted, any number of threads may read it.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "scriptella/errors.hpp"

namespace scriptella {

struct FlattenRules {
  std::string separator = ".";
  std::uint64_t maxFields = 100'000;
  // As in a <Transformation>: indexes sort as text, booleans are `True` and `False`, and the records of a root object's
  // array have its name and their position in front of their names.
  bool noFrills = false;
  // Values keep their types, and a null or missing field is null. Otherwise all are strings.
  bool keepsTypes = false;
};

// Alphabetical order: by code point once `A`-`Z` are lowered, and then by descending code point.
std::strong_ordering compareNames(std::string_view a, std::string_view b) noexcept;

Error tooManyFields(const FlattenRules& rules);

class FlatColumns {
 public:
  explicit FlatColumns(FlattenRules rules) : rules_(std::move(rules)) {}

  // Throws Error for one more than `maxFields`.
  void add(std::string_view name);
  // Call it after the last `add`, and before the rest.
  void sort();

  [[nodiscard]] const std::vector<std::string>& names() const noexcept { return names_; }
  // Throws Error if it is no column, which means that the input has changed since it was surveyed.
  [[nodiscard]] std::uint32_t slotOf(std::string_view name) const;

 private:
  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  const FlattenRules rules_;
  std::unordered_map<std::string, std::uint32_t, Hash, std::equal_to<>> slots_;
  std::vector<std::string> names_;
};

}  // namespace scriptella
