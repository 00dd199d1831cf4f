// Classifies values. This runs for every field of a source, so the usual ones are told without parsing them.
#include "commands/copy/value_class.hpp"

#include <cmath>
#include <limits>

#include "value/ascii.hpp"
#include "value/json/tokens.hpp"
#include "value/number.hpp"

namespace scriptella::copy {
namespace {

constexpr std::size_t kDigitsOfDouble = std::numeric_limits<double>::digits10;
constexpr std::int64_t kLargestSafeInteger = std::int64_t{1} << std::numeric_limits<double>::digits;
constexpr int kNumberClasses = 5;

// The class of the text that spells a number of this class.
constexpr ValueClass textClassOf(ValueClass number) {
  return static_cast<ValueClass>(static_cast<int>(number) - static_cast<int>(ValueClass::Integer) +
                                 static_cast<int>(ValueClass::IntegerText));
}
static_assert(textClassOf(ValueClass::LongNumber) == ValueClass::LongNumberText);

std::size_t skipDigits(std::string_view text, std::size_t at) {
  while (at < text.size() && isDigit(text[at])) ++at;
  return at;
}

bool isWholeInteger(double number) { return std::trunc(number) == number && std::abs(number) < 0x1p63; }

ValueClass classOfExactNumber(const Value& number) {
  if (number.kind() == Kind::Integer) {
    const bool isSafe = number.asInteger() >= -kLargestSafeInteger && number.asInteger() <= kLargestSafeInteger;
    return isSafe || losslessDouble(number) ? ValueClass::Integer : ValueClass::LargeInteger;
  }
  const std::optional<double> kept = losslessDouble(number);
  if (!kept) return ValueClass::LongNumber;
  return isWholeInteger(*kept) ? ValueClass::WholeDecimal : ValueClass::Fraction;
}

// For a JSON number that is short and has no exponent, its class. Otherwise Null.
ValueClass classOfShortNumber(std::string_view text) {
  const std::size_t start = text.front() == '-' ? 1 : 0;
  const std::size_t point = skipDigits(text, start);
  if (text.size() > kDigitsOfDouble || point == start || (text[start] == '0' && point > start + 1)) {
    return ValueClass::Null;
  }
  if (point == text.size()) return ValueClass::Integer;
  if (text[point] != '.' || point + 1 == text.size() || skipDigits(text, point + 1) != text.size()) {
    return ValueClass::Null;
  }
  return text.find_last_not_of('0') == point ? ValueClass::WholeDecimal : ValueClass::Fraction;
}

// By SQLite's rule, the widest.
bool readsAsNumber(std::string_view text) {
  text = trimmed(text);
  if (text.starts_with('+') || text.starts_with('-')) text.remove_prefix(1);
  std::size_t end = skipDigits(text, 0);
  const bool hasPoint = end < text.size() && text[end] == '.';
  if (hasPoint) end = skipDigits(text, end + 1);
  if (end == (hasPoint ? 1 : 0)) return false;
  if (end == text.size()) return true;
  if (lowerAscii(text[end++]) != 'e') return false;
  if (end < text.size() && (text[end] == '+' || text[end] == '-')) ++end;
  return end < text.size() && skipDigits(text, end) == text.size();
}

ValueClass classOfText(std::string_view text) {
  if (text.empty()) return ValueClass::EmptyText;
  if (static_cast<unsigned char>(text.front()) > '9') return ValueClass::Text;
  if (const ValueClass number = classOfShortNumber(text); number != ValueClass::Null) return textClassOf(number);
  if (!readsAsNumber(text)) return ValueClass::Text;
  const bool isPlain = text.size() <= kLongestJsonNumber && text.find_first_of("eE") == std::string_view::npos;
  const std::optional<Value> number = isPlain ? parseJsonNumber(text) : std::nullopt;
  return number ? textClassOf(classOfExactNumber(*number)) : ValueClass::OddNumberText;
}

}  // namespace

ValueClass classOf(const Value& value) noexcept {
  switch (value.kind()) {
    case Kind::Null:
      return ValueClass::Null;
    case Kind::Boolean:
      return ValueClass::Boolean;
    case Kind::Text:
      return value.form() == Form::JsonText ? ValueClass::Nested : classOfText(value.chars());
    case Kind::Decimal:
      if (const ValueClass number = classOfShortNumber(value.chars()); number != ValueClass::Null) {
        return number == ValueClass::Integer ? ValueClass::WholeDecimal : number;
      }
      [[fallthrough]];
    case Kind::Integer:
    case Kind::BigInteger:
      return classOfExactNumber(value);
    case Kind::Double:
      return isWholeInteger(value.asDouble()) ? ValueClass::WholeDouble : ValueClass::FractionalDouble;
    case Kind::Instant:
    case Kind::Timestamp:
      return ValueClass::Timestamp;
    case Kind::Date:
      return ValueClass::Date;
    case Kind::Bytes:
      return ValueClass::Binary;
    case Kind::List:
    case Kind::Map:
      return ValueClass::Nested;
    default:
      return ValueClass::Other;
  }
}

ClassSet asNumbers(ClassSet texts) noexcept {
  ClassSet numbers = texts - kNumberTexts - ClassSet{ValueClass::EmptyText};
  for (int offset = 0; offset < kNumberClasses; ++offset) {
    const auto number = static_cast<ValueClass>(static_cast<int>(ValueClass::Integer) + offset);
    if (texts.hasAny({textClassOf(number)})) numbers.add(number);
  }
  return numbers;
}

}  // namespace scriptella::copy
