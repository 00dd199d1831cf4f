// The path in a query's text, which leads from a document's root to an array.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace scriptella {

struct JsonPath {
  struct Step {
    std::string key;
    std::optional<std::uint64_t> index;  // If set, the step is into an array.
  };

  // Throws an Error that quotes `text` if it is no path. Empty text has no steps.
  static JsonPath parse(std::string_view text);

  std::string text;
  std::vector<Step> steps;
};

}  // namespace scriptella
