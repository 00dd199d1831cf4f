#include "driver/format/conversion.hpp"

#include <array>
#include <span>

#include "driver/format/choice_pattern.hpp"
#include "value/ascii.hpp"
#include "value/date_pattern.hpp"
#include "value/errors.hpp"
#include "value/text.hpp"

namespace scriptella {
namespace {

// A name for a pattern. The first of each list is the default.
struct Style {
  std::string_view name;
  std::string_view pattern;
};

constexpr auto kNumberStyles =
    std::to_array<Style>({{"", kDefaultNumberPattern}, {"integer", "#,##0"}, {"percent", "#,##0%"}});
constexpr auto kDateStyles = std::to_array<Style>(
    {{"medium", "MMM d, yyyy"}, {"short", "M/d/yy"}, {"long", "MMMM d, yyyy"}, {"full", "EEEE, MMMM d, yyyy"}});
constexpr auto kTimeStyles =
    std::to_array<Style>({{"medium", "h:mm:ss a"}, {"short", "h:mm a"}, {"long", "h:mm:ss a z"}});

const Style* findStyle(std::span<const Style> styles, std::string_view name) {
  name = trimmed(name);
  for (const Style& style : styles) {
    if (name.empty() || equalsIgnoringCase(style.name, name)) return &style;
  }
  return nullptr;
}

[[noreturn]] void throwWrongKind(const Value& value, const char* wanted) {
  throw Error(std::string("the format needs ") + wanted + ", but the value is of type " +
              std::string(kindName(value.kind())));
}

Value requiredDate(const Value& value) {
  if (value.kind() == Kind::Integer) return instantOfMillis(value.asInteger());
  if (!value.isDate()) throwWrongKind(value, "a date or an integer of milliseconds");
  return value.borrowed();
}

// For NumberPattern and ChoicePattern.
template <typename Pattern>
class NumberConversion final : public Conversion {
 public:
  NumberConversion(std::string_view pattern, const Locale& locale) : pattern_(pattern, locale) {}

  void format(Buffer& out, const Value& value, const TimeZone& /*zone*/) const override {
    if (!value.isNumber()) throwWrongKind(value, "a number");
    pattern_.format(out, value);
  }
  [[nodiscard]] Value parse(std::string_view text, const TimeZone& /*zone*/) const override {
    return pattern_.parse(text);
  }

 private:
  const Pattern pattern_;
};

class DateConversion final : public Conversion {
 public:
  explicit DateConversion(DatePattern pattern) : pattern_(std::move(pattern)) {}

  void format(Buffer& out, const Value& value, const TimeZone& zone) const override {
    pattern_.format(out, requiredDate(value), zone);
  }
  [[nodiscard]] Value parse(std::string_view text, const TimeZone& zone) const override {
    return pattern_.parse(text, zone);
  }

 private:
  const DatePattern pattern_;
};

class TimestampConversion final : public Conversion {
 public:
  void format(Buffer& out, const Value& value, const TimeZone& zone) const override {
    const Seconds clock = clockOf(requiredDate(value), zone);
    appendText(out, Value::timestamp(clock.seconds, clock.nanos, Form::Clock), zone);
  }
  // Reading it as UTC keeps the clock time, even one that the job's zone skips.
  [[nodiscard]] Value parse(std::string_view text, const TimeZone& /*zone*/) const override {
    const Value clock = (text.find('.') == std::string_view::npos ? whole_ : withFraction_).parse(text, utc_);
    return Value::timestamp(clock.seconds(), clock.nanos(), Form::Clock);
  }

 private:
  const DatePattern whole_{"yyyy-M-d H:m:s"};
  const DatePattern withFraction_{"yyyy-M-d H:m:s.S"};
  const TimeZone utc_;
};

std::unique_ptr<const Conversion> numberConversion(std::string_view pattern, const Locale& locale) {
  if (equalsIgnoringCase(trimmed(pattern), "currency")) {
    throw Error("the pattern 'currency' is not supported; write the currency into a pattern such as $#,##0.00");
  }
  const Style* const style = findStyle(kNumberStyles, pattern);
  return std::make_unique<NumberConversion<NumberPattern>>(style != nullptr ? style->pattern : pattern, locale);
}

std::unique_ptr<const Conversion> dateConversion(std::span<const Style> styles, std::string_view pattern,
                                                 const Locale& locale) {
  const Style* const style = findStyle(styles, pattern);
  if (style != nullptr && !locale.hasDateStyles()) {
    throw Error("the style " + inQuotes(style->name) + " is not available in the locale " + std::string(locale.name) +
                "; give a pattern such as dd.MM.yyyy HH:mm");
  }
  DatePattern compiled(style != nullptr ? style->pattern : pattern);
  if (compiled.usesNames() && !locale.hasEnglishNames()) {
    throw Error("the date pattern " + inQuotes(pattern) + " has names, which are not available in the locale " +
                std::string(locale.name) + "; use digits, or the locale en");
  }
  return std::make_unique<DateConversion>(std::move(compiled));
}

}  // namespace

std::unique_ptr<const Conversion> Conversion::make(std::string_view type, std::string_view pattern,
                                                   const Locale& locale) {
  const std::string name = lowerAscii(trimmed(type));
  if (name == "number") return numberConversion(pattern, locale);
  if (name == "date") return dateConversion(kDateStyles, pattern, locale);
  if (name == "time") return dateConversion(kTimeStyles, pattern, locale);
  if (name == "timestamp") return std::make_unique<TimestampConversion>();
  if (name == "choice") return std::make_unique<NumberConversion<ChoicePattern>>(pattern, locale);
  throw Error("the type must be number, date, time, timestamp or choice, not " + inQuotes(type));
}

}  // namespace scriptella
