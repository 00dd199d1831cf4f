#include "drivers/mongodb/written.hpp"

#include <algorithm>
#include <utility>

#include "value/ascii.hpp"
#include "value/errors.hpp"
#include "value/text.hpp"

namespace scriptella::mongodb {

void Written::failOnData(std::string_view expected) const {
  throw Error("the 'data' of " + std::string(heading.name) + " must be " + std::string(expected));
}

const Value& Written::data() const {
  if (const Value* const value = keys.find("data")) return *value;
  throw Error(std::string(heading.name) + " needs the key 'data'");
}

const Value& Written::document(const Value& value, std::string_view expected) const {
  if (!value.isMap() && !isBinding(value)) failOnData(expected);
  return value;
}

void checkKeys(const Value& map, std::span<const std::string_view> known, const std::string& owner) {
  for (std::size_t i = 0; i < map.size(); ++i) {
    const std::string_view key = map.keyAt(i).chars();
    if (std::ranges::count(known, key) == 0)
      throw Error(owner + " has no key " + inQuotes(key) + didYouMean(key, known));
  }
}

std::string describe(const Value& value) {
  if (value.kind() == Kind::Integer) return std::to_string(value.asInteger());
  return value.isText() ? inQuotes(value.chars()) : std::string(kindName(value.kind()));
}

BsonType requireDocument(BsonType type, std::string_view key) {
  if (type == BsonType::Document) return type;
  throw Error(inQuotes(key) + " needs a document here, not another kind of value");
}

bool asFlag(const Value& value, std::string_view name) {
  if (value.kind() == Kind::Boolean) return value.asBoolean();
  throw Error(inQuotes(name) + " must be true or false, not " + describe(value));
}

std::int64_t asCount(const Value& value, std::string_view name) {
  if (value.kind() == Kind::Integer && value.asInteger() >= 0) return value.asInteger();
  const std::optional<std::uint64_t> count = value.isText() ? parseCount(value.chars()) : std::nullopt;
  if (count && std::in_range<std::int64_t>(*count)) return static_cast<std::int64_t>(*count);
  throw Error(inQuotes(name) + " must be a whole number, 0 or more, not " + describe(value));
}

}  // namespace scriptella::mongodb
