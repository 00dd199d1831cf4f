// Parsing text with a date pattern.
#include <algorithm>
#include <span>

#include "value/ascii.hpp"
#include "value/date_names.hpp"
#include "value/date_pattern.hpp"
#include "value/errors.hpp"

namespace scriptella {
namespace {

using Field = DatePattern::Field;

struct NamedOffset {
  std::string_view name;
  int hours;
};

constexpr std::array<NamedOffset, 13> kNamedOffsets = {{{"UTC", 0},
                                                        {"GMT", 0},
                                                        {"Z", 0},
                                                        {"EST", -5},
                                                        {"EDT", -4},
                                                        {"CST", -6},
                                                        {"CDT", -5},
                                                        {"MST", -7},
                                                        {"MDT", -6},
                                                        {"PST", -8},
                                                        {"PDT", -7},
                                                        {"CET", 1},
                                                        {"CEST", 2}}};

// Reads the fields of one text in turn, and then puts them together.
class Parser {
 public:
  Parser(std::string_view text, std::string_view pattern) : text_(text), pattern_(pattern), rest_(trimmed(text)) {}

  // `abutting` says that a number field follows at once.
  void read(const Field& field, bool abutting) {
    if (field.letter == 0) return readLiteral(field.literal);
    // Logs pad with blanks: "Mar  5".
    while (rest_.starts_with(' ') || rest_.starts_with('\t')) rest_.remove_prefix(1);
    if (field.isName()) return readName(field.letter);
    if (!field.isNumber()) return readZone();
    const std::size_t available = std::find_if_not(rest_.begin(), rest_.end(), isDigit) - rest_.begin();
    const std::size_t length = abutting ? static_cast<std::size_t>(field.length) : available;
    if (available == 0 || available < length) failExpecting("a number");
    readNumber(field, rest_.substr(0, length));
    rest_.remove_prefix(length);
  }

  Value finish(const TimeZone& zone, std::int64_t now) {
    if (!rest_.empty()) fail(inQuotes(rest_) + " is left over");
    settleHour();
    if (yearIsShort_) settleCentury(now);
    if (beforeChrist_) time_.year = 1 - time_.year;
    if (time_.day > daysInMonth(time_.year, time_.month)) fail("the month has no such day");
    if (dayOfYear_ != 0) settleDayOfYear();
    const std::int64_t clock = clockSecondsOf(time_);
    return Value::instant(offset_ ? clock - *offset_ : zone.momentOf(clock), nanos_);
  }

 private:
  [[noreturn]] void fail(const std::string& cause) const {
    throw Error(inQuotes(text_) + " does not fit the date pattern " + inQuotes(pattern_) + ": " + cause);
  }

  [[noreturn]] void failExpecting(const std::string& what) const {
    fail("expected " + what + (rest_.empty() ? " at the end" : " at " + inQuotes(rest_)));
  }

  bool take(std::string_view word) {
    const bool found = startsWithIgnoringCase(rest_, word);
    if (found) rest_.remove_prefix(word.size());
    return found;
  }

  void readLiteral(std::string_view literal) {
    // The blanks around the text are gone, so those around the pattern must go too.
    if (rest_.data() == trimmed(text_).data())
      literal.remove_prefix(std::min(literal.find_first_not_of(' '), literal.size()));
    if (literal.size() > rest_.size()) literal = literal.substr(0, literal.find_last_not_of(' ') + 1);
    if (!rest_.starts_with(literal)) failExpecting(inQuotes(literal));
    rest_.remove_prefix(literal.size());
  }

  int takeName(std::span<const std::string_view> names, const char* what) {
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (take(names[i]) || take(names[i].substr(0, kShortNameLength))) return static_cast<int>(i);
    }
    failExpecting(what);
  }

  void readName(char letter) {
    if (letter == 'E') {
      takeName(kWeekdayNames, "a weekday");
    } else if (letter == 'a') {
      afternoon_ = takeName(kHalfDayNames, "AM or PM") == 1;
    } else if (letter == 'G') {
      beforeChrist_ = takeName(kEraNames, "AD or BC") == 1;
    } else {
      time_.month = takeName(kMonthNames, "the name of a month") + 1;
    }
  }

