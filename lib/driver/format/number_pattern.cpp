#include "driver/format/number_pattern.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "value/ascii.hpp"
#include "value/datetime.hpp"
#include "value/digits.hpp"
#include "value/errors.hpp"

namespace scriptella {
namespace {

bool take(std::string_view& text, char wanted) {
  const bool found = text.starts_with(wanted);
  if (found) text.remove_prefix(1);
  return found;
}

int takeRun(std::string_view& text, char wanted) {
  int count = 0;
  while (take(text, wanted)) ++count;
  return count;
}

// Moves a run of digits from `text` to the end of `digits`, and gives its length.
int takeDigits(std::string_view& text, std::string& digits) {
  std::size_t length = 0;
  for (; length < text.size() && isDigit(text[length]); ++length) digits += text[length];
  text.remove_prefix(length);
  return static_cast<int>(length);
}

// Reads a pattern from left to right.
class PatternReader {
 public:
  explicit PatternReader(std::string_view pattern) : pattern_(pattern), rest_(pattern) {}

  std::string affix() {
    std::string text;
    for (bool quoted = false;; rest_.remove_prefix(1)) {
      if (rest_.empty() && quoted) fail("a quote never closes");
      if (rest_.empty() || (!quoted && std::string_view("0#,.;").find(rest_[0]) != std::string_view::npos)) return text;
      if (rest_[0] == '\'' && !rest_.starts_with("''")) {
        quoted = !quoted;
        continue;
      }
      if (rest_[0] == '\'') rest_.remove_prefix(1);
      if (rest_[0] == '%' && !quoted) isPercent_ = true;
      text += rest_[0];
    }
  }

  NumberPattern::Shape digits() {
    NumberPattern::Shape shape;
    const std::string_view whole = rest_.substr(0, rest_.find_first_not_of("0#,"));
    rest_.remove_prefix(whole.size());
    if (whole.find('#', whole.find('0')) != std::string_view::npos) fail("# follows 0 before the decimal mark");
    if (whole.ends_with(',')) fail("no digit follows the group mark");
    shape.leastWhole = static_cast<int>(std::count(whole.begin(), whole.end(), '0'));
    if (const std::size_t mark = whole.rfind(','); mark != std::string_view::npos) {
      shape.groupSize = static_cast<int>(whole.size() - mark - 1);
    }
    if (take(rest_, '.')) {
      shape.leastFraction = takeRun(rest_, '0');
      shape.mostFraction = shape.leastFraction + takeRun(rest_, '#');
    }
    if (whole.empty() && shape.mostFraction == 0) fail("it has no 0 or #");
    if (shape.leastWhole == 0 && shape.leastFraction == 0) shape.leastWhole = 1;
    if (rest_.starts_with("E0")) {
      if (whole != "0") fail("an exponent needs exactly one 0 before the decimal mark");
      rest_.remove_prefix(1);
      shape.leastExponent = takeRun(rest_, '0');
    }
    return shape;
  }

  bool startsSecondPattern() { return take(rest_, ';') && !rest_.empty(); }

  void finish() const {
    if (!rest_.empty()) fail(inQuotes(rest_) + " is out of place; put literal text in single quotes");
  }

  [[nodiscard]] bool isPercent() const { return isPercent_; }

 private:
  [[noreturn]] void fail(const std::string& cause) const {
    throw Error("the number pattern " + inQuotes(pattern_) + " is invalid: " + cause);
  }

