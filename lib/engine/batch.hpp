// A block of rows with everything that the nested elements are to do for them, in order.
#pragma once

#include <exception>
#include <memory>
#include <vector>

#include "driver/block.hpp"
#include "driver/script.hpp"
#include "scriptella/errors.hpp"

namespace scriptella {

struct Node;

struct Step : Effect {
  enum class Kind : std::uint8_t {
    Statement,        // Apply the effect.
    Plain,            // Run the element on the plain path.
    FailedCondition,  // The element's `if` failed with errors[detail].
    Failed,           // Rendering the element's next statement, or evaluating its list, failed with errors[detail].
    Fault,            // The block's unreadable record number `detail`.
    ListRow,          // A query over a list starts a row,
    ListEnd,          // or has ended.
  };

  Node* node = nullptr;
  const Scope* scope = nullptr;   // Null for that of the block's row.
  std::uint32_t rowsStarted = 0;  // Of the block, so this step belongs to the last of them.
  std::uint32_t detail = 0;
  Kind kind = Kind::Statement;
  bool endsScript = true;
};

struct Batch {
  [[nodiscard]] bool isRenderedToEnd() const noexcept {
    return renderedRows == block->rows.size() && renderedFaults == block->faults.size();
  }
  [[nodiscard]] std::size_t renderedBytes() const noexcept {
    return payload.bytes.size() + payload.values.size() * sizeof(Value) + steps.size() * sizeof(Step);
  }
  [[nodiscard]] std::size_t heldBytes() const noexcept {
    return block->inputCapacity() + block->arena.capacity() + block->rows.capacity() * sizeof(Row) +
           payload.bytes.capacity() + payload.values.capacity() * sizeof(Value) + steps.capacity() * sizeof(Step) +
           scopes.capacity();
  }
  void clearSteps() {
    steps.clear();
    errors.clear();
    payload.bytes.clear();
    payload.values.clear();
    scopes.reset();
  }

  std::unique_ptr<Block> block;
  std::uint64_t rowsBefore = 0;  // In the source's earlier blocks.

  // Rows that render to very much are rendered and applied a slice at a time.
  std::size_t renderedRows = 0, renderedFaults = 0;
  std::vector<Step> steps;
  std::vector<Error> errors;
  Payload payload;
  Arena scopes;
};

}  // namespace scriptella
