// Writes CSV fields so that CsvParser reads them back. Any number of threads may use a writer at once.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "io/csv/dialect.hpp"
#include "scriptella/value.hpp"
#include "value/buffer.hpp"

namespace scriptella {

enum class CsvQuoting : std::uint8_t {
  All,
  WhenNeeded,  // For the dialect's characters, line breaks, and what a reader would drop from either end.
  Minimal,     // For the dialect's characters and line breaks only.
};

class CsvWriter {
 public:
  // Where a field stands in its record.
  enum class Place : std::uint8_t { Inner, Last, Only };
  static constexpr Place placeOf(std::size_t index, std::size_t count) {
    return count == 1 ? Place::Only : index + 1 == count ? Place::Last : Place::Inner;
  }

  CsvWriter(CsvDialect dialect, CsvQuoting quoting);

  void appendSeparator(Buffer& out) const {
    for (const char byte : dialect_.separator) out.append(byte);
  }
  // Makes a field of the text that `out` holds from `start` on. An empty field that stands alone becomes `""`.
  // Throws an Error that names `quote` for text that cannot be written without quotes.
  void finishField(Buffer& out, std::size_t start, Place place) const;
  void appendField(Buffer& out, std::string_view text, Place place) const {
    const std::size_t start = out.size();
    out.append(text);
    finishField(out, start, place);
  }
  // A record of strings, without its line end.
  void appendRecord(Buffer& out, std::span<const Value> fields) const;

 private:
  // What a byte may be the start of.
  enum Role : std::uint8_t { kStructure = 1, kEscaped = 2 };

  [[nodiscard]] unsigned rolesIn(std::string_view text) const;
  [[nodiscard]] bool holdsStructure(std::string_view text) const;
  [[nodiscard]] bool needsQuotes(std::string_view text, unsigned roles, Place place) const;
  void checkUnquoted(std::string_view text, unsigned roles, Place place) const;
  [[nodiscard]] bool isEscapedAt(std::string_view rest) const;
  void escape(Buffer& out, std::size_t start) const;

  const CsvDialect dialect_;
  const CsvQuoting quoting_;
  std::array<std::uint8_t, 256> roles_{};
};

}  // namespace scriptella