  const std::string_view pattern_;
  std::string_view rest_;
  bool isPercent_ = false;
};

// Less than, equal to or greater than 0 as a double's binary value is to the digits that it prints, signs aside.
int compareBinaryValue(double number, const Digits& printed) {
  constexpr int kPrecision = 60;
  std::array<char, kPrecision + kLongestDouble> text;
  const char* const end =
      std::to_chars(text.begin(), text.end(), number, std::chars_format::scientific, kPrecision).ptr;
  const int order = Digits(std::string_view(text.data(), end)).compare(printed);
  return number < 0 ? -order : order;
}

// Whether `number` rounds up when only its first `kept` digits stay.
bool roundsUp(const Value& number, const Digits& digits, std::int64_t kept) {
  if (digits.at(kept) != '5') return digits.at(kept) > '5';
  if (digits.count() - digits.trailingZeros() > kept + 1) return true;
  const int excess = number.kind() == Kind::Double ? compareBinaryValue(number.asDouble(), digits) : 0;
  return excess != 0 ? excess > 0 : (digits.at(kept - 1) - '0') % 2 != 0;
}

// The first `kept` digits, rounded half-even. A carry may add one in front.
std::string roundedDigits(const Value& number, const Digits& digits, std::int64_t kept) {
  if (kept > 2 * kMostDigits) throwTooManyDigits();
  std::string rounded;
  for (std::int64_t i = 0; i < kept; ++i) rounded += digits.at(i);
  if (!roundsUp(number, digits, kept)) return rounded;
  std::size_t nines = rounded.size();
  for (; nines > 0 && rounded[nines - 1] == '9'; --nines) rounded[nines - 1] = '0';
  if (nines == 0) return '1' + rounded;
  ++rounded[nines - 1];
  return rounded;
}

bool isNegative(const Value& number) {
  if (number.kind() == Kind::Integer) return number.asInteger() < 0;
  return number.kind() == Kind::Double ? std::signbit(number.asDouble()) : Digits(number).isNegative();
}

std::optional<std::int64_t> takeExponent(std::string_view& text) {
  if (!take(text, 'E') && !take(text, 'e')) return 0;
  const bool negative = take(text, '-');
  if (!negative) take(text, '+');
  std::uint32_t exponent = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), exponent);
  if (error != std::errc()) return std::nullopt;
  text.remove_prefix(static_cast<std::size_t>(end - text.data()));
  return negative ? -std::int64_t{exponent} : std::int64_t{exponent};
}

// What stands between the affixes. The text has no blanks around it, so neither need they.
std::optional<std::string_view> between(std::string_view text, const NumberPattern::Affixes& affixes) {
  std::string_view prefix = affixes.prefix;
  std::string_view suffix = affixes.suffix;
  while (!prefix.empty() && trimmed(prefix.substr(0, 1)).empty()) prefix.remove_prefix(1);
  while (!suffix.empty() && trimmed(suffix.substr(suffix.size() - 1)).empty()) suffix.remove_suffix(1);
  if (text.size() < prefix.size() + suffix.size() || !text.starts_with(prefix) || !text.ends_with(suffix)) {
    return std::nullopt;
  }
  return text.substr(prefix.size(), text.size() - prefix.size() - suffix.size());
}

}  // namespace

NumberPattern::NumberPattern(std::string_view pattern, const Locale& locale) : text_(pattern), locale_(locale) {
  PatternReader reader(pattern);
  positive_.prefix = reader.affix();
  shape_ = reader.digits();
  positive_.suffix = reader.affix();
  shift_ = reader.isPercent() ? 2 : 0;
  negative_ = positive_;
  if (reader.startsSecondPattern()) {
    negative_.prefix = reader.affix();
    reader.digits();
    negative_.suffix = reader.affix();
  }
  reader.finish();
  if (negative_ == positive_) negative_.prefix.insert(0, 1, '-');
}

void NumberPattern::format(Buffer& out, const Value& number) const {
  const bool isDouble = number.kind() == Kind::Double;
  if (isDouble && std::isnan(number.asDouble())) return out.append("NaN");
  const Affixes& affixes = isNegative(number) ? negative_ : positive_;
  out.append(affixes.prefix);
  if (isDouble && std::isinf(number.asDouble())) {
    out.append("\u221E");
  } else {
    formatFinite(out, number);
  }
  out.append(affixes.suffix);
}

