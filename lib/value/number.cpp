#include "value/number.hpp"

#include <charconv>
#include <cmath>
#include <limits>

#include "value/ascii.hpp"
#include "value/digits.hpp"
#include "value/errors.hpp"

namespace scriptella {
namespace {

// Moves past a run of digits, and says whether there was one.
bool skipDigits(const char*& at, const char* end) {
  const char* const start = at;
  while (at != end && isDigit(*at)) ++at;
  return at != start;
}

Value integerOrBig(std::string_view digits) {
  std::int64_t number = 0;
  if (std::from_chars(digits.data(), digits.data() + digits.size(), number).ec != std::errc()) {
    return Value::view(Kind::BigInteger, digits);
  }
  return Value::integer(number, number == 0 && digits.front() == '-' ? Form::NegativeZero : Form::Plain);
}

bool isFinite(const Value& number) { return number.kind() != Kind::Double || std::isfinite(number.asDouble()); }

// Whether doubles order this number among others like it just as its digits do.
bool comparesAsDouble(const Value& number) {
  constexpr std::int64_t kLargestExact = std::int64_t{1} << 53;
  if (number.kind() == Kind::Integer) return number.asInteger() > -kLargestExact && number.asInteger() < kLargestExact;
  return number.kind() == Kind::Double;
}

// The nearest double of a decimal with few digits and no exponent; no other such decimal has the same. NaN for others.
double nearestToShortDecimal(std::string_view text) noexcept {
  constexpr double kNone = std::numeric_limits<double>::quiet_NaN();
  if (text.size() > kDoubleDigits) return kNone;
  const bool negative = text.starts_with('-');
  std::int64_t coefficient = 0;
  std::size_t scale = 0;
  for (std::size_t i = negative ? 1 : 0; i < text.size(); ++i) {
    if (isDigit(text[i])) {
      coefficient = coefficient * 10 + (text[i] - '0');
    } else if (text[i] == '.') {
      scale = text.size() - 1 - i;
    } else {
      return kNone;
    }
  }
  const double magnitude = static_cast<double>(coefficient) / kExactPowersOfTen[scale];
  return negative ? -magnitude : magnitude;
}

// A double that is ordered among others like it just as the number's digits are, or NaN.
double comparableDouble(const Value& number) noexcept {
  if (number.kind() == Kind::Decimal) return nearestToShortDecimal(number.chars());
  return comparesAsDouble(number) ? nearestDouble(number) : std::numeric_limits<double>::quiet_NaN();
}

}  // namespace

std::optional<Value> parseJsonNumber(std::string_view text) noexcept {
  const char* at = text.data();
  const char* const end = at + text.size();
  if (at != end && *at == '-') ++at;
  if (at != end && *at == '0') {
    ++at;
  } else if (!skipDigits(at, end)) {
    return std::nullopt;
  }
  if (at == end) return integerOrBig(text);
  if (*at == '.' && !skipDigits(++at, end)) return std::nullopt;
  if (at != end && lowerAscii(*at) == 'e') {
    if (++at != end && (*at == '+' || *at == '-')) ++at;
    if (!skipDigits(at, end)) return std::nullopt;
  }
  if (at != end) return std::nullopt;
  return Value::view(Kind::Decimal, text, Form::JsonNumber);
}

Value Value::number(std::string_view digits) {
  const std::optional<Value> parsed = parseJsonNumber(digits);
  if (!parsed) throw Error(inQuotes(digits) + " is not a number");
  return parsed->owned();
}

std::partial_ordering compareNumbers(const Value& a, const Value& b) {
  if (a.kind() == Kind::Integer && b.kind() == Kind::Integer) return a.asInteger() <=> b.asInteger();
  const std::partial_ordering quick = comparableDouble(a) <=> comparableDouble(b);
  if (quick != std::partial_ordering::unordered) return quick;
  if (a.kind() == Kind::Double && b.kind() == Kind::Double) return quick;
  if (!isFinite(a)) return a.asDouble() <=> 0.0;
  if (!isFinite(b)) return 0.0 <=> b.asDouble();
  return Digits(a).compare(Digits(b)) <=> 0;
}

double nearestDouble(const Value& number) noexcept {
  if (number.kind() == Kind::Double) return number.asDouble();
  if (number.kind() == Kind::Integer) return static_cast<double>(number.asInteger());
  const std::string_view text = number.chars();
  double nearest = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), nearest).ec == std::errc()) return nearest;
  const double magnitude = Digits(text).wholeCount() > 0 ? std::numeric_limits<double>::infinity() : 0.0;
  return text.starts_with('-') ? -magnitude : magnitude;
}

std::optional<double> losslessDouble(const Value& number) noexcept {
  const double nearest = nearestDouble(number);
  if (comparesAsDouble(number)) return nearest;
  const bool fewDigits = number.kind() == Kind::Decimal && number.chars().size() <= kDoubleDigits;
  if (fewDigits && std::isnormal(nearest)) return nearest;
  if (std::isfinite(nearest) && Digits(number).compare(Digits(Value::real(nearest))) == 0) return nearest;
  return std::nullopt;
}

void appendInteger(Buffer& out, std::int64_t number) {
  constexpr std::size_t kLongest = 20;
  char* const start = out.room(kLongest);
  out.extendTo(std::to_chars(start, start + kLongest, number).ptr);
}

void appendDouble(Buffer& out, double number) { out.extendTo(writeDouble(out.room(kLongestDouble), number)); }

void appendPlainDigits(Buffer& out, const Value& number) {
  if (number.kind() == Kind::Integer) {
    appendInteger(out, number.asInteger());
  } else if (number.kind() != Kind::Double && number.chars().size() <= kMostDigits &&
             number.chars().find_first_of("eE") == std::string_view::npos) {
    out.append(number.chars());
  } else {
    Digits(number).appendPlain(out);
  }
}

}  // namespace scriptella
