// The server's text of a field as a value.
#pragma once

#include <string_view>

#include "drivers/postgresql/types.hpp"
#include "value/arena.hpp"
#include "value/datetime.hpp"

namespace scriptella::postgresql {

// The value borrows from `text` and `arena`. What no other kind can hold, such as `infinity`, stays text.
Value decodeField(std::string_view text, const Type& type, const TimeZone& zone, Arena& arena);

}  // namespace scriptella::postgresql
