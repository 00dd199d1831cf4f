#include "value/digits.hpp"

#include <fmt/compile.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <string>

#include "scriptella/errors.hpp"
#include "value/ascii.hpp"

namespace scriptella {
namespace {

// An exponent stops growing here, far beyond any number that can be computed with, so that sums of scales never wrap.
constexpr std::int64_t kLargestExponent = 100'000'000'000'000'000;

char* write(char* out, std::string_view text) { return std::copy(text.begin(), text.end(), out); }

std::string_view takeDigits(std::string_view& text) {
  std::size_t length = 0;
  while (length < text.size() && isDigit(text[length])) ++length;
  const std::string_view digits = text.substr(0, length);
  text.remove_prefix(length);
  return digits;
}

// Drops a leading sign, and says whether it was a minus.
bool takeSign(std::string_view& text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  return negative;
}

char* writeShort(char* out, ShortDecimal magnitude) {
  std::array<char, kLongestDouble> digits;
  char* const end = std::to_chars(digits.begin(), digits.end(), static_cast<std::uint64_t>(magnitude.coefficient)).ptr;
  if (magnitude.scale == 0) return write(std::copy(digits.data(), end, out), ".0");
  const std::ptrdiff_t whole = end - digits.data() - magnitude.scale;
  if (whole <= 0) return std::copy(digits.data(), end, std::fill_n(write(out, "0."), -whole, '0'));
  return std::copy(digits.data() + whole, end, write(std::copy_n(digits.data(), whole, out), "."));
}

char* writeScientific(char* out, const Digits& digits) {
  *out++ = digits.at(0);
  *out++ = '.';
  const std::int64_t shown = std::max<std::int64_t>(digits.count() - digits.trailingZeros(), 2);
  for (std::int64_t i = 1; i < shown; ++i) *out++ = digits.at(i);
  *out++ = 'E';
  constexpr int kLongestExponent = 4;
  return std::to_chars(out, out + kLongestExponent, digits.wholeCount() - 1).ptr;
}

}  // namespace

void throwTooManyDigits() { throw Error("overflow: the number needs more than 10,000 digits"); }

std::optional<ShortDecimal> shortDecimalOf(double number) noexcept {
  constexpr int kLongestFraction = 6;
  for (int scale = 0; scale <= kLongestFraction; ++scale) {
    const double scaled = number * kExactPowersOfTen[scale];
    if (!(std::abs(scaled) < kExactPowersOfTen[kDoubleDigits])) break;
    const auto coefficient = static_cast<double>(static_cast<std::int64_t>(scaled + std::copysign(0.5, scaled)));
    // No two numbers of so few digits share a double, so these are the ones that it prints.
    if (coefficient / kExactPowersOfTen[scale] == number) return ShortDecimal{coefficient, scale};
  }
  return std::nullopt;
}

char* writeDouble(char* out, double number) noexcept {
  if (std::isnan(number)) return write(out, "NaN");
  if (std::signbit(number)) *out++ = '-';
  const double magnitude = std::abs(number);
  if (std::isinf(magnitude)) return write(out, "Infinity");
  if (printsPlainly(magnitude)) {
    const std::optional<ShortDecimal> known = shortDecimalOf(magnitude);
    // In this range fmt writes no exponent, and what is not short has a fraction.
    return known ? writeShort(out, *known) : fmt::format_to(out, FMT_COMPILE("{}"), magnitude);
  }
  std::array<char, kLongestDouble> shortest;
  const char* const end = fmt::format_to(shortest.data(), FMT_COMPILE("{}"), magnitude);
  return writeScientific(out, Digits(std::string_view(shortest.data(), end)));
}

Digits::Digits(const Value& number) {
  if (number.kind() == Kind::Integer) {
    read({printed_.data(), std::to_chars(printed_.begin(), printed_.end(), number.asInteger()).ptr});
  } else if (number.kind() == Kind::Double) {
    const std::string_view text(printed_.data(), writeDouble(printed_.data(), number.asDouble()));
    if (!std::isfinite(number.asDouble())) throw Error(std::string(text) + " is not a finite number");
    read(text);
  } else {
    read(number.chars());
  }
}

Digits::Digits(bool negative, std::string_view coefficient, std::int64_t scale) noexcept
    : head_(coefficient), scale_(scale), negative_(negative) {
  dropLeadingZeros();
}

void Digits::read(std::string_view text) noexcept {
  negative_ = takeSign(text);
  head_ = takeDigits(text);
  if (text.starts_with('.')) {
    text.remove_prefix(1);
    tail_ = takeDigits(text);
  }
  scale_ = static_cast<std::int64_t>(tail_.size());
  if (!text.empty()) {
    text.remove_prefix(1);
    const bool small = takeSign(text);
    std::int64_t exponent = 0;
    for (const char digit : text) exponent = std::min(exponent * 10 + (digit - '0'), kLargestExponent);
    scale_ += small ? exponent : -exponent;
  }
  dropLeadingZeros();
}

void Digits::dropLeadingZeros() noexcept {
  while (head_.starts_with('0')) head_.remove_prefix(1);
  while (head_.empty() && tail_.starts_with('0')) tail_.remove_prefix(1);
}

std::int64_t Digits::trailingZeros() const noexcept {
  std::int64_t zeros = 0;
  while (zeros < count() && at(count() - 1 - zeros) == '0') ++zeros;
  return zeros;
}

int Digits::compareDigits(const Digits& other) const noexcept {
  const std::int64_t longest = std::max(count(), other.count());
  for (std::int64_t i = 0; i < longest; ++i) {
    if (at(i) != other.at(i)) return at(i) - other.at(i);
  }
  return 0;
}

int Digits::compare(const Digits& other) const noexcept {
  const auto signOf = [](const Digits& digits) { return digits.isZero() ? 0 : digits.negative_ ? -1 : 1; };
  const int sign = signOf(*this);
  if (sign == 0 || sign != signOf(other)) return sign - signOf(other);
  if (wholeCount() != other.wholeCount()) return wholeCount() < other.wholeCount() ? -sign : sign;
  return sign * compareDigits(other);
}

std::int64_t Digits::plainCount() const noexcept {
  return (isZero() ? 0 : std::max<std::int64_t>(wholeCount(), 0)) + std::max<std::int64_t>(scale_, 0);
}

// Besides the digits it writes at most "-0.".
char* Digits::writePlain(char* out) const noexcept {
  if (isNegative()) *out++ = '-';
  const std::int64_t whole = wholeCount();
  if (isZero() || whole <= 0) {
    *out++ = '0';
  } else {
    for (std::int64_t i = 0; i < whole; ++i) *out++ = at(i);
  }
  if (scale_ > 0) *out++ = '.';
  for (std::int64_t i = whole; i < count(); ++i) *out++ = at(i);
  return out;
}

void Digits::appendPlain(Buffer& out) const {
  if (!fitsPlain()) throwTooManyDigits();
  out.extendTo(writePlain(out.room(static_cast<std::size_t>(plainCount()) + 3)));
}

Value Digits::toDecimal() const {
  constexpr std::int64_t kShort = 60;
  if (plainCount() <= kShort) {
    std::array<char, kShort + 3> text;
    return Value::copy(Kind::Decimal, {text.data(), writePlain(text.data())});
  }
  Buffer text;
  appendPlain(text);
  return Value::copy(Kind::Decimal, text.view());
}

Value Digits::toInteger() const {
  constexpr std::int64_t kAlwaysFit = 18;
  if (isZero()) return Value::integer(0);
  if (wholeCount() <= kAlwaysFit) {
    std::int64_t magnitude = 0;
    for (std::int64_t i = 0; i < wholeCount(); ++i) magnitude = magnitude * 10 + (at(i) - '0');
    return Value::integer(negative_ ? -magnitude : magnitude);
  }
  if (wholeCount() > kMostDigits) throwTooManyDigits();
  std::string text = negative_ ? "-" : "";
  for (std::int64_t i = 0; i < wholeCount(); ++i) text += at(i);
  return Value::number(text);
}

}  // namespace scriptella
