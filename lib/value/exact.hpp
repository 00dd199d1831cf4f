// Exact arithmetic on digits, behind arithmetic.hpp. It computes in 128 bits where the operands' lengths allow, and
// with big integers otherwise. Divisors must not be zero. Results over kMostDigits throw Error.
#pragma once

#include <cstdint>

#include "scriptella/value.hpp"
#include "value/arithmetic.hpp"
#include "value/digits.hpp"

namespace scriptella::exact {

enum class Operator : std::uint8_t { Add, Subtract, Multiply, Divide, Remainder };

// Both operands are integers. The quotient is cut towards zero, and the remainder is never negative.
Value integerResult(Operator op, const Digits& a, const Digits& b);
// A quotient that never ends is rounded to 34 digits. The remainder has the sign of `a`.
Value decimalResult(Operator op, const Digits& a, const Digits& b);
Value quotientAtScale(const Digits& a, const Digits& b, std::int64_t scale, Rounding rounding);
// Short cuts for amounts of money and the like: `decimalResult` of a sum, difference or product, and a number rounded
// to `scale`. They give nothing unless all fits 64 bits.
std::optional<Value> smallResult(Operator op, const Value& a, const Value& b);
std::optional<Value> smallAtScale(const Value& number, std::int64_t scale, Rounding rounding);
// `exponent` is not negative.
Value power(const Digits& base, std::int64_t exponent);

}  // namespace scriptella::exact
