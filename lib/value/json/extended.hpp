// MongoDB Extended JSON v2, whose wrappers, such as {"$oid": "..."}, stand for typed values. Safe on any thread.
#pragma once

#include <string_view>

#include "scriptella/value.hpp"
#include "value/arena.hpp"
#include "value/buffer.hpp"
#include "value/datetime.hpp"

namespace scriptella {

// `value` with each wrapper in it, canonical or relaxed, replaced by its typed value. The result borrows from `value`
// and `arena`. Throws Error, naming the wrapper, for content that does not fit it.
Value fromExtendedJson(const Value& value, Arena& arena);

// Whether a map with this key is a wrapper.
bool isWrapperKey(std::string_view key) noexcept;

// As `appendJson`, but values that plain JSON would blur are wrapped, at any depth.
void appendExtendedJson(Buffer& out, const Value& value, const TimeZone& zone);

}  // namespace scriptella
