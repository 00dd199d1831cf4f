// The rows of a query over a list that is in memory.
#pragma once

#include <algorithm>
#include <span>

#include "driver/query.hpp"

namespace scriptella {

// A list's elements, a map itself, or nothing for null. Throws Error for any other value.
std::span<const Value> rowsOfList(const Value& value, const ListQuery& query);

// `visit` may change the list: it gets a copy of each element, and what it appends is not visited.
template <typename Visit>
void forEachRowOfList(const Value& value, const ListQuery& query, const Visit& visit) {
  const std::size_t count = rowsOfList(value, query).size();
  if (value.isMap()) return visit(value);
  for (std::size_t i = 0; i < count && i < value.size(); ++i) visit(Value(value.elements()[i]));
}

// A long list in blocks. It must not change meanwhile.
class ListSource final : public BlockSource {
 public:
  ListSource(std::span<const Value> elements, std::shared_ptr<const Columns> columns)
      : remaining_(elements), columns_(std::move(columns)) {}

  [[nodiscard]] Reading reading() const override { return Reading::AnyThread; }
  [[nodiscard]] std::unique_ptr<Block> makeBlock() override { return std::make_unique<Block>(); }
  bool fill(Block& block, Waiter& waiter) override;

 private:
  std::span<const Value> remaining_;
  const std::shared_ptr<const Columns> columns_;
};

}  // namespace scriptella
