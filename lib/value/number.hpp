// Numbers of every kind: reading, comparing and converting them. arithmetic.hpp computes with them.
// "A number" is a Value whose `isNumber()` is true.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string_view>

#include "scriptella/value.hpp"
#include "value/buffer.hpp"

namespace scriptella {

// The number that `text` spells in JSON's syntax, borrowing `text`; nothing for other text.
std::optional<Value> parseJsonNumber(std::string_view text) noexcept;

// By value. A double counts as the digits that it prints.
std::partial_ordering compareNumbers(const Value& a, const Value& b);

double nearestDouble(const Value& number) noexcept;
// The nearest double, if it prints as the same value (19.90 as 19.9).
std::optional<double> losslessDouble(const Value& number) noexcept;

void appendInteger(Buffer& out, std::int64_t number);
// The shortest digits that read back: `6.0`, `1.0E7`, `NaN`.
void appendDouble(Buffer& out, double number);
// All the digits and no exponent. Throws Error if they are more than 10,000.
void appendPlainDigits(Buffer& out, const Value& number);

}  // namespace scriptella
