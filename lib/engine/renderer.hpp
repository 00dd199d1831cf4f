// Turns a block's rows into steps. It evaluates `if`, walks nested lists and renders statements, and has no effect
// that anything outside the job could see.
#pragma once

#include "engine/batch.hpp"
#include "engine/node.hpp"

namespace scriptella {

class Renderer {
 public:
  enum class Mode {
    Parallel,  // Any thread may render any block. An element that cannot be rendered becomes a plain step.
    Serial,    // Rows depend on each other, so the thread that executes the job renders them, in order.
    Plain,     // Every element is a plain step.
  };

  // `rowsBefore` are those that this execution of the query had before the first block.
  Renderer(const Node& query, const Scope& outer, std::uint64_t rowsBefore, Mode mode)
      : query_(query), outer_(outer), rowsBefore_(rowsBefore), mode_(mode) {}

  [[nodiscard]] Mode mode() const noexcept { return mode_; }
  // Replaces the batch's steps with those of its next rows.
  void renderSlice(Batch& batch) const;
  [[nodiscard]] Scope scopeOf(const Batch& batch, std::size_t row) const;

 private:
  class Slice;

  const Node& query_;
  const Scope& outer_;
  const std::uint64_t rowsBefore_;
  const Mode mode_;
};

}  // namespace scriptella
