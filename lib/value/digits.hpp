// A finite number of any kind, seen as a sign, decimal digits and a scale: 10.50 is 1050 with scale 2.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "scriptella/value.hpp"
#include "value/buffer.hpp"

namespace scriptella {

// The most digits that a computed or written-out number may have.
constexpr std::int64_t kMostDigits = 10000;
// A double keeps any number of this many digits.
constexpr std::int64_t kDoubleDigits = 15;
constexpr std::size_t kLongestDouble = 32;

[[noreturn]] void throwTooManyDigits();

// Whether the text of a double has no exponent.
constexpr bool printsPlainly(double number) noexcept {
  const double magnitude = number < 0 ? -number : number;
  return magnitude == 0 || (magnitude >= 1e-3 && magnitude < 1e7);
}
// Writes the text of `number`, at most kLongestDouble bytes, and returns its end.
char* writeDouble(char* out, double number) noexcept;

class Digits {
 public:
  // Borrows from `number`. A double counts as the digits that it prints. Throws Error for NaN and infinity.
  explicit Digits(const Value& number);
  // Borrows `text`, which must be numeric text without blanks around it.
  explicit Digits(std::string_view text) noexcept { read(text); }
  // The number whose digits are `coefficient`, which is borrowed.
  Digits(bool negative, std::string_view coefficient, std::int64_t scale) noexcept;
  Digits(const Digits&) = delete;
  Digits& operator=(const Digits&) = delete;

  [[nodiscard]] bool isZero() const noexcept { return count() == 0; }
  [[nodiscard]] bool isNegative() const noexcept { return negative_ && !isZero(); }
  [[nodiscard]] std::int64_t scale() const noexcept { return scale_; }
  // The digits are counted from the first that is not zero, so zero has none.
  [[nodiscard]] std::int64_t count() const noexcept { return static_cast<std::int64_t>(head_.size() + tail_.size()); }
  // '0' outside them.
  [[nodiscard]] char at(std::int64_t position) const noexcept {
    if (position < 0 || position >= count()) return '0';
    const auto index = static_cast<std::size_t>(position);
    return index < head_.size() ? head_[index] : tail_[index - head_.size()];
  }
  // How many of them stand before the point. Negative if zeros follow the point.
  [[nodiscard]] std::int64_t wholeCount() const noexcept { return count() - scale_; }
  [[nodiscard]] std::int64_t trailingZeros() const noexcept;

  // Less than, equal to or greater than 0, as the digits alone compare, with the first of each aligned.
  [[nodiscard]] int compareDigits(const Digits& other) const noexcept;
  [[nodiscard]] int compare(const Digits& other) const noexcept;

  // Whether its text without an exponent has at most kMostDigits.
  [[nodiscard]] bool fitsPlain() const noexcept { return plainCount() <= kMostDigits; }
  // These three throw Error unless it does.
  void appendPlain(Buffer& out) const;
  [[nodiscard]] Value toDecimal() const;
  // Without the fraction.
  [[nodiscard]] Value toInteger() const;

 private:
  void read(std::string_view text) noexcept;
  void dropLeadingZeros() noexcept;
  [[nodiscard]] std::int64_t plainCount() const noexcept;
  char* writePlain(char* out) const noexcept;

  // The digits are in two parts because the text has a point between them.
  std::string_view head_;
  std::string_view tail_;
  std::int64_t scale_ = 0;
  bool negative_ = false;
  std::array<char, kLongestDouble> printed_;
};

// A number of at most kDoubleDigits with a short fraction. Doubles compute exactly with such coefficients.
struct ShortDecimal {
  double coefficient;  // A whole number.
  int scale;
};

// With the least scale that holds the digits that `number` prints. Nothing if there are too many.
std::optional<ShortDecimal> shortDecimalOf(double number) noexcept;

// The powers of ten that a double holds exactly.
constexpr std::array<double, 23> kExactPowersOfTen = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                      1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                                      1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

}  // namespace scriptella
