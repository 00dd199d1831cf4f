// Takes the rows of one execution of a query, and runs its nested elements for them.
#pragma once

#include "engine/runner.hpp"

namespace scriptella {

class QueryRows final : public RowConsumer {
 public:
  QueryRows(Runner& runner, Node& query, const Scope& outer) : runner_(runner), query_(query), outer_(outer) {}

  void row(const Columns& columns, std::span<const Value> values) override;
  void blocks(BlockSource& source) override;
  [[nodiscard]] bool mayUse(std::string_view store) const override;

  void walk(const ListQuery& list);

 private:
  Runner& runner_;
  Node& query_;
  const Scope& outer_;
  const std::uint64_t rowsBefore_ = query_.rows;  // Of the query's earlier executions.
};

}  // namespace scriptella
