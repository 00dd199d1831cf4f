// Java's number patterns, such as `#,##0.00`, compiled once. Any number of threads may use one.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "driver/format/locale.hpp"
#include "scriptella/value.hpp"
#include "value/buffer.hpp"

namespace scriptella {

constexpr std::string_view kDefaultNumberPattern = "#,##0.###";

class NumberPattern {
 public:
  struct Affixes {
    std::string prefix, suffix;
    bool operator==(const Affixes&) const = default;
  };

  // What the `0`, `#`, `,`, `.` and `E` of a pattern ask for.
  struct Shape {
    int leastWhole = 0;
    int leastFraction = 0;
    int mostFraction = 0;
    int groupSize = 0;      // 0 for no grouping.
    int leastExponent = 0;  // 0 for no exponent.
  };

  // Throws an Error that quotes an invalid pattern.
  NumberPattern(std::string_view pattern, const Locale& locale);

  // Rounds half-even. Throws Error for a number of more than 10,000 digits.
  void format(Buffer& out, const Value& number) const;
  // An integer, or a decimal without trailing zeros. Throws an Error that quotes text that does not fit as a whole.
  [[nodiscard]] Value parse(std::string_view text) const;

 private:
  void formatFinite(Buffer& out, const Value& number) const;
  [[nodiscard]] std::optional<Value> parseBetween(std::string_view text, bool negative) const;
  bool takeWholeDigits(std::string_view& text, std::string& digits) const;

  std::string text_;
  Locale locale_;
  Affixes positive_, negative_;
  Shape shape_;
  int shift_ = 0;  // 2 for a percentage.
};

}  // namespace scriptella
