// Rows in blocks: how a built-in driver's query lets the engine read ahead and use every core.
//
// A block goes through `BlockSource::fill` (one at a time, in order), `Block::decode` (any thread, many at once) and
// `BlockSource::arrive` (in order, on the thread that executes the job). Then its rows run, and it is filled again.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "expr/scope.hpp"
#include "value/arena.hpp"
#include "value/waiter.hpp"

namespace scriptella {

// About how much input a block holds.
constexpr std::size_t kBlockBytes = std::size_t{256} << 10;

struct Row {
  const Value* values;
  std::uint32_t width;
};

class Block : public RowOrigin {
 public:
  Block() = default;
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;
  virtual ~Block() = default;

  // Makes `rows` and `faults` from what `fill` left, unless `fill` made them itself.
  virtual void decode() {}
  // Called on the thread that executes the job, when the rows before that fault have run. It throws Error for input
  // that ends the query, or sets the record aside and returns.
  virtual void reportFault(std::size_t /*index*/) {}
  // Memory held beyond the members below.
  [[nodiscard]] virtual std::size_t inputCapacity() const { return 0; }

  // The engine resets all of these, `columns` aside, before each `fill`.
  std::shared_ptr<const Columns> columns;
  std::vector<Row> rows;
  std::vector<std::uint32_t> faults;  // For each unreadable record, how many of `rows` come before it.
  Arena arena;
  double inputFraction = -1;  // How much of the query's input has been read by the end of this block, if known.
  bool inputPaused = false;   // No more input is at hand, so the engine does not wait for any before applying this.
};

class BlockSource {
 public:
  enum class Reading {
    AnyThread,  // A file.
    MayStall,   // A pipe: any thread, but better not the one that has rows to apply.
    JobThread,  // A database connection.
  };

  virtual ~BlockSource() = default;

  [[nodiscard]] virtual Reading reading() const = 0;
  [[nodiscard]] virtual std::unique_ptr<Block> makeBlock() = 0;
  // Gives `block`, which `makeBlock` made, the next input. False if there is none. What it throws ends the query after
  // the rows of the earlier blocks; this block's are dropped. It must wait only through `waiter`.
  virtual bool fill(Block& block, Waiter& waiter) = 0;
  // The place to count lines and records across blocks. It may run while another thread is in `fill`.
  virtual void arrive(Block& /*block*/) {}
};

}  // namespace scriptella
