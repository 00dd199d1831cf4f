// Queries of built-in drivers.
#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "driver/block.hpp"
#include "driver/script.hpp"
#include "expr/expression.hpp"

namespace scriptella {

// Runs a query's nested elements. A query may mix both ways of handing it rows; `rownum` keeps counting.
// Let whatever it throws pass unchanged.
class RowConsumer {
 public:
  // One row, whose nested elements have run on return. The cheapest way for a few rows.
  virtual void row(const Columns& columns, std::span<const Value> values) = 0;
  // Every row of `source`, read ahead and batched. They have all run on return.
  virtual void blocks(BlockSource& source) = 0;
  // Whether a nested element or handler may use a connection with this CompiledConnection::store.
  [[nodiscard]] virtual bool mayUse(std::string_view store) const = 0;

 protected:
  ~RowConsumer() = default;
};

// A query over a list that is already in memory. The engine walks it, on any thread.
struct ListQuery {
  Expression list;                         // A list gives a row for each element, a map one row, and null none.
  std::shared_ptr<const Columns> columns;  // Of one value: the element.
};

class PreparedQuery {
 public:
  virtual ~PreparedQuery() = default;

  // Other elements, of this connection too, run inside `rows`; this one does not run again until it has returned.
  virtual void run(const Scope& scope, RowConsumer& rows, Tally& tally) = 0;
  // If there is one, it is used in place of `run`.
  [[nodiscard]] virtual const ListQuery* listQuery() const { return nullptr; }
};

}  // namespace scriptella