void NumberPattern::formatFinite(Buffer& out, const Value& number) const {
  const Digits digits(number);
  const bool scientific = shape_.leastExponent > 0;
  const std::int64_t wholeCount = digits.isZero() ? 0 : digits.wholeCount() + shift_;
  if (!scientific && wholeCount > kMostDigits) throwTooManyDigits();
  const std::int64_t kept = (scientific ? 1 : wholeCount) + shape_.mostFraction;
  const std::string coefficient = roundedDigits(number, digits, kept);
  const int carried = scientific && static_cast<std::int64_t>(coefficient.size()) > kept ? 1 : 0;
  const Digits rounded(false, coefficient, shape_.mostFraction + carried);

  const std::int64_t point = rounded.wholeCount();
  for (std::int64_t left = std::max<std::int64_t>(point, shape_.leastWhole); left > 0; --left) {
    out.append(rounded.at(point - left));
    if (shape_.groupSize > 0 && left > 1 && (left - 1) % shape_.groupSize == 0) out.append(locale_.groupMark);
  }
  int shown = shape_.mostFraction;
  while (shown > shape_.leastFraction && rounded.at(point + shown - 1) == '0') --shown;
  if (shown > 0) out.append(locale_.decimalMark);
  for (int i = 0; i < shown; ++i) out.append(rounded.at(point + i));
  if (!scientific) return;

  const std::int64_t exponent = digits.isZero() ? 0 : wholeCount - 1 + carried;
  out.append(exponent < 0 ? "E-" : "E");
  appendZeroPadded(out, static_cast<std::uint64_t>(std::abs(exponent)), shape_.leastExponent);
}

Value NumberPattern::parse(std::string_view text) const {
  const std::string_view bare = trimmed(text);
  std::optional<Value> number;
  if (std::optional<std::string_view> inner = between(bare, positive_)) {
    take(*inner, '+');
    number = parseBetween(*inner, false);
  } else if (bare.starts_with('+') && (inner = between(bare.substr(1), positive_))) {
    number = parseBetween(*inner, false);
  }
  if (const std::optional<std::string_view> inner = number ? std::nullopt : between(bare, negative_)) {
    number = parseBetween(*inner, true);
  }
  if (!number) {
    throw Error(inQuotes(text) + " does not fit the number pattern " + inQuotes(text_) + " in the locale " +
                std::string(locale_.name));
  }
  return std::move(*number);
}

// False if group marks stand anywhere but between whole groups.
bool NumberPattern::takeWholeDigits(std::string_view& text, std::string& digits) const {
  const int groupSize = shape_.groupSize > 0 ? shape_.groupSize : 3;
  const int first = takeDigits(text, digits);
  if (text.empty() || locale_.groupMarkLength(text) == 0) return true;
  // Unless the pattern pads, `0,125` is a fraction from another locale.
  if (first == 0 || first > groupSize || (digits.front() == '0' && shape_.leastWhole <= groupSize)) return false;
  while (const std::size_t mark = locale_.groupMarkLength(text)) {
    text.remove_prefix(mark);
    if (takeDigits(text, digits) != groupSize) return false;
  }
  return true;
}

std::optional<Value> NumberPattern::parseBetween(std::string_view text, bool negative) const {
  std::string digits;
  if (!takeWholeDigits(text, digits)) return std::nullopt;
  std::int64_t scale = shift_ + (take(text, locale_.decimalMark) ? takeDigits(text, digits) : 0);
  const std::optional<std::int64_t> exponent = takeExponent(text);
  if (digits.empty() || !exponent || !text.empty()) return std::nullopt;
  scale -= *exponent;
  for (; scale > 0 && digits.ends_with('0'); --scale) digits.pop_back();
  const Digits number(negative, digits, scale);
  return scale <= 0 || number.isZero() ? number.toInteger() : number.toDecimal();
}

}  // namespace scriptella
