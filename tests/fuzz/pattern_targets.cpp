// Date, number and choice patterns. An input is a pattern on one line, and then text for it to parse.
#include <array>
#include <limits>

#include "driver/format/choice_pattern.hpp"
#include "fuzz/fuzz.hpp"
#include "value/date_pattern.hpp"
#include "value/number.hpp"

namespace scriptella::fuzz {
namespace {

template <typename Pattern, typename... Zone>
std::string formatted(const Pattern& pattern, const Value& value, const Zone&... zone) {
  Buffer out;
  pattern.format(out, value, zone...);
  requireUtf8(out.view());
  return out.str();
}

void requireDateReadsBack(const Value& date) {
  static const DatePattern kWhole("G yyyy-MM-dd HH:mm:ss.SSS");
  const TimeZone utc;
  const std::string text = formatted(kWhole, date, utc);
  // A year may have more digits than are read.
  const auto again = unlessRefused([&] { return kWhole.parse(text, utc); });
  require(!again || again->seconds() == date.seconds(), "a written date reads back", text);
}

template <typename Pattern>
void exercise(const Pattern& pattern, std::string_view text) {
  const auto parsed = unlessRefused([&] { return pattern.parse(text); });
  for (const Value& number : {parsed.value_or(Value::integer(0)), parseJsonNumber(text).value_or(Value::real(-0.015)),
                              Value::integer(std::numeric_limits<std::int64_t>::min()),
                              Value::real(std::numeric_limits<double>::infinity())}) {
    unlessRefused([&] { return pattern.parse(formatted(pattern, number)); });
  }
}

}  // namespace

void datePatterns(std::string_view input) {
  static const std::array kZones{TimeZone(), TimeZone::named("Europe/Berlin"), TimeZone::named("America/St_Johns")};
  const TimeZone& zone = kZones[takeChoice(input, kZones.size())];
  const auto pattern = unlessRefused([&] { return DatePattern(takeLine(input)); });
  if (!pattern) return;
  const auto parsed = unlessRefused([&] { return pattern->parse(input, zone); });
  if (parsed) requireDateReadsBack(*parsed);
  for (const Value& date : {parsed.value_or(Value::date(0)), parseIsoDate(input).value_or(Value::time(86'399, 1)),
                            instantOfMillis(std::numeric_limits<std::int64_t>::min()),
                            instantOfMillis(std::numeric_limits<std::int64_t>::max())}) {
    unlessRefused([&] { return pattern->parse(formatted(*pattern, date, zone), zone); });
  }
}

void numberPatterns(std::string_view input) {
  const Locale& locale = Locale::named(std::array{"en", "de", "fr"}[takeChoice(input, 3)]);
  const std::string_view text = takeLine(input);
  if (const auto choices = unlessRefused([&] { return ChoicePattern(text, locale); })) exercise(*choices, input);
  const auto pattern = unlessRefused([&] { return NumberPattern(text, locale); });
  if (!pattern) return;
  exercise(*pattern, input);
  // Digits in the text around the number, or a negative form without a sign, would make it ambiguous.
  if (text.find_first_of("';123456789") != std::string_view::npos) return;
  const Value number = Value::integer(-7000);
  const std::string written = formatted(*pattern, number);
  const auto again = unlessRefused([&] { return pattern->parse(written); });
  require(again && std::is_eq(compareNumbers(*again, number)), "a written number reads back", written);
}

}  // namespace scriptella::fuzz