  void readZone() {
    const auto atSign = [&] { return rest_.starts_with('+') || rest_.starts_with('-'); };
    for (const auto& [name, hours] : kNamedOffsets) {
      if (!take(name)) continue;
      offset_ = hours * 3600;
      if (name == "GMT" && atSign()) break;
      return;
    }
    std::string_view after = rest_;
    offset_ = takeOffset(after);
    if (!offset_) failExpecting("a time zone");
    rest_ = after;
  }

  int inRange(std::string_view digits, int least, int most, const char* what) const {
    std::int64_t number = 0;
    for (const char digit : digits) number = std::min<std::int64_t>(number * 10 + (digit - '0'), most + 1);
    if (number < least || number > most) fail(std::string("the ") + what + " is out of range");
    return static_cast<int>(number);
  }

  void readNumber(const Field& field, std::string_view digits) {
    switch (field.letter) {
      case 'y':
        if (field.length == 4 && digits.size() != 4) fail("the year must have four digits");
        yearIsShort_ = field.length <= 2 && digits.size() == 2;
        time_.year = inRange(digits, yearIsShort_ ? 0 : 1, 999'999, "year");
        break;
      case 'M':
      case 'L':
        time_.month = inRange(digits, 1, 12, "month");
        break;
      case 'd':
        time_.day = inRange(digits, 1, 31, "day");
        break;
      case 'D':
        dayOfYear_ = inRange(digits, 1, 366, "day");
        break;
      case 'u':
        inRange(digits, 1, 7, "weekday");
        break;
      case 'H':
        hourOfDay_ = inRange(digits, 0, 23, "hour");
        break;
      case 'k':
        hourOfDay_ = inRange(digits, 1, 24, "hour") % 24;
        break;
      case 'K':
        time_.hour = inRange(digits, 0, 11, "hour");
        break;
      case 'h':
        time_.hour = inRange(digits, 1, 12, "hour") % 12;
        break;
      case 'm':
        time_.minute = inRange(digits, 0, 59, "minute");
        break;
      case 's':
        time_.second = inRange(digits, 0, 59, "second");
        break;
      case 'S':
        readFraction(digits);
        break;
      default:
        fail("a week (w) can only be formatted");
    }
  }

  void readFraction(std::string_view digits) {
    const std::optional<std::uint32_t> nanos = takeNanos(digits);
    if (!nanos) fail("the fraction has more than nine digits");
    nanos_ = *nanos;
  }

  void settleHour() {
    if (!hourOfDay_) {
      if (afternoon_.value_or(false)) time_.hour += 12;
      return;
    }
    if (afternoon_ && *afternoon_ != (*hourOfDay_ >= 12)) fail("the hour contradicts AM or PM; h is the 12-hour clock");
    time_.hour = *hourOfDay_;
  }

  void settleCentury(std::int64_t now) {
    CivilTime earliest = civilTimeOf(now);
    earliest.year -= 80;
    time_.year += earliest.year / 100 * 100;
    if (clockSecondsOf(time_) < clockSecondsOf(earliest)) time_.year += 100;
  }

  void settleDayOfYear() {
    const CivilTime day = civilTimeOf(clockSecondsOf({.year = time_.year}) + (dayOfYear_ - 1) * kSecondsPerDay);
    if (day.year != time_.year) fail("the year has no such day");
    time_.month = day.month;
    time_.day = day.day;
  }

  const std::string_view text_;
  const std::string_view pattern_;
  std::string_view rest_;
  CivilTime time_;
  std::uint32_t nanos_ = 0;
  int dayOfYear_ = 0;
  bool yearIsShort_ = false;
  bool beforeChrist_ = false;
  std::optional<int> hourOfDay_;
  std::optional<bool> afternoon_;
  std::optional<int> offset_;
};

}  // namespace

Value DatePattern::parse(std::string_view text, const TimeZone& zone) const {
  Parser parser(text, text_);
  for (std::size_t i = 0; i < fields_.size(); ++i) {
    parser.read(fields_[i], i + 1 < fields_.size() && fields_[i + 1].isNumber());
  }
  return parser.finish(zone, compiledAt_);
}

}  // namespace scriptella
