#include "value/exact.hpp"

#include <algorithm>
#include <array>
#include <boost/multiprecision/cpp_int.hpp>
#include <charconv>
#include <limits>
#include <string>

#include "scriptella/errors.hpp"
#include "value/ascii.hpp"

namespace scriptella::exact {
namespace {

__extension__ using Small = __int128;
// The first 256 bits need no allocation.
using Big = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<256>, boost::multiprecision::et_off>;

// One less than always fit, to leave room for a carry or for doubling a remainder.
constexpr std::int64_t kSmallDigits = 37;
// No result within kMostDigits needs a longer intermediate value.
constexpr std::int64_t kMostWorkingDigits = 5 * kMostDigits;
constexpr std::int64_t kQuotientDigits = 34;

// Digits go in and out in groups that fit 64 bits.
constexpr std::int64_t kGroupDigits = 18;
constexpr auto kPowersOfTen = [] {
  std::array<std::int64_t, kGroupDigits + 1> powers{1};
  for (std::size_t i = 1; i < powers.size(); ++i) powers[i] = powers[i - 1] * 10;
  return powers;
}();

// Calls `compute` with a zero of the cheapest type that holds so many digits.
template <typename Compute>
auto withDigits(std::int64_t digits, Compute compute) {
  if (digits <= kSmallDigits) return compute(Small{});
  if (digits > kMostWorkingDigits) throwTooManyDigits();
  return compute(Big{});
}

// The length of the coefficient with `zeros` after it.
std::int64_t lengthOf(const Digits& number, std::int64_t zeros) { return number.isZero() ? 0 : number.count() + zeros; }

template <typename Int>
Int coefficientOf(const Digits& number, std::int64_t zeros = 0) {
  Int coefficient = 0;
  const std::int64_t length = lengthOf(number, zeros);
  for (std::int64_t start = 0; start < length; start += kGroupDigits) {
    const std::int64_t size = std::min(kGroupDigits, length - start);
    std::int64_t group = 0;
    for (std::int64_t i = start; i < start + size; ++i) group = group * 10 + (number.at(i) - '0');
    coefficient *= kPowersOfTen[size];
    coefficient += group;
  }
  if (number.isNegative()) coefficient = -coefficient;
  return coefficient;
}

template <typename Int>
Int magnitudeOf(const Int& number) {
  return number < 0 ? -number : number;
}

Value valueOf(Kind kind, const Digits& digits) {
  return kind == Kind::Decimal ? digits.toDecimal() : digits.toInteger();
}

// `kind` is Decimal or Integer.
Value valueOf(Kind kind, Small coefficient, std::int64_t scale) {
  std::array<char, 3 * kGroupDigits> text;
  char* start = text.end();
  const auto prepend = [&](std::uint64_t group, const char* until) {
    for (; group != 0 || start > until; group /= 10) *--start = static_cast<char>('0' + group % 10);
  };
  Small rest = magnitudeOf(coefficient);
  for (; rest > std::numeric_limits<std::uint64_t>::max(); rest /= kPowersOfTen.back()) {
    prepend(static_cast<std::uint64_t>(rest % kPowersOfTen.back()), start - kGroupDigits);
  }
  prepend(static_cast<std::uint64_t>(rest), start);
  return valueOf(kind, Digits(coefficient < 0, {start, text.end()}, scale));
}

Value valueOf(Kind kind, const Big& coefficient, std::int64_t scale) {
  const Big magnitude = magnitudeOf(coefficient);
  constexpr unsigned kSmallBits = 126;
  if (magnitude == 0 || msb(magnitude) < kSmallBits) return valueOf(kind, static_cast<Small>(coefficient), scale);
  return valueOf(kind, Digits(coefficient < 0, magnitude.str(), scale));
}

// `half` is less than, equal to or greater than 0 as the lost part is to a half.
bool roundsAwayFromZero(Rounding rounding, bool negative, int half, bool odd) {
  switch (rounding) {
    case Rounding::Up:
      return true;
    case Rounding::Down:
      return false;
    case Rounding::Ceiling:
      return !negative;
    case Rounding::Floor:
      return negative;
    case Rounding::HalfUp:
      return half >= 0;
    case Rounding::HalfDown:
      return half > 0;
    case Rounding::HalfEven:
      return half > 0 || (half == 0 && odd);
    case Rounding::Unnecessary:
      break;
  }
  throw Error("a digit would be lost; give a rounding mode such as 'HALF_UP'");
}

template <typename Int>
Int roundedQuotient(const Int& dividend, const Int& divisor, Rounding rounding) {
  Int quotient = dividend / divisor;
  const Int twiceLost = magnitudeOf<Int>(dividend - quotient * divisor) * 2;
  if (twiceLost == 0) return quotient;
  const Int whole = magnitudeOf(divisor);
  const int half = twiceLost == whole ? 0 : twiceLost < whole ? -1 : 1;
  const bool negative = (dividend < 0) != (divisor < 0);
  if (roundsAwayFromZero(rounding, negative, half, quotient % 2 != 0)) quotient += negative ? -1 : 1;
  return quotient;
}

// For the operators whose operands are first brought to the same scale.
Value alignedResult(Kind kind, Operator op, const Digits& a, const Digits& b) {
  const std::int64_t scale = std::max(a.scale(), b.scale());
  const std::int64_t zerosOfA = scale - a.scale();
  const std::int64_t zerosOfB = scale - b.scale();
  return withDigits(std::max(lengthOf(a, zerosOfA), lengthOf(b, zerosOfB)), [&]<typename Int>(const Int&) {
    const Int x = coefficientOf<Int>(a, zerosOfA);
    const Int y = coefficientOf<Int>(b, zerosOfB);
    if (op == Operator::Add) return valueOf(kind, x + y, scale);
    if (op == Operator::Subtract) return valueOf(kind, x - y, scale);
    if (op == Operator::Divide) return valueOf(kind, x / y, 0);
    Int rest = x % y;
    if (kind == Kind::Integer && rest < 0) rest += magnitudeOf(y);
    return valueOf(kind, rest, scale);
  });
}

Value product(Kind kind, const Digits& a, const Digits& b) {
  return withDigits(a.count() + b.count(), [&]<typename Int>(const Int&) {
    return valueOf(kind, coefficientOf<Int>(a) * coefficientOf<Int>(b), a.scale() + b.scale());
  });
}

// Divides `number` by `factor` as often as it can, and says how often.
template <typename Int>
std::int64_t removeFactor(Int& number, int factor) {
  std::int64_t times = 0;
  for (; number % factor == 0; number /= factor) ++times;
  return times;
}

// The fraction digits that the quotient of the two coefficients needs, or nothing if it never ends.
std::optional<std::int64_t> digitsUntilQuotientEnds(const Digits& a, const Digits& b) {
  if (a.isZero()) return 0;
  return withDigits(std::max(a.count(), b.count()), [&]<typename Int>(const Int&) -> std::optional<std::int64_t> {
    Int dividend = coefficientOf<Int>(a);
    Int divisor = coefficientOf<Int>(b);
    const std::int64_t twos = removeFactor(divisor, 2);
    const std::int64_t fives = removeFactor(divisor, 5);
    if (dividend % divisor != 0) return std::nullopt;
    return std::max({twos - removeFactor(dividend, 2), fives - removeFactor(dividend, 5), std::int64_t{0}});
  });
}

Value quotient(const Digits& a, const Digits& b) {
  if (const std::optional<std::int64_t> digits = digitsUntilQuotientEnds(a, b)) {
    return quotientAtScale(a, b, a.scale() - b.scale() + *digits, Rounding::Unnecessary);
  }
  const std::int64_t wholeDigits = a.wholeCount() - b.wholeCount() + (a.compareDigits(b) >= 0 ? 1 : 0);
  const std::int64_t scale = kQuotientDigits - wholeDigits;
  Value rounded = quotientAtScale(a, b, scale, Rounding::HalfEven);
  // Rounding 0.99... up makes one digit too many.
  if (scale > 0 && Digits(rounded).count() > kQuotientDigits)
    return quotientAtScale(a, b, scale - 1, Rounding::HalfEven);
  return rounded;
}

// A decimal of at most kGroupDigits.
struct Scaled {
  std::int64_t coefficient = 0;
  std::int64_t scale = 0;
};

std::optional<Scaled> scaledOfText(std::string_view text) {
  if (text.size() > kGroupDigits) return std::nullopt;
  const bool negative = text.starts_with('-');
  Scaled number;
  for (std::size_t at = negative ? 1 : 0; at < text.size(); ++at) {
    if (isDigit(text[at])) {
      number.coefficient = number.coefficient * 10 + (text[at] - '0');
    } else if (text[at] == '.') {
      number.scale = static_cast<std::int64_t>(text.size() - at - 1);
    } else {
      return std::nullopt;
    }
  }
  return Scaled{negative ? -number.coefficient : number.coefficient, number.scale};
}

std::optional<Scaled> scaledOf(const Value& number) {
  if (number.kind() == Kind::Integer) {
    const bool fits = number.asInteger() > -kPowersOfTen.back() && number.asInteger() < kPowersOfTen.back();
    return fits ? std::optional(Scaled{number.asInteger()}) : std::nullopt;
  }
  if (number.kind() != Kind::Double) return scaledOfText(number.chars());
  const auto printed = printsPlainly(number.asDouble()) ? shortDecimalOf(number.asDouble()) : std::nullopt;
  if (!printed) return std::nullopt;
  const auto coefficient = static_cast<std::int64_t>(printed->coefficient);
  return printed->scale == 0 ? Scaled{coefficient * 10, 1} : Scaled{coefficient, printed->scale};
}

bool raiseScale(Scaled& number, std::int64_t scale) {
  const std::int64_t zeros = scale - std::exchange(number.scale, scale);
  return !__builtin_mul_overflow(number.coefficient, kPowersOfTen[zeros], &number.coefficient);
}

Value decimalOf(Scaled number) {
  std::array<char, 3 * kGroupDigits> text;
  char* start = text.end();
  auto rest = static_cast<std::uint64_t>(magnitudeOf<Small>(number.coefficient));
  for (std::int64_t written = 0; rest != 0 || written <= number.scale; rest /= 10) {
    *--start = static_cast<char>('0' + rest % 10);
    if (++written == number.scale) *--start = '.';
  }
  if (number.coefficient < 0) *--start = '-';
  return Value::copy(Kind::Decimal, {start, text.end()});
}

}  // namespace

std::optional<Value> smallResult(Operator op, const Value& a, const Value& b) {
  if (op == Operator::Divide || op == Operator::Remainder) return std::nullopt;
  std::optional<Scaled> x = scaledOf(a);
  std::optional<Scaled> y = scaledOf(b);
  if (!x || !y) return std::nullopt;
  Scaled result{.scale = op == Operator::Multiply ? x->scale + y->scale : std::max(x->scale, y->scale)};
  const bool overflows =
      op == Operator::Multiply
          ? __builtin_mul_overflow(x->coefficient, y->coefficient, &result.coefficient)
          : !raiseScale(*x, result.scale) || !raiseScale(*y, result.scale) ||
                (op == Operator::Add ? __builtin_add_overflow(x->coefficient, y->coefficient, &result.coefficient)
                                     : __builtin_sub_overflow(x->coefficient, y->coefficient, &result.coefficient));
  return overflows ? std::nullopt : std::optional(decimalOf(result));
}

std::optional<Value> smallAtScale(const Value& number, std::int64_t scale, Rounding rounding) {
  std::optional<Scaled> known = scale >= 0 && scale <= kGroupDigits ? scaledOf(number) : std::nullopt;
  if (!known) return std::nullopt;
  if (scale < known->scale) {
    return decimalOf({roundedQuotient(known->coefficient, kPowersOfTen[known->scale - scale], rounding), scale});
  }
  return raiseScale(*known, scale) ? std::optional(decimalOf(*known)) : std::nullopt;
}

Value integerResult(Operator op, const Digits& a, const Digits& b) {
  return op == Operator::Multiply ? product(Kind::Integer, a, b) : alignedResult(Kind::Integer, op, a, b);
}

Value decimalResult(Operator op, const Digits& a, const Digits& b) {
  if (op == Operator::Multiply) return product(Kind::Decimal, a, b);
  return op == Operator::Divide ? quotient(a, b) : alignedResult(Kind::Decimal, op, a, b);
}

Value quotientAtScale(const Digits& a, const Digits& b, std::int64_t scale, Rounding rounding) {
  const std::int64_t shift = scale - a.scale() + b.scale();
  const std::int64_t zerosOfA = std::max<std::int64_t>(shift, 0);
  const std::int64_t zerosOfB = std::max<std::int64_t>(-shift, 0);
  return withDigits(std::max(lengthOf(a, zerosOfA), lengthOf(b, zerosOfB)), [&]<typename Int>(const Int&) {
    const Int result = roundedQuotient(coefficientOf<Int>(a, zerosOfA), coefficientOf<Int>(b, zerosOfB), rounding);
    return valueOf(Kind::Decimal, result, scale);
  });
}

Value power(const Digits& base, std::int64_t exponent) {
  std::int64_t scale = 0;
  if (__builtin_mul_overflow(base.scale(), exponent, &scale) || scale > kMostDigits || scale < -kMostDigits) {
    throwTooManyDigits();
  }
  // The powers of 0 and 1 depend only on whether the exponent is odd, however large it is.
  const bool repeats = base.isZero() || (base.count() == 1 && base.at(0) == '1');
  if (repeats && exponent > 2) exponent = 2 - exponent % 2;
  if (exponent > kMostWorkingDigits || base.count() * exponent > kMostWorkingDigits) throwTooManyDigits();
  if (exponent == 0) return Value::copy(Kind::Decimal, "1");
  return valueOf(Kind::Decimal, pow(coefficientOf<Big>(base), static_cast<unsigned>(exponent)), scale);
}

}  // namespace scriptella::exact
