#include "flatten/columns.hpp"

#include <algorithm>

#include "value/ascii.hpp"
#include "value/errors.hpp"

namespace scriptella {
namespace {

std::strong_ordering compareLowered(std::string_view a, std::string_view b) noexcept {
  return std::lexicographical_compare_three_way(a.begin(), a.end(), b.begin(), b.end(), [](char x, char y) {
    return static_cast<unsigned char>(lowerAscii(x)) <=> static_cast<unsigned char>(lowerAscii(y));
  });
}

// `name` with zeros in front of each all-digit part, so that indexes sort by number.
std::string withPaddedIndexes(std::string_view name, std::string_view separator) {
  constexpr std::size_t kDigits = 20;
  std::string padded;
  for (;;) {
    const std::string_view part = name.substr(0, name.find(separator));
    if (!part.empty() && part.size() < kDigits && std::all_of(part.begin(), part.end(), isDigit)) {
      padded.append(kDigits - part.size(), '0');
    }
    padded.append(part);
    if (part.size() == name.size()) return padded;
    padded.append(separator);
    name.remove_prefix(part.size() + separator.size());
  }
}

}  // namespace

std::strong_ordering compareNames(std::string_view a, std::string_view b) noexcept {
  const std::strong_ordering order = compareLowered(a, b);
  return std::is_eq(order) ? b <=> a : order;
}

Error tooManyFields(const FlattenRules& rules) {
  return Error("there are more columns than max_fields (" + std::to_string(rules.maxFields) + ")");
}

void FlatColumns::add(std::string_view name) {
  if (slots_.contains(name)) return;
  if (slots_.size() >= rules_.maxFields) throw tooManyFields(rules_);
  slots_.emplace(name, 0);
}

void FlatColumns::sort() {
  struct Entry {
    std::string sortKey;
    const std::string* name;
    std::uint32_t* slot;
  };
  std::vector<Entry> entries;
  entries.reserve(slots_.size());
  for (auto& [name, slot] : slots_) {
    entries.push_back({lowerAscii(rules_.noFrills ? name : withPaddedIndexes(name, rules_.separator)), &name, &slot});
  }
  std::sort(entries.begin(), entries.end(), [](const Entry& a, const Entry& b) {
    const int order = a.sortKey.compare(b.sortKey);
    return order != 0 ? order < 0 : *a.name > *b.name;
  });
  for (const Entry& entry : entries) {
    *entry.slot = static_cast<std::uint32_t>(names_.size());
    names_.push_back(*entry.name);
  }
}

std::uint32_t FlatColumns::slotOf(std::string_view name) const {
  const auto found = slots_.find(name);
  if (found == slots_.end())
    throw Error("the input changed while it was read: the field " + inQuotes(name) + " is new");
  return found->second;
}

}  // namespace scriptella
