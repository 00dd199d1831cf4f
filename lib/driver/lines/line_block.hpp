// A block of a text or CSV query: its input, the line of each row, and its unreadable records.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "driver/lines/line_connection.hpp"

namespace scriptella {

class LineBlock : public Block {
 public:
  void reportFault(std::size_t index) override;
  [[nodiscard]] std::string positionOf(std::size_t row) const override;
  [[nodiscard]] const Value* sourceName() const override { return &file->sourceName; }

  // The source sets these.
  std::shared_ptr<OpenFile> file;
  Buffer text;
  std::uint64_t firstRecord = 0;  // How many records the file has before this block's.

 protected:
  // A record of the block's text, and where it starts.
  struct Place {
    std::string_view text;
    std::uint64_t line;
  };

  // `zone` must outlive the block.
  LineBlock(LineConnection& connection, const TimeZone& zone) : connection_(connection), zone_(zone) {}

  // Call it first in `decode`, with the part of `text` that the records take up.
  void startDecoding(std::string_view records);
  // Whether the record with that number in this block belongs to the job's share of the file.
  [[nodiscard]] bool isInShare(std::size_t record) const { return file->records.has(firstRecord + record); }
  // If the record is not valid in the encoding, notes that as a fault and gives false.
  bool checkBytes(const Place& record) { return allValid_ || checkEachByte(record); }
  // `offset` is where in the record the fault lies. Only one that is `rejectable` may be set aside.
  void addFault(const Place& record, std::size_t offset, std::string cause, bool rejectable);
  void addRow(const Value* values, std::size_t width, std::uint64_t line) {
    rows.push_back({values, static_cast<std::uint32_t>(width)});
    rowLines_.push_back(line);
  }
  // The value of a field that is text or null. If it does not fit `format`, one that fails when it is used.
  Value parsed(const Value& field, const Format& format, std::string_view column, std::uint64_t line);

  [[nodiscard]] std::size_t ownCapacity() const {
    return text.capacity() + rowLines_.capacity() * sizeof(std::uint64_t);
  }

 private:
  struct Fault {
    Place record;
    std::uint64_t line;
    std::string cause;
    bool rejectable;
  };

  bool checkEachByte(const Place& record);

  LineConnection& connection_;
  const TimeZone& zone_;
  bool allValid_ = true;
  std::vector<std::uint64_t> rowLines_;
  std::vector<Fault> details_;
};

// Reads the files of one run of a query in turn.
class LineSource : public BlockSource {
 public:
  [[nodiscard]] Reading reading() const final { return inputs_.mayStall() ? Reading::MayStall : Reading::AnyThread; }
  bool fill(Block& block, Waiter& waiter) final;

 protected:
  explicit LineSource(FileInputs inputs) : inputs_(std::move(inputs)) {}

  virtual void startFile(Input& input) = 0;
  // Gives the block more of that file, and returns the count of its records. Nothing at the end of the file.
  virtual std::optional<std::size_t> fillFromFile(LineBlock& block, Waiter& waiter) = 0;

 private:
  FileInputs inputs_;
  std::size_t nextFile_ = 0;
  std::shared_ptr<OpenFile> file_;
  std::uint64_t records_ = 0;
};

}  // namespace scriptella
