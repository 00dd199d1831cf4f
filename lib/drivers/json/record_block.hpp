// A block of JSON records: reads a piece of input into rows, and says where each row or fault lies.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "driver/block.hpp"
#include "driver/file/file_connection.hpp"
#include "drivers/json/cutter.hpp"

namespace scriptella {

// How a connection reads.
struct JsonInput {
  FileConnection& connection;
  RunContext& run;
  std::optional<JsonFormat> format;  // By default it follows each file's name.
  JsonLimits limits;
  bool extended = false;
};

class RecordBlock : public Block {
 public:
  // What comes before a block in its file.
  struct Offset {
    TextPosition position;
    std::uint64_t records = 0;
  };

  explicit RecordBlock(const JsonInput& input) : input_(input) {}

  // Makes it hold the next piece of `file`, or returns why not.
  Cutter::Result fill(const std::shared_ptr<OpenFile>& file, Cutter& cutter, Waiter& waiter);
  // For when the rows depend on the records' numbers: decodes now, and moves `records` past this block.
  void decodeInOrder(std::uint64_t& records);
  // Takes `offset` as its own, and moves it past this block.
  void place(Offset& offset);

  void decode() override;
  void reportFault(std::size_t index) override;
  [[nodiscard]] std::size_t inputCapacity() const override { return storage_.capacity(); }
  [[nodiscard]] std::string positionOf(std::size_t row) const override;
  [[nodiscard]] const Value* sourceName() const override { return &file_->sourceName; }

  [[nodiscard]] const Piece& piece() const noexcept { return piece_; }
  [[nodiscard]] const OpenFile& file() const noexcept { return *file_; }
  [[nodiscard]] std::size_t recordCount() const noexcept { return records_.size(); }
  // Throws the error that ends the input in this block, if there is one, and sets nothing aside.
  void reportFatalFault();

 protected:
  // Adds a row for each record. By default the record is the row's one value.
  virtual void makeRows();
  [[nodiscard]] const Value& record(std::size_t index) const { return records_[index]; }
  // From 1, in the file. Only for `decodeInOrder`.
  [[nodiscard]] std::uint64_t numberOf(std::size_t index) const { return firstNumber_ + places_[index].ordinal + 1; }
  // Ends the block before that record, with an error.
  void failAt(std::size_t index, std::string cause);

 private:
  struct Place {
    const char* at;
    std::size_t ordinal;  // Among all of the block's records, unreadable ones included.
  };
  struct Fault {
    const char* at;
    std::string cause;
    std::optional<std::size_t> ordinal{};
    std::string_view rejectedLine{};  // If it is not empty, the record is set aside.
    TextPosition beyond{};            // From `at`.
  };

  void readLines();
  const char* readLine(const char* line);
  bool passFaultyLine(const char* line, const char* lineEnd, JsonFault fault);
  void readStream();
  void readElements();
  void readRoot();
  Value readRecord(const char*& at);
  void addRecord(const char* start, Value value);
  void addFault(Fault fault);
  void blameEncoding(JsonFault& fault) const;
  [[nodiscard]] const char* end() const noexcept { return piece_.text.data() + piece_.text.size(); }
  [[nodiscard]] TextPosition positionAt(const char* at) const;
  [[nodiscard]] std::string recordName(std::size_t ordinal) const;

  const JsonInput& input_;
  std::shared_ptr<OpenFile> file_;
  Buffer storage_;
  Piece piece_;
  JsonReader reader_;

  bool decoded_ = false;
  bool inRecord_ = false;
  const char* invalid_ = nullptr;  // The next byte that is not UTF-8, or the end.
  std::uint64_t firstNumber_ = 0;
  std::size_t ordinal_ = 0;
  std::vector<Value> records_;
  std::vector<Place> places_;
  std::vector<Fault> details_;  // Of `faults`.
  TextPosition extent_;
  Offset offset_;
};

}  // namespace scriptella
