#include "engine/list_rows.hpp"

#include "value/errors.hpp"
#include "value/text.hpp"

namespace scriptella {

std::span<const Value> rowsOfList(const Value& value, const ListQuery& query) {
  if (value.isList()) return value.elements();
  if (value.isMap()) return {&value, 1};
  if (value.isNull()) return {};
  throw Error("a query needs a list, a map or null, but " + inQuotes(query.list.text()) + " is of type " +
              std::string(kindName(value.kind())));
}

bool ListSource::fill(Block& block, Waiter& /*waiter*/) {
  constexpr std::size_t kRowsInBlock = 2048;
  const std::span<const Value> elements = remaining_.first(std::min(remaining_.size(), kRowsInBlock));
  remaining_ = remaining_.subspan(elements.size());
  block.columns = columns_;
  for (const Value& element : elements) block.rows.push_back({&element, 1});
  return !elements.empty();
}

}  // namespace scriptella
