#include "commands/transformation/source_fields.hpp"

#include <algorithm>
#include <unordered_map>

#include "expr/strings.hpp"
#include "value/ascii.hpp"
#include "value/errors.hpp"

namespace scriptella::transformation {

const SourceFields::Field& SourceFields::add(std::string_view name, std::string user) {
  return fields_.emplace_back(Field{std::string(name), std::move(user)});
}

void SourceFields::bind(const std::vector<std::string>& columns, bool ignoreCase) {
  std::unordered_map<std::string_view, std::size_t> slots;
  for (std::size_t slot = 0; slot < columns.size(); ++slot) slots[columns[slot]] = slot;
  for (Field& field : fields_) {
    if (const auto exact = slots.find(field.name); exact != slots.end()) {
      field.slot = exact->second;
      continue;
    }
    const auto alike = std::find_if(columns.rbegin(), columns.rend(), [&](const std::string& column) {
      return ignoreCase && expr::compareIgnoringCase(column, field.name) == 0;
    });
    if (alike == columns.rend()) {
      const std::vector<std::string_view> known(columns.begin(), columns.end());
      throw Error(field.user + ": the source has no column " + inQuotes(field.name) + didYouMean(field.name, known));
    }
    field.slot = static_cast<std::size_t>(columns.rend() - alike) - 1;
  }
}

}  // namespace scriptella::transformation
