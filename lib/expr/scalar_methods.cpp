// The methods of numbers, booleans and dates, and those that every value has.
#include <algorithm>
#include <array>
#include <cmath>

#include "expr/builtins.hpp"
#include "expr/operators.hpp"
#include "expr/scratch.hpp"
#include "value/arithmetic.hpp"
#include "value/errors.hpp"
#include "value/number.hpp"
#include "value/text.hpp"

namespace scriptella::expr {
namespace {

using Call = const Invocation&;

bool isNaN(const Value& value) { return value.kind() == Kind::Double && std::isnan(value.asDouble()); }

Value toString(Call call) {
  if (call.self.isText() && !call.self.isOwner()) return Value::textView(call.self.chars());
  Scratch text;
  appendText(text, call.self, call.zone);
  return text.toText();
}

// As in Java, NaN comes after every other number.
Value compareTo(Call call) {
  const std::partial_ordering order = strictOrder(call.self, call[0], call.zone);
  if (order == std::partial_ordering::unordered) return Value::integer(int{isNaN(call.self)} - int{isNaN(call[0])});
  return Value::integer(int{order > 0} - int{order < 0});
}

constexpr auto kCommonMethods = std::to_array<Builtin>({
    {"toString", "", toString},
    {"equals", "v", [](Call c) { return Value::boolean(strictlyEqual(c.self, c[0], c.zone)); }},
    {"compareTo", "x", compareTo},
});

constexpr auto kBooleanMethods = std::to_array<Builtin>({{"booleanValue", "", [](Call c) { return c.self; }}});

Rounding roundingIn(const Value& mode) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"UP", "DOWN", "CEILING", "FLOOR", "HALF_UP", "HALF_DOWN", "HALF_EVEN", "UNNECESSARY"});
  const std::int64_t named =
      mode.isText() ? std::find(kNames.begin(), kNames.end(), mode.chars()) - kNames.begin() : -1;
  const std::int64_t number = named >= 0 && named < std::ssize(kNames) ? named : integerIn(mode).value_or(-1);
  if (number >= 0 && number < std::ssize(kNames)) return static_cast<Rounding>(number);
  throw Error(
      describe(mode) +
      " is not a rounding mode: UP, DOWN, CEILING, FLOOR, HALF_UP, HALF_DOWN, HALF_EVEN, UNNECESSARY or 0 to 7");
}

template <Value (*operation)(const Value&, const Value&)>
Value asDecimals(Call call) {
  return operation(toDecimal(call.self), call[0]);
}

Value withScale(Call call) {
  return setScale(call.self, call.integer(0), call.has(1) ? roundingIn(call[1]) : Rounding::Unnecessary);
}

Value toPlainString(Call call) {
  Scratch digits;
  appendPlainDigits(digits, toDecimal(call.self));
  return digits.toText();
}

Value intValue(Call call) { return truncated(call.self); }
Value doubleValue(Call call) { return toDouble(call.self); }

constexpr auto kNumberMethods = std::to_array<Builtin>({
    {"intValue", "", intValue},
    {"longValue", "", intValue},
    {"doubleValue", "", doubleValue},
    {"floatValue", "", doubleValue},
    {"isNaN", "", [](Call c) { return Value::boolean(isNaN(c.self)); }},
    {"add", "n", asDecimals<add>},
    {"subtract", "n", asDecimals<subtract>},
    {"multiply", "n", asDecimals<multiply>},
    {"divide", "n", asDecimals<divide>},
    {"divide", "nix", [](Call c) { return divideToScale(c.self, c[0], c.integer(1), roundingIn(c[2])); }},
    {"remainder", "n", asDecimals<remainder>},
    {"pow", "i", [](Call c) { return power(c.self, c.integer(0)); }},
    {"abs", "", [](Call c) { return absolute(toDecimal(c.self)); }},
    {"negate", "", [](Call c) { return negate(toDecimal(c.self)); }},
    {"min", "n", [](Call c) { return toDecimal(compareNumbers(c.self, c[0]) <= 0 ? c.self : c[0]); }},
    {"max", "n", [](Call c) { return toDecimal(compareNumbers(c.self, c[0]) >= 0 ? c.self : c[0]); }},
    {"setScale", "i|x", withScale},
    {"movePointLeft", "i", [](Call c) { return movePointRight(c.self, -std::max(c.integer(0), -INT64_MAX)); }},
    {"movePointRight", "i", [](Call c) { return movePointRight(c.self, c.integer(0)); }},
    {"stripTrailingZeros", "", [](Call c) { return stripTrailingZeros(c.self); }},
    {"scale", "", [](Call c) { return Value::integer(scaleOf(c.self)); }},
    {"precision", "", [](Call c) { return Value::integer(precisionOf(c.self)); }},
    {"signum", "", [](Call c) { return Value::integer(signum(c.self)); }},
    {"toPlainString", "", toPlainString},
});

CivilTime fieldsOf(Call call) { return civilTimeOf(clockOf(call.self, call.zone).seconds); }

constexpr auto kDateMethods = std::to_array<Builtin>({
    {"getTime", "", [](Call c) { return Value::integer(millisOf(momentOf(c.self, c.zone))); }},
    {"getNanos", "", [](Call c) { return Value::integer(momentOf(c.self, c.zone).nanos); }},
    {"before", "d", [](Call c) { return Value::boolean(strictOrder(c.self, c[0], c.zone) < 0); }},
    {"after", "d", [](Call c) { return Value::boolean(strictOrder(c.self, c[0], c.zone) > 0); }},
    {"getYear", "", [](Call c) { return Value::integer(fieldsOf(c).year - 1900); }},
    {"getMonth", "", [](Call c) { return Value::integer(fieldsOf(c).month - 1); }},
    {"getDate", "", [](Call c) { return Value::integer(fieldsOf(c).day); }},
    {"getDay", "", [](Call c) { return Value::integer(weekdayOf(clockOf(c.self, c.zone).seconds)); }},
    {"getHours", "", [](Call c) { return Value::integer(fieldsOf(c).hour); }},
    {"getMinutes", "", [](Call c) { return Value::integer(fieldsOf(c).minute); }},
    {"getSeconds", "", [](Call c) { return Value::integer(fieldsOf(c).second); }},
});

}  // namespace

std::span<const Builtin> methodsOf(Receiver receiver) {
  switch (receiver) {
    case Receiver::String:
      return stringMethods();
    case Receiver::Number:
      return kNumberMethods;
    case Receiver::Boolean:
      return kBooleanMethods;
    case Receiver::List:
      return listMethods();
    case Receiver::Map:
      return mapMethods();
    case Receiver::Date:
      return kDateMethods;
    case Receiver::Any:
      break;
  }
  return kCommonMethods;
}

}  // namespace scriptella::expr
