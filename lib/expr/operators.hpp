// What the operators of the expression language do to values. Each throws Error for operands that it does not take.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>

#include "scriptella/value.hpp"
#include "value/datetime.hpp"

namespace scriptella::expr {

enum class Operator : std::uint8_t {
  Or,
  And,
  BitOr,
  BitXor,
  BitAnd,
  Equal,
  NotEqual,
  Less,
  LessOrEqual,
  Greater,
  GreaterOrEqual,
  Matches,
  NotMatches,
  Add,
  Subtract,
  Multiply,
  Divide,
  Remainder,
};

// The boolean true, and whatever has the text `true`, `yes`, `on` or `1`.
bool isTrue(const Value& value) noexcept;
bool isEmpty(const Value& value) noexcept;
// Of a string, list or map; 0 for null.
std::int64_t sizeOf(const Value& value);

// `==`: numeric text equals its number, and a boolean what has its truth.
bool looselyEqual(const Value& a, const Value& b, const TimeZone& zone);
// `equals`: like with like.
bool strictlyEqual(const Value& a, const Value& b, const TimeZone& zone);
// `<` and its kin. Null is unordered, and so is `''` beside a number.
std::partial_ordering looseOrder(const Value& a, const Value& b, const TimeZone& zone);
// `compareTo`: like with like.
std::partial_ordering strictOrder(const Value& a, const Value& b, const TimeZone& zone);

// `a + b` where neither is a string literal. Nothing if their texts are to be joined.
std::optional<Value> sumOf(const Value& a, const Value& b);
// `-`, `*`, `/`, `%` and the bitwise operators.
Value calculate(Operator operation, const Value& a, const Value& b);
Value negated(const Value& value);
Value complemented(const Value& value);

// A number as it is, or the number that text spells; with `exact` never as a double. Nothing for other values.
std::optional<Value> numberIn(const Value& value, bool exact = false);
Value requireNumber(const Value& value, bool exact = false);
// The value of a whole number, or of text that spells one, if it fits 64 bits.
std::optional<std::int64_t> integerIn(const Value& value);
// The nearest double. Throws Error if the number is too large for one.
Value toDouble(const Value& number);

// For messages: "the string 'abc'", "the integer 5", "a list", "null".
std::string describe(const Value& value);

}  // namespace scriptella::expr
