// Sorts values into the classes that decide a column's type, and whether a column that exists would change them.
#pragma once

#include <cstdint>
#include <initializer_list>

#include "scriptella/value.hpp"

namespace scriptella::copy {

enum class ValueClass : std::uint8_t {
  Null,
  Boolean,
  Integer,       // That a double keeps too.
  LargeInteger,  // Within 64 bits.
  WholeDecimal,  // `2.0`, `1e3`; a double keeps it.
  Fraction,      // A double keeps it.
  LongNumber,    // Neither 64 bits nor a double keep it.
  WholeDouble,
  FractionalDouble,
  Timestamp,
  Date,
  Binary,
  Nested,
  Other,
  // Text. The five after EmptyText are JSON numbers without an exponent, classed like the numbers above.
  EmptyText,
  IntegerText,
  LargeIntegerText,
  WholeDecimalText,
  FractionText,
  LongNumberText,
  OddNumberText,  // A database would read it as a number, and write it back otherwise: `007`, `+49`, `1e5`.
  Text,
};

ValueClass classOf(const Value& value) noexcept;

class ClassSet {
 public:
  constexpr ClassSet(std::initializer_list<ValueClass> classes = {}) noexcept {
    for (const ValueClass each : classes) add(each);
  }

  // Null is in no set.
  constexpr void add(ValueClass each) noexcept { bits_ |= (1U << static_cast<unsigned>(each)) & ~1U; }
  [[nodiscard]] constexpr bool empty() const noexcept { return bits_ == 0; }
  [[nodiscard]] constexpr bool hasAny(ClassSet others) const noexcept { return (bits_ & others.bits_) != 0; }
  // Whether it has some of them, and nothing else.
  [[nodiscard]] constexpr bool isAll(ClassSet allowed) const noexcept { return !empty() && (*this - allowed).empty(); }

  constexpr ClassSet operator|(ClassSet others) const noexcept {
    others.bits_ |= bits_;
    return others;
  }
  constexpr ClassSet operator-(ClassSet others) const noexcept {
    others.bits_ = bits_ & ~others.bits_;
    return others;
  }

 private:
  std::uint32_t bits_ = 0;
};

constexpr ClassSet kIntegers{ValueClass::Integer, ValueClass::LargeInteger};
constexpr ClassSet kDoubles{ValueClass::WholeDouble, ValueClass::FractionalDouble};
constexpr ClassSet kKeptByDouble =
    kDoubles | ClassSet{ValueClass::Integer, ValueClass::WholeDecimal, ValueClass::Fraction};
constexpr ClassSet kNumbers = kKeptByDouble | kIntegers | ClassSet{ValueClass::LongNumber};
constexpr ClassSet kIntegerTexts{ValueClass::IntegerText, ValueClass::LargeIntegerText};
constexpr ClassSet kNumberTexts =
    kIntegerTexts | ClassSet{ValueClass::WholeDecimalText, ValueClass::FractionText, ValueClass::LongNumberText};
constexpr ClassSet kTexts = kNumberTexts | ClassSet{ValueClass::EmptyText, ValueClass::OddNumberText, ValueClass::Text};

// `texts`, with each JSON number read as one and each empty text as null.
ClassSet asNumbers(ClassSet texts) noexcept;

}  // namespace scriptella::copy
