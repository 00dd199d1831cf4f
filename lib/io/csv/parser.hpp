// Splits CSV text into records and fields. It keeps no state between records, so any number of threads may use it.
//
// A field is quoted if its first character after any blanks is the quote; anywhere else a quote is data.
// The text need not be valid UTF-8, and is not checked.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "io/csv/dialect.hpp"
#include "scriptella/value.hpp"
#include "value/arena.hpp"

namespace scriptella {

// The separator that Excel's first line `sep=;` gives, if `line` is one.
std::optional<std::string_view> separatorOfSepLine(std::string_view line);

struct ParsedRecord {
  enum class Status : std::uint8_t {
    Record,
    BlankLine,
    Incomplete,      // More input is needed to tell.
    OpenQuote,       // It takes up the rest of the input.
    TextAfterQuote,  // It is taken to end at the next line end.
  };

  Status status = Status::Record;
  bool spansLines = false;
  const char* end = nullptr;       // Before its line end.
  const char* next = nullptr;      // After it.
  const char* openedAt = nullptr;  // The quoted field that is at fault, or still open.
};

class CsvParser {
 public:
  // `trim` removes the characters up to U+0020 around unquoted fields.
  CsvParser(CsvDialect dialect, bool trim);

  // Reads the record at the start of `text`. Only for Status::Record does it add to `fields`; they borrow from `text`
  // or from `arena`.
  ParsedRecord parse(std::string_view text, bool endsInput, std::vector<Value>& fields, Arena& arena) const;

  [[nodiscard]] const CsvDialect& dialect() const noexcept { return dialect_; }

 private:
  class Cursor;

  CsvDialect dialect_;
  bool trim_;
};

}  // namespace scriptella
