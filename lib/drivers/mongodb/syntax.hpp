// The syntax of operations: JSON with single quotes, bare keys, comments and trailing commas.
#pragma once

#include <optional>
#include <string_view>

#include "scriptella/value.hpp"
#include "value/arena.hpp"

namespace scriptella::mongodb {

// The one value in `text`, kept in `arena`; nothing if there are only blanks and comments. A number with a fraction or
// an exponent is a double. Throws Error with the line and column of a fault.
std::optional<Value> parseRelaxedJson(std::string_view text, Arena& arena);

}  // namespace scriptella::mongodb
