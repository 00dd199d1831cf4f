#include "engine/query_rows.hpp"

#include <algorithm>

#include "engine/applier.hpp"
#include "engine/list_rows.hpp"

namespace scriptella {
namespace {

constexpr std::size_t kShortestBatchedList = 64;

}  // namespace

void QueryRows::row(const Columns& columns, std::span<const Value> values) {
  const auto rownum = static_cast<std::int64_t>(++query_.rows - rowsBefore_);
  const Scope scope = outer_.nested(columns, values.data(), values.size(), Value::integer(rownum));
  if (query_.children.empty()) runner_.monitor().checkpoint();
  for (const auto& child : query_.children) runner_.run(*child, scope);
}

void QueryRows::blocks(BlockSource& source) {
  Applier(runner_, query_, outer_, query_.rows - rowsBefore_, source).run();
}

bool QueryRows::mayUse(std::string_view store) const {
  const Driver& driver = query_.body.link().driver();
  return std::ranges::any_of(query_.inside.links, [&](const Link* link) { return link->mayUse(store, driver); });
}

void QueryRows::walk(const ListQuery& list) {
  const Value value = list.list.bind(outer_);
  const std::span<const Value> elements = rowsOfList(value, list);
  if (elements.size() >= kShortestBatchedList && !query_.inside.dependsOnOrder && !query_.inside.isOpaque) {
    ListSource source(elements, list.columns);
    return blocks(source);
  }
  forEachRowOfList(value, list, [&](const Value& element) { row(*list.columns, {&element, 1}); });
}

}  // namespace scriptella
