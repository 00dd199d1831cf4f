// One JSON value to and from text.
#pragma once

#include <string_view>

#include "scriptella/value.hpp"
#include "value/buffer.hpp"
#include "value/datetime.hpp"

namespace scriptella {

// The one value in `text`, owning its data. Throws Error with the line and column of a fault.
Value parseJson(std::string_view text);

// Compact JSON. `zone` places timestamps that have no offset. Throws Error for NaN, infinity and too deep a value.
void appendJson(Buffer& out, const Value& value, const TimeZone& zone);
void appendJsonString(Buffer& out, std::string_view utf8);

}  // namespace scriptella
