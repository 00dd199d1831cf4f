// The records of one run of a query, over all of its files, as blocks.
#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "drivers/json/record_block.hpp"

namespace scriptella {

// The format of the file at `path`, unless the connection sets one.
JsonFormat formatOf(std::string_view path, std::optional<JsonFormat> chosen);

// How a single file of this connection is shared out among partitions.
FileInputs::Cut partitionCutOf(const JsonInput& input);

class RecordSource : public BlockSource {
 public:
  // Throws Error if a file's format does not go with the path or with `rejects`.
  RecordSource(const JsonInput& input, FileInputs files, const Selection& selection,
               std::shared_ptr<const Columns> columns);

  [[nodiscard]] Reading reading() const override { return files_.mayStall() ? Reading::MayStall : Reading::AnyThread; }
  [[nodiscard]] std::unique_ptr<Block> makeBlock() override;
  bool fill(Block& block, Waiter& waiter) override;
  void arrive(Block& block) override;

 protected:
  [[nodiscard]] const JsonInput& input() const noexcept { return input_; }
  // Call these before the first `fill`.
  void limitRecordsPerBlock(std::size_t most) noexcept { options_.mostRecords = most; }
  // Lets blocks from a root object's first array know their records' numbers.
  void numberArrayRecords() noexcept { numbersArrayRecords_ = true; }

 private:
  void open(std::size_t index, Selection::Type selection);

  const JsonInput& input_;
  const FileInputs files_;
  const std::shared_ptr<const Columns> columns_;
  CutterOptions options_;
  bool numbersArrayRecords_ = false;

  // For `fill`.
  std::size_t nextFile_ = 0;
  std::shared_ptr<OpenFile> file_;
  InputWindow window_;
  std::optional<Cutter> cutter_;
  std::uint64_t recordsDecoded_ = 0;

  // For `arrive`.
  std::size_t arrivingFile_ = 0;
  RecordBlock::Offset offset_;
};

}  // namespace scriptella
