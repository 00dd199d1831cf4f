// The variables of one CSV file's rows. Any number of threads may use them.
//
// A row holds, in this order: the file's columns; nulls for the columns that only other files of a pattern have; a
// second value for each column whose name and number have different formats; and the record's fields beyond the header.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "driver/format/formats.hpp"
#include "expr/scope.hpp"
#include "io/csv/reader.hpp"

namespace scriptella {

class CsvColumns final : public TableColumns {
 public:
  // A value that a format makes from a field.
  struct Reading {
    std::size_t field;
    std::size_t slot;
    const Format* format;
    std::string name;
  };

  // `allNames` are those of all the files that the query reads. `formats` must outlive the columns.
  CsvColumns(const CsvHeader& header, const std::vector<std::string>& allNames, const Formats& formats,
             std::string file);

  // Of names that differ only in case, the one that is spelled like `name` wins.
  [[nodiscard]] int slotOf(std::string_view name) const override;
  // Throws Error if the name stands in the record after the header, so that the header is likely a title, or is a
  // part of the header's only name, so that the separator is likely wrong.
  void onUndefined(std::string_view name) const override;

  [[nodiscard]] std::size_t width() const noexcept { return width_; }
  // Where the fields beyond the width start.
  [[nodiscard]] std::size_t fixedSlots() const noexcept { return fixedSlots_; }
  // For the fixed slots that do not just hold their field.
  [[nodiscard]] const std::vector<Reading>& readings() const noexcept { return readings_; }

 private:
  const std::size_t width_;
  std::size_t fixedSlots_;
  std::vector<Reading> readings_;
  std::vector<std::size_t> slotsByNumber_;
  const std::string file_;
  const std::uint64_t nextLine_;
  std::vector<std::string> nextWords_, headerWords_;  // In lower case, and sorted.
};

// Adds the names that `names` lacks, in any ASCII case.
void addMissingNames(std::vector<std::string>& names, const std::vector<std::string>& others);

}  // namespace scriptella
