// The text of a value, as `$name` writes it.
#pragma once

#include <string>
#include <string_view>

#include "scriptella/value.hpp"
#include "value/buffer.hpp"
#include "value/datetime.hpp"

namespace scriptella {

// Null appends nothing. Throws Error for a list or map that JSON cannot hold.
void appendText(Buffer& out, const Value& value, const TimeZone& zone);
std::string textOf(const Value& value, const TimeZone& zone);

void appendBase64(Buffer& out, std::string_view bytes);

// For messages: "string", "decimal", "map".
std::string_view kindName(Kind kind) noexcept;

}  // namespace scriptella
