#include "commands/transformation/lookup_map.hpp"

#include "value/errors.hpp"

namespace scriptella::transformation {

LookupMap::LookupMap(std::string name, std::string_view keyField, bool failsOnMiss)
    : name_(std::move(name)), failsOnMiss_(failsOnMiss) {
  fields_.add(keyField, "the keyField of the lookup map " + inQuotes(name_));
}

std::size_t LookupMap::keep(std::string_view field, const std::string& user) {
  fields_.add(field, user + ", in the lookup map " + inQuotes(name_));
  return fields_.all().size() - 1;
}

void LookupMap::add(const Value* row) {
  auto* const record = arena_.allocate<std::string_view>(fields_.all().size());
  std::string_view* next = record;
  for (const SourceFields::Field& field : fields_.all())
    new (next++) std::string_view(arena_.copy(row[field.slot].chars()));
  records_.insert_or_assign(record[0], record);
}

Value LookupMap::valueOf(std::string_view key, std::size_t field) const {
  if (const auto found = records_.find(key); found != records_.end()) return Value::textView(found->second[field]);
  if (!failsOnMiss_) return Value::textView("");
  throw Error("the lookup map " + inQuotes(name_) + " has no key " + inQuotes(key) +
              "; with noFailOnMiss=\"true\" a miss is an empty value");
}

}  // namespace scriptella::transformation
