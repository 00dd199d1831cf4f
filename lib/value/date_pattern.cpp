// Compiling a date pattern, and formatting with it. date_parser.cpp parses.
#include "value/date_pattern.hpp"

#include <algorithm>
#include <ctime>

#include "value/ascii.hpp"
#include "value/date_names.hpp"
#include "value/errors.hpp"

namespace scriptella {
namespace {

using Field = DatePattern::Field;

constexpr std::string_view kLetters = "yYMLdDEuHkKhamsSzZXGw";

[[noreturn]] void throwBadPattern(std::string_view pattern, const std::string& cause) {
  throw Error("the date pattern " + inQuotes(pattern) + " " + cause);
}

std::vector<Field> fieldsOf(std::string_view pattern) {
  std::vector<Field> fields;
  bool quoted = false;
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    const char c = pattern[at];
    if (c == '\'' && !pattern.substr(at).starts_with("''")) {
      quoted = !quoted;
    } else if (quoted || !isLetter(c)) {
      if (c == '\'') ++at;
      if (fields.empty() || fields.back().letter != 0) fields.emplace_back();
      fields.back().literal += c;
    } else if (kLetters.find(c) == std::string_view::npos) {
      throwBadPattern(pattern,
                      std::string("has the unknown letter ") + c + "; write '" + c + "' for the letter itself");
    } else if (at > 0 && pattern[at - 1] == c) {
      ++fields.back().length;
    } else {
      fields.push_back({c, 1});
    }
  }
  if (quoted) throwBadPattern(pattern, "has a quote that never closes");
  return fields;
}

// Writes the fields of one date.
class Formatter {
 public:
  Formatter(Buffer& out, const Value& date, const TimeZone& zone)
      : out_(out), date_(date), zone_(zone), clock_(clockOf(date, zone)), time_(civilTimeOf(clock_.seconds)) {}

  void write(const Field& field) {
    switch (field.letter) {
      case 0:
        return out_.append(field.literal);
      case 'y':
        return writeYear(time_.year, field.length);
      case 'Y':
        return writeYear(civilTimeOf(endOfWeek()).year, field.length);
      case 'M':
      case 'L':
        if (field.isName()) return writeName(kMonthNames[time_.month - 1], field.length);
        return appendZeroPadded(out_, time_.month, field.length);
      case 'E':
        return writeName(kWeekdayNames[weekdayOf(clock_.seconds)], field.length);
      case 'a':
        return out_.append(kHalfDayNames[time_.hour / 12]);
      case 'G':
        return out_.append(kEraNames[time_.year > 0 ? 0 : 1]);
      case 'S':
        return writeFraction(field.length);
      case 'z':
        return out_.append(zone_.abbreviationAt(momentOf(date_, zone_).seconds));
      case 'Z':
        return appendOffset(out_, offset(), "");
      case 'X':
        return writeIsoOffset(field.length);
      default:
        return appendZeroPadded(out_, numberFor(field.letter), field.length);
    }
  }

 private:
  static int dayOfYear(std::int64_t clockSeconds) {
    const std::int64_t newYear = clockSecondsOf({.year = civilTimeOf(clockSeconds).year});
    return static_cast<int>((clockSeconds - newYear) / kSecondsPerDay) + 1;
  }

  // A week belongs to the year of its Saturday.
  [[nodiscard]] std::int64_t endOfWeek() const {
    return clock_.seconds + (6 - weekdayOf(clock_.seconds)) * kSecondsPerDay;
  }

  [[nodiscard]] int offset() const { return static_cast<int>(clock_.seconds - momentOf(date_, zone_).seconds); }

  [[nodiscard]] int numberFor(char letter) const {
    switch (letter) {
      case 'd':
        return time_.day;
      case 'D':
        return dayOfYear(clock_.seconds);
      case 'u':
        return (weekdayOf(clock_.seconds) + 6) % 7 + 1;
      case 'w':
        return (dayOfYear(endOfWeek()) + 6) / 7;
      case 'H':
        return time_.hour;
      case 'k':
        return (time_.hour + 23) % 24 + 1;
      case 'K':
        return time_.hour % 12;
      case 'h':
        return (time_.hour + 11) % 12 + 1;
      case 'm':
        return time_.minute;
      default:
        return time_.second;
    }
  }

  void writeYear(std::int64_t year, int length) {
    const auto yearOfEra = static_cast<std::uint64_t>(year > 0 ? year : 1 - year);
    appendZeroPadded(out_, length == 2 ? yearOfEra % 100 : yearOfEra, length);
  }

  void writeName(std::string_view name, int length) {
    out_.append(static_cast<std::size_t>(length) > kShortNameLength ? name : name.substr(0, kShortNameLength));
  }

  void writeFraction(int length) {
    const std::size_t end = out_.size() + static_cast<std::size_t>(std::max(length, 3));
    appendZeroPadded(out_, clock_.nanos, 9);
    while (out_.size() < end) out_.append('0');
    out_.truncate(end);
  }

  void writeIsoOffset(int length) {
    const int seconds = offset();
    if (seconds == 0) return out_.append('Z');
    appendOffset(out_, seconds, length >= 3 ? ":" : "");
    // `X` leaves out the minutes only if there are none, since the text would name another moment.
    if (length == 1 && seconds % 3600 == 0) out_.truncate(out_.size() - 2);
  }

  Buffer& out_;
  const Value& date_;
  const TimeZone& zone_;
  const Seconds clock_;
  const CivilTime time_;
};

}  // namespace

bool Field::isName() const noexcept {
  return letter == 'E' || letter == 'a' || letter == 'G' || ((letter == 'M' || letter == 'L') && length >= 3);
}

bool Field::isNumber() const noexcept {
  return letter != 0 && letter != 'z' && letter != 'Z' && letter != 'X' && !isName();
}

DatePattern::DatePattern(std::string_view pattern)
    : text_(pattern), fields_(fieldsOf(pattern)), compiledAt_(std::time(nullptr)) {
  const bool hasWeek = std::any_of(fields_.begin(), fields_.end(), [](const Field& f) { return f.letter == 'w'; });
  for (Field& field : fields_) {
    if (field.letter == 'Y' && !hasWeek) field.letter = 'y';
    if (field.letter == 'X' && field.length > 3) throwBadPattern(pattern, "has more than three X");
  }
}

bool DatePattern::usesNames() const noexcept {
  return std::any_of(fields_.begin(), fields_.end(), [](const Field& field) { return field.isName(); });
}

void DatePattern::format(Buffer& out, const Value& date, const TimeZone& zone) const {
  Formatter formatter(out, date, zone);
  for (const Field& field : fields_) formatter.write(field);
}

}  // namespace scriptella
