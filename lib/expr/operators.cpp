#include "expr/operators.hpp"

#include <cmath>

#include "value/arithmetic.hpp"
#include "value/ascii.hpp"
#include "value/errors.hpp"
#include "value/number.hpp"
#include "value/text.hpp"
#include "value/utf8.hpp"

namespace scriptella::expr {
namespace {

constexpr int kDeepestComparison = 1000;

bool isBoolean(const Value& value) { return value.kind() == Kind::Boolean; }
bool isBlankOperand(const Value& value) { return value.isNull() || (value.isText() && value.chars().empty()); }

struct Operands {
  Value a, b;
};

// Both as numbers, or nothing. Text beside a decimal keeps all its digits.
std::optional<Operands> numbersIn(const Value& a, const Value& b) {
  std::optional<Value> first = numberIn(a, b.kind() == Kind::Decimal);
  if (!first) return std::nullopt;
  std::optional<Value> second = numberIn(b, first->kind() == Kind::Decimal);
  if (!second) return std::nullopt;
  if (second->kind() == Kind::Decimal && first->kind() == Kind::Double) first = numberIn(a, true);
  return Operands{std::move(first).value_or(Value()), std::move(*second)};
}

// Such text is more likely a code than a count, so it does not lose its zeros unless it is computed with.
bool hasLeadingZero(std::string_view text) {
  text = trimmed(text);
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  return text.size() > 1 && text[0] == '0' && isDigit(text[1]);
}

Value sumWithNothing(const Value& value) {
  if (!value.isText() || hasLeadingZero(value.chars())) return value;
  return parseNumericText(value.chars()).value_or(value);
}

std::int64_t bitsOf(const Value& value) {
  const std::optional<Value> number = numberIn(value);
  if (!number || number->kind() != Kind::Integer) throw Error(describe(value) + " is not an integer of 64 bits");
  return number->asInteger();
}

Value calculateNumbers(Operator operation, const Value& a, const Value& b) {
  if (operation == Operator::Subtract) return subtract(a, b);
  if (operation == Operator::Multiply) return multiply(a, b);
  return operation == Operator::Divide ? divide(a, b) : remainder(a, b);
}

Value calculateWithBlank(Operator operation, const Value& a, const Value& b) {
  if (isBlankOperand(a) && isBlankOperand(b)) return {};
  const Value number = requireNumber(isBlankOperand(a) ? b : a);
  if (operation != Operator::Subtract) return {};
  return isBlankOperand(a) ? subtract(Value::integer(0), number) : subtract(number, Value::integer(0));
}

bool equalAtDepth(const Value& a, const Value& b, const TimeZone& zone, int depth);

bool sameContent(const Value& a, const Value& b, const TimeZone& zone, int depth) {
  if (a.sharesContainerWith(b)) return true;
  if (a.size() != b.size()) return false;
  if (depth == kDeepestComparison) throw Error("lists and maps are compared to a depth of at most 1000");
  for (std::size_t i = 0; i < a.size(); ++i) {
    const Value* const theirs = a.isList() ? &b.elements()[i] : b.findKey(a.keyAt(i));
    const Value& ours = a.isList() ? a.elements()[i] : a.valueAt(i);
    if (theirs == nullptr || !equalAtDepth(ours, *theirs, zone, depth + 1)) return false;
  }
  return true;
}

bool equalAtDepth(const Value& a, const Value& b, const TimeZone& zone, int depth) {
  if (a.isNumber() && b.isNumber()) return compareNumbers(a, b) == 0;
  if (a.isDate() && b.isDate()) return momentOf(a, zone) == momentOf(b, zone);
  if (a.kind() != b.kind()) return false;
  if (a.isContainer()) return sameContent(a, b, zone, depth);
  if (isBoolean(a)) return a.asBoolean() == b.asBoolean();
  return a.isNull() || a.chars() == b.chars();
}

// `other` is not text.
bool equalsText(const Value& other, const Value& text, const TimeZone& zone) {
  if (isBoolean(other)) return other.asBoolean() == isTrue(text);
  if (other.isDate()) return textOf(other, zone) == text.chars();
  const std::optional<Value> number = other.isNumber() ? parseNumericText(text.chars()) : std::nullopt;
  return number && compareNumbers(other, *number) == 0;
}

[[noreturn]] void throwUnordered(const Value& a, const Value& b) {
  throw Error(describe(a) + " cannot be compared with " + describe(b));
}

std::partial_ordering orderBesideText(const Value& other, const Value& text, const TimeZone& zone) {
  if (other.isDate() && other.kind() != Kind::Instant) return std::string_view(textOf(other, zone)) <=> text.chars();
  if (other.isText() || other.isNumber()) {
    const std::optional<Value> right = parseNumericText(text.chars());
    const std::optional<Value> left = right ? numberIn(other) : std::nullopt;
    if (left && right) return compareNumbers(*left, *right);
    if (other.isText()) return other.chars() <=> text.chars();
    if (text.chars().empty()) return std::partial_ordering::unordered;
  }
  throwUnordered(other, text);
}

}  // namespace

bool isTrue(const Value& value) noexcept {
  if (isBoolean(value)) return value.asBoolean();
  if (value.kind() == Kind::Integer) return value.asInteger() == 1;
  if (!value.isText() && value.kind() != Kind::Decimal) return false;
  const std::string_view text = value.chars();
  return text == "1" || equalsIgnoringCase(text, "true") || equalsIgnoringCase(text, "yes") ||
         equalsIgnoringCase(text, "on");
}

bool isEmpty(const Value& value) noexcept { return value.isContainer() ? value.size() == 0 : isBlankOperand(value); }

std::int64_t sizeOf(const Value& value) {
  if (value.isText()) return static_cast<std::int64_t>(countCodePoints(value.chars()));
  if (value.isContainer()) return static_cast<std::int64_t>(value.size());
  if (value.isNull()) return 0;
  throw Error("size() counts a string, list or map, not " + describe(value));
}

bool looselyEqual(const Value& a, const Value& b, const TimeZone& zone) {
  if (a.isText()) return b.isText() ? a.chars() == b.chars() : equalsText(b, a, zone);
  if (b.isText()) return equalsText(a, b, zone);
  if ((isBoolean(a) && b.isNumber()) || (a.isNumber() && isBoolean(b))) return isTrue(a) == isTrue(b);
  return strictlyEqual(a, b, zone);
}

bool strictlyEqual(const Value& a, const Value& b, const TimeZone& zone) { return equalAtDepth(a, b, zone, 0); }

std::partial_ordering looseOrder(const Value& a, const Value& b, const TimeZone& zone) {
  if (a.isNull() || b.isNull()) return std::partial_ordering::unordered;
  if (b.isText()) return orderBesideText(a, b, zone);
  if (a.isText()) return 0 <=> orderBesideText(b, a, zone);
  return strictOrder(a, b, zone);
}

std::partial_ordering strictOrder(const Value& a, const Value& b, const TimeZone& zone) {
  if (a.isNumber() && b.isNumber()) return compareNumbers(a, b);
  if (a.isText() && b.isText()) return a.chars() <=> b.chars();
  if (a.isDate() && b.isDate()) return momentOf(a, zone) <=> momentOf(b, zone);
  if (isBoolean(a) && isBoolean(b)) return a.asBoolean() <=> b.asBoolean();
  throwUnordered(a, b);
}

std::optional<Value> sumOf(const Value& a, const Value& b) {
  if (a.isNumber() && b.isNumber()) return add(a, b);
  if (b.isNull() || (isBlankOperand(b) && !a.isNull())) return sumWithNothing(a);
  if (isBlankOperand(a)) return sumWithNothing(b);
  if (const std::optional<Operands> numbers = numbersIn(a, b)) return add(numbers->a, numbers->b);
  if (a.isText() || b.isText()) return std::nullopt;
  throw Error(describe(a) + " and " + describe(b) + " cannot be added");
}

Value calculate(Operator operation, const Value& a, const Value& b) {
  if (operation == Operator::BitAnd) return Value::integer(bitsOf(a) & bitsOf(b));
  if (operation == Operator::BitOr) return Value::integer(bitsOf(a) | bitsOf(b));
  if (operation == Operator::BitXor) return Value::integer(bitsOf(a) ^ bitsOf(b));
  if (a.isNumber() && b.isNumber()) return calculateNumbers(operation, a, b);
  if (isBlankOperand(a) || isBlankOperand(b)) return calculateWithBlank(operation, a, b);
  if (const std::optional<Operands> numbers = numbersIn(a, b)) {
    return calculateNumbers(operation, numbers->a, numbers->b);
  }
  throw Error(describe(numberIn(a) ? b : a) + " is not a number");
}

Value negated(const Value& value) { return isBlankOperand(value) ? Value() : negate(requireNumber(value)); }

Value complemented(const Value& value) { return Value::integer(~bitsOf(value)); }

std::optional<Value> numberIn(const Value& value, bool exact) {
  if (value.isNumber()) return value;
  if (!value.isText()) return std::nullopt;
  return exact ? parseExactNumericText(value.chars()) : parseNumericText(value.chars());
}

Value requireNumber(const Value& value, bool exact) {
  std::optional<Value> number = numberIn(value, exact);
  if (!number) throw Error(describe(value) + " is not a number");
  return std::move(*number);
}

std::optional<std::int64_t> integerIn(const Value& value) {
  if (value.kind() == Kind::Integer) return value.asInteger();
  const std::optional<Value> number = numberIn(value, true);
  const std::optional<Value> whole = number ? wholeNumber(*number) : std::nullopt;
  if (!whole || whole->kind() != Kind::Integer) return std::nullopt;
  return whole->asInteger();
}

Value toDouble(const Value& number) {
  const double nearest = nearestDouble(number);
  if (std::isinf(nearest) && number.kind() != Kind::Double) throw Error(describe(number) + " overflows a double");
  return Value::real(nearest);
}

std::string describe(const Value& value) {
  constexpr std::size_t kLongestNumber = 60;
  const std::string kind(kindName(value.kind()));
  if (value.isNull()) return "null";
  if (value.isText()) return "the string " + inQuotes(value.chars());
  if (value.isNumber() || isBoolean(value)) {
    return "the " + kind + " " + excerpt(textOf(value, TimeZone()), kLongestNumber);
  }
  return (value.kind() == Kind::Instant ? "an " : "a ") + kind;
}

}  // namespace scriptella::expr
