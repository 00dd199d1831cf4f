// Java's choice patterns, such as `0#none|1#one|1<{0} items`, compiled once. Any number of threads may use one.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "driver/format/number_pattern.hpp"

namespace scriptella {

class ChoicePattern {
 public:
  // Throws an Error that quotes an invalid pattern.
  ChoicePattern(std::string_view pattern, const Locale& locale);

  // The last choice whose limit is reached (`#`) or passed (`<`), or else the first.
  void format(Buffer& out, const Value& number) const;
  // The limit of the choice with exactly that text. Throws an Error that quotes any other.
  [[nodiscard]] Value parse(std::string_view text) const;

 private:
  struct Choice {
    double limit = 0;
    bool mustPass = false;
    std::string text;
  };

  Choice takeChoice(std::string_view& rest) const;
  [[noreturn]] void fail(const std::string& cause) const;

  std::string text_;
  NumberPattern numbers_;
  std::vector<Choice> choices_;
};

}  // namespace scriptella
