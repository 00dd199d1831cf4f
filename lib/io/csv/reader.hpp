// Reads a CSV file in pieces: skipped lines, Excel's `sep=` line, the header, and then records with their faults.
// One thread uses a reader at a time.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/csv/parser.hpp"
#include "io/encoding.hpp"
#include "io/record_window.hpp"

namespace scriptella {

struct CsvReadOptions {
  CsvDialect dialect;
  bool separatorIsSet = false;  // Otherwise `sep=` may change it, and a file that seems to use another is an error.
  std::string separatorProperty = "separator";  // For messages.
  bool trim = true;
  bool headers = true;
  std::uint64_t skipLines = 0;
  std::uint64_t mostRecordBytes = kDefaultMostRecordBytes;
  Encoding encoding;  // For messages.
};

struct CsvHeader {
  // Trimmed, up to the last that is not empty. Without a header, "1", "2" and so on for the first record's fields.
  std::vector<std::string> names;
  bool isNumbered = false;
  std::size_t fieldCount = 0;  // Of the header's line, empty ones included.
  // The fields of the record after the header, which is the true header if a title stands above it.
  std::vector<std::string> nextRecord;
  std::uint64_t nextLine = 0;
};

struct CsvRecord {
  enum class Fault : std::uint8_t { None, OpenQuote, TextAfterQuote, TooWide };

  std::string_view text;  // Without its line end. Neither it nor its fields are known to be valid UTF-8.
  std::uint64_t line;
  std::uint32_t firstField;
  std::uint32_t fieldCount;
  std::uint32_t faultOffset;  // Where in `text` the field at fault starts.
  Fault fault;
};

// The records borrow from the text and the arena that they were read into.
struct CsvPiece {
  [[nodiscard]] std::span<Value> fieldsOf(const CsvRecord& record) {
    return std::span(fields).subspan(record.firstField, record.fieldCount);
  }

  std::vector<CsvRecord> records;
  std::vector<Value> fields;
};

// What is wrong with a record, and what may cure it. `width` is the header's.
std::string causeOf(const CsvRecord& record, std::size_t width);

class CsvReader {
 public:
  CsvReader(Input& input, const CsvReadOptions& options);

  // Replaces `piece`, which may be left without records. False at the end of the input.
  // Throws an Error with the file and line for a fault in the header, a wrong separator, and too long a record.
  bool read(Buffer& text, Arena& arena, CsvPiece& piece, Waiter& waiter);

  // Known before the first record is given.
  [[nodiscard]] bool hasHeader() const noexcept { return stage_ == Stage::Records; }
  [[nodiscard]] const CsvHeader& header() const noexcept { return header_; }
  [[nodiscard]] bool paused() const noexcept { return window_.paused(); }

 private:
  enum class Stage : std::uint8_t { SepLine, SkippedLines, Header, Records };

  // Each takes what it can from the start of `rest`.
  void takeSepLine(std::string_view& rest, bool endsInput);
  void takeSkippedLines(std::string_view& rest, bool endsInput);
  void takeHeader(std::string_view& rest, bool endsInput, Arena& arena, CsvPiece& piece);
  void takeRecords(std::string_view& rest, bool endsInput, Arena& arena, CsvPiece& piece);
  // Passes blank lines, and adds one record. False if `rest` holds no whole one.
  bool takeRecord(std::string_view& rest, bool endsInput, Arena& arena, CsvPiece& piece);

  void checkSeparator(const CsvRecord& first) const;
  void nameColumns(CsvPiece& piece);
  [[noreturn]] void fail(std::uint64_t line, const std::string& cause) const;

  Input& input_;
  const CsvReadOptions options_;
  RecordWindow window_;
  CsvParser parser_;
  Stage stage_ = Stage::SepLine;
  bool separatorIsKnown_;
  std::uint64_t line_ = 1;     // Where the text that has not been taken starts.
  bool insideQuotes_ = false;  // Whether that text ends inside a quoted field.
  CsvHeader header_;
};

// Reads no further than it must. There are no names if the input has no record. Throws as CsvReader::read does.
CsvHeader readCsvHeader(Input& input, const CsvReadOptions& options, Waiter& waiter);

}  // namespace scriptella
