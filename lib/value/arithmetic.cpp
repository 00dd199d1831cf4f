#include "value/arithmetic.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include "scriptella/errors.hpp"
#include "value/ascii.hpp"
#include "value/digits.hpp"
#include "value/exact.hpp"
#include "value/number.hpp"

namespace scriptella {
namespace {

using exact::Operator;

enum class Shape : std::uint8_t { NotNumeric, Whole, Fractional };

// `text` has no blanks around it.
Shape shapeOf(std::string_view text) {
  std::size_t at = 0;
  const auto skip = [&](char one, char other) {
    const bool found = at < text.size() && (text[at] == one || text[at] == other);
    if (found) ++at;
    return found;
  };
  const auto skipDigits = [&] {
    const std::size_t start = at;
    while (at < text.size() && isDigit(text[at])) ++at;
    return at != start;
  };
  skip('+', '-');
  bool hasDigits = skipDigits();
  if (hasDigits && at == text.size()) return Shape::Whole;
  if (skip('.', '.')) hasDigits = skipDigits();
  if (hasDigits && skip('e', 'E')) {
    skip('+', '-');
    hasDigits = skipDigits();
  }
  return hasDigits && at == text.size() ? Shape::Fractional : Shape::NotNumeric;
}

// Keeps an exponent if the plain digits would be too many, so that the number can still be compared.
Value decimalOfAnySize(const Digits& digits) {
  std::string text = digits.isNegative() ? "-" : "";
  for (std::int64_t i = 0; i < std::max<std::int64_t>(digits.count(), 1); ++i) text += digits.at(i);
  if (digits.scale() != 0) text += "e" + std::to_string(-digits.scale());
  return Value::number(text);
}

Value exactValueOf(const Digits& digits, Shape shape) {
  if (!digits.fitsPlain()) return decimalOfAnySize(digits);
  return shape == Shape::Whole ? digits.toInteger() : digits.toDecimal();
}

// A scale or a shift that a job asked for. Beyond this range the result is too long anyway.
std::int64_t checkedPlaces(std::int64_t places) {
  if (places != static_cast<std::int32_t>(places)) throwTooManyDigits();
  return places;
}

bool isInteger(const Value& number) { return number.kind() == Kind::Integer || number.kind() == Kind::BigInteger; }

void requireDivisor(const Value& divisor) {
  const bool zero = divisor.kind() == Kind::Double ? divisor.asDouble() == 0 : signum(divisor) == 0;
  if (zero) throw Error("division by zero");
}

double ieeeResult(Operator op, double a, double b) {
  switch (op) {
    case Operator::Add:
      return a + b;
    case Operator::Subtract:
      return a - b;
    case Operator::Multiply:
      return a * b;
    case Operator::Divide:
      return a / b;
    case Operator::Remainder:
      break;
  }
  return std::fmod(a, b);
}

// The double nearest to the exact result, if the coefficients stay exact and so only one division rounds.
std::optional<double> shortResult(Operator op, ShortDecimal a, ShortDecimal b) {
  constexpr double kExactBelow = 0x1p52;
  if (op == Operator::Multiply) {
    const double product = a.coefficient * b.coefficient;
    if (std::abs(product) >= kExactBelow) return std::nullopt;
    return product / kExactPowersOfTen[a.scale + b.scale];
  }
  const int scale = std::max(a.scale, b.scale);
  const double x = a.coefficient * kExactPowersOfTen[scale - a.scale];
  const double y = b.coefficient * kExactPowersOfTen[scale - b.scale];
  if (std::abs(x) >= kExactBelow || std::abs(y) >= kExactBelow) return std::nullopt;
  return op == Operator::Divide ? x / y : ieeeResult(op, x, y) / kExactPowersOfTen[scale];
}

bool hasFewDigits(const Digits& digits) { return digits.count() - digits.trailingZeros() <= kDoubleDigits; }

// `x` and `y` are the finite doubles of `a` and `b`.
double finiteResult(Operator op, const Value& a, const Value& b, double x, double y) {
  if (x == 0 || y == 0) return ieeeResult(op, x, y);
  const std::optional<ShortDecimal> shortA = shortDecimalOf(x);
  const std::optional<ShortDecimal> shortB = shortDecimalOf(y);
  if (shortA && shortB) {
    if (const std::optional<double> result = shortResult(op, *shortA, *shortB)) return *result;
  }
  const Digits digitsA(a);
  if (!hasFewDigits(digitsA)) return ieeeResult(op, x, y);
  const Digits digitsB(b);
  if (!hasFewDigits(digitsB)) return ieeeResult(op, x, y);
  const double result = nearestDouble(exact::decimalResult(op, digitsA, digitsB));
  return op == Operator::Remainder ? std::copysign(result, x) : result;
}

Value doubleResult(Operator op, const Value& a, const Value& b) {
  const double x = nearestDouble(a);
  const double y = nearestDouble(b);
  const bool finite = std::isfinite(x) && std::isfinite(y);
  const double result = finite ? finiteResult(op, a, b, x, y) : ieeeResult(op, x, y);
  const bool operandTooLarge = (std::isinf(x) && isInteger(a)) || (std::isinf(y) && isInteger(b));
  if (operandTooLarge || (finite && std::isinf(result))) throw Error("overflow: the result is too large for a double");
  return Value::real(result);
}

Value generalResult(Operator op, const Value& a, const Value& b) {
  if (isInteger(a) && isInteger(b)) return exact::integerResult(op, Digits(a), Digits(b));
  if (a.kind() != Kind::Decimal && b.kind() != Kind::Decimal) return doubleResult(op, a, b);
  if (std::optional<Value> result = exact::smallResult(op, a, b)) return std::move(*result);
  return exact::decimalResult(op, Digits(a), Digits(b));
}

bool bothFit64(const Value& a, const Value& b) { return a.kind() == Kind::Integer && b.kind() == Kind::Integer; }

}  // namespace

bool isNumericText(std::string_view text) noexcept { return shapeOf(trimmed(text)) != Shape::NotNumeric; }

std::optional<Value> parseNumericText(std::string_view text) {
  text = trimmed(text);
  const Shape shape = shapeOf(text);
  if (shape == Shape::NotNumeric) return std::nullopt;
  const Digits digits(text);
  if (shape == Shape::Fractional && digits.count() <= kDoubleDigits) {
    const double nearest = nearestDouble(Value::view(Kind::Decimal, text.substr(text.front() == '+' ? 1 : 0)));
    if (std::isfinite(nearest) && (nearest != 0 || digits.isZero())) return Value::real(nearest);
  }
  return exactValueOf(digits, shape);
}

std::optional<Value> parseExactNumericText(std::string_view text) {
  text = trimmed(text);
  const Shape shape = shapeOf(text);
  if (shape == Shape::NotNumeric) return std::nullopt;
  return exactValueOf(Digits(text), shape);
}

Value add(const Value& a, const Value& b) {
  std::int64_t sum = 0;
  if (bothFit64(a, b) && !__builtin_add_overflow(a.asInteger(), b.asInteger(), &sum)) return Value::integer(sum);
  return generalResult(Operator::Add, a, b);
}

Value subtract(const Value& a, const Value& b) {
  std::int64_t rest = 0;
  if (bothFit64(a, b) && !__builtin_sub_overflow(a.asInteger(), b.asInteger(), &rest)) return Value::integer(rest);
  return generalResult(Operator::Subtract, a, b);
}

Value multiply(const Value& a, const Value& b) {
  std::int64_t product = 0;
  if (bothFit64(a, b) && !__builtin_mul_overflow(a.asInteger(), b.asInteger(), &product)) {
    return Value::integer(product);
  }
  return generalResult(Operator::Multiply, a, b);
}

Value divide(const Value& a, const Value& b) {
  requireDivisor(b);
  if (bothFit64(a, b) && b.asInteger() != -1) return Value::integer(a.asInteger() / b.asInteger());
  return generalResult(Operator::Divide, a, b);
}

Value remainder(const Value& a, const Value& b) {
  requireDivisor(b);
  if (bothFit64(a, b) && b.asInteger() > 0) {
    const std::int64_t rest = a.asInteger() % b.asInteger();
    return Value::integer(rest < 0 ? rest + b.asInteger() : rest);
  }
  return generalResult(Operator::Remainder, a, b);
}

Value negate(const Value& number) {
  if (number.kind() == Kind::Double) return Value::real(-number.asDouble());
  return multiply(number, Value::integer(-1));
}

Value absolute(const Value& number) {
  if (number.kind() == Kind::Double) return Value::real(std::abs(number.asDouble()));
  return multiply(number, Value::integer(signum(number) < 0 ? -1 : 1));
}

int signum(const Value& number) noexcept {
  if (number.kind() == Kind::Integer || number.kind() == Kind::Double) {
    const double value = nearestDouble(number);
    return value > 0 ? 1 : value < 0 ? -1 : 0;
  }
  const Digits digits(number.chars());
  return digits.isZero() ? 0 : digits.isNegative() ? -1 : 1;
}

Value toDecimal(const Value& number) { return Digits(number).toDecimal(); }

Value truncated(const Value& number) {
  return number.kind() == Kind::Integer ? Value::integer(number.asInteger()) : Digits(number).toInteger();
}

std::optional<Value> wholeNumber(const Value& number) {
  if (number.kind() == Kind::Integer) return Value::integer(number.asInteger());
  const Digits digits(number);
  if (!digits.isZero() && digits.trailingZeros() < digits.scale()) return std::nullopt;
  return digits.toInteger();
}

Value setScale(const Value& number, std::int64_t scale, Rounding rounding) {
  if (std::optional<Value> result = exact::smallAtScale(number, scale, rounding)) return std::move(*result);
  return exact::quotientAtScale(Digits(number), Digits(false, "1", 0), checkedPlaces(scale), rounding);
}

Value divideToScale(const Value& a, const Value& b, std::int64_t scale, Rounding rounding) {
  requireDivisor(b);
  return exact::quotientAtScale(Digits(a), Digits(b), checkedPlaces(scale), rounding);
}

Value power(const Value& number, std::int64_t exponent) {
  if (exponent < 0) throw Error("the exponent must not be negative");
  return exact::power(Digits(number), exponent);
}

Value movePointRight(const Value& number, std::int64_t places) {
  return exact::decimalResult(Operator::Multiply, Digits(number), Digits(false, "1", -checkedPlaces(places)));
}

Value stripTrailingZeros(const Value& number) {
  const Digits digits(number);
  const std::int64_t scale = digits.isZero() ? 0 : digits.scale() - digits.trailingZeros();
  if (scale == digits.scale()) return digits.toDecimal();
  return exact::quotientAtScale(digits, Digits(false, "1", 0), scale, Rounding::Unnecessary);
}

std::int64_t scaleOf(const Value& number) { return Digits(number).scale(); }

std::int64_t precisionOf(const Value& number) { return std::max<std::int64_t>(Digits(number).count(), 1); }

}  // namespace scriptella
