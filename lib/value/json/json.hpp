// One JSON value to and from text. reader.hpp reads many.
#pragma once

#include <string_view>

#include "scriptella/value.hpp"
#include "value/buffer.hpp"
#include "value/datetime.hpp"

namespace scriptella {

// The one value in `text`, owning its data. Throws Error with the line and column of a fault.
Value parseJson(std::string_view text);
// The same, but faster: the value borrows from `arena`.
Value parseJson(std::string_view text, Arena& arena);

// Compact JSON. `zone` places timestamps that have no offset. Throws Error for NaN, infinity and too deep a value.
// `depth` counts the arrays and objects that the caller has open around the value.
void appendJson(Buffer& out, const Value& value, const TimeZone& zone, unsigned depth = 0);
void appendJsonString(Buffer& out, std::string_view utf8);
// `\uXXXX`, or a pair of them.
void appendJsonEscape(Buffer& out, char32_t codePoint);

}  // namespace scriptella
