// Java's date patterns, such as `yyyy-MM-dd HH:mm`, compiled once. Any number of threads may use one.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "scriptella/value.hpp"
#include "value/buffer.hpp"
#include "value/datetime.hpp"

namespace scriptella {

class DatePattern {
 public:
  // A run of one pattern letter, or literal text if `letter` is 0.
  struct Field {
    char letter = 0;
    int length = 0;
    std::string literal;

    [[nodiscard]] bool isName() const noexcept;
    [[nodiscard]] bool isNumber() const noexcept;
  };

  // Throws Error, quoting the pattern, for an unknown letter or a quote that never closes.
  explicit DatePattern(std::string_view pattern);

  [[nodiscard]] const std::string& text() const noexcept { return text_; }
  // Whether it has names of months, weekdays, eras or halves of the day. These are always English.
  [[nodiscard]] bool usesNames() const noexcept;

  // `date` is a Value whose `isDate()` is true. It is shown in `zone`.
  void format(Buffer& out, const Value& date, const TimeZone& zone) const;
  // An Instant. Throws Error, quoting the text, unless all of it fits and each field is in range.
  [[nodiscard]] Value parse(std::string_view text, const TimeZone& zone) const;

 private:
  std::string text_;
  std::vector<Field> fields_;
  std::int64_t compiledAt_ = 0;  // "Now", for years of two digits.
};

}  // namespace scriptella
