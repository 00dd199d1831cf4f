// MongoDB Extended JSON v2, whose wrappers, such as {"$oid": "..."}, stand for typed values. Safe on any thread.
#pragma once

#include <cstdint>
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

// Whether a Decimal128 holds exactly the number that `json` spells.
bool fitsDecimal128(std::string_view json);

// The values of BSON's types, from their bytes. They borrow from those and from `arena`.
Value objectIdValue(std::string_view twelveBytes, Arena& arena);
Value binaryValue(std::string_view bytes, std::uint8_t subtype, Arena& arena);
Value dateValue(std::int64_t millisSince1970) noexcept;

// The way back. The bytes of an ObjectId or a UUID:
void appendBytesOfHex(Buffer& out, std::string_view hex);
// Throws Error for a date beyond 64 bits of milliseconds.
std::int64_t millisOf(const Value& date, const TimeZone& zone);

}  // namespace scriptella
