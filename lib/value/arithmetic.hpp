// Computing with numbers. "A number" is a Value whose `isNumber()` is true; every operand here must be one.
// Integers never wrap and decimals are exact. A result never borrows from an operand.
// Each function throws Error, saying "zero" or "overflow", for a division by zero and for a result that is too large.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "scriptella/value.hpp"

namespace scriptella {

// Numeric text is `[+-]?(\d+|\d*\.\d+)([eE][+-]?\d+)?`, with optional blanks around it.
bool isNumericText(std::string_view text) noexcept;
// An integer if there is no `.` or exponent. Otherwise a double, or a decimal if a double cannot keep the digits.
// Nothing for text that is not numeric.
std::optional<Value> parseNumericText(std::string_view text);
// The same, but never a double: for text beside a decimal operand, and for `text:toDecimal`. `1.50` keeps its scale.
std::optional<Value> parseExactNumericText(std::string_view text);

// Two integers give an integer, a decimal and any number a decimal, and the rest a double.
Value add(const Value& a, const Value& b);
Value subtract(const Value& a, const Value& b);
Value multiply(const Value& a, const Value& b);
Value divide(const Value& a, const Value& b);
Value remainder(const Value& a, const Value& b);
// These two keep the kind.
Value negate(const Value& number);
Value absolute(const Value& number);
// -1, 0 or 1. NaN gives 0.
int signum(const Value& number) noexcept;

// A double counts as the digits that it prints. NaN and infinity are errors, here and in all that follows.
Value toDecimal(const Value& number);
// The integer towards zero.
Value truncated(const Value& number);
// The integer of the same value, or nothing if the number has a fraction.
std::optional<Value> wholeNumber(const Value& number);

// In the order of Java's numbers for them.
enum class Rounding : std::uint8_t { Up, Down, Ceiling, Floor, HalfUp, HalfDown, HalfEven, Unnecessary };

// The rest take any number as a decimal, and give decimals. The scale is the number of fraction digits. A negative
// one rounds to tens or more, and the result then has scale 0. Losing a digit with Rounding::Unnecessary is an error.
Value setScale(const Value& number, std::int64_t scale, Rounding rounding);
Value divideToScale(const Value& a, const Value& b, std::int64_t scale, Rounding rounding);
// A negative exponent is an error.
Value power(const Value& number, std::int64_t exponent);
// Multiplies by ten to the power of `places`, which may be negative.
Value movePointRight(const Value& number, std::int64_t places);
Value stripTrailingZeros(const Value& number);
std::int64_t scaleOf(const Value& number);
// The number of digits from the first that is not zero; 1 for zero.
std::int64_t precisionOf(const Value& number);

}  // namespace scriptella
