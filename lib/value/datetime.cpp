// The calendar, and ISO 8601 text. time_zone.cpp holds TimeZone.
#include "value/datetime.hpp"

#include <algorithm>
#include <chrono>
#include <cstdlib>

#include "value/ascii.hpp"

namespace scriptella {
namespace {

// The calendar repeats after 400 years. That carries <chrono>'s years of 16 bits to any date.
constexpr std::int64_t kYearsPerCycle = 400;
constexpr std::int64_t kDaysPerCycle = 146097;
constexpr std::uint32_t kNanosPerMilli = 1'000'000;
constexpr std::size_t kNanoDigits = 9;

struct Division {
  std::int64_t quotient;
  int rest;  // Never negative.
};

constexpr Division floorDivide(std::int64_t number, std::int64_t divisor) {
  const std::int64_t rest = number % divisor;
  return {number / divisor - (rest < 0 ? 1 : 0), static_cast<int>(rest < 0 ? rest + divisor : rest)};
}

bool take(std::string_view& text, char wanted) {
  const bool found = text.starts_with(wanted);
  if (found) text.remove_prefix(1);
  return found;
}

// Removes exactly `length` digits, whose number must be at most `most`.
bool takeNumber(std::string_view& text, std::size_t length, int most, int& number) {
  if (text.size() < length) return false;
  number = 0;
  for (std::size_t i = 0; i < length; ++i) {
    if (!isDigit(text[i])) return false;
    number = number * 10 + (text[i] - '0');
  }
  text.remove_prefix(length);
  return number <= most;
}

std::size_t leadingDigits(std::string_view text) {
  return static_cast<std::size_t>(std::find_if_not(text.begin(), text.end(), isDigit) - text.begin());
}

bool takeIsoDay(std::string_view& text, CivilTime& time) {
  int year = 0;
  const bool read = takeNumber(text, 4, 9999, year) && take(text, '-') && takeNumber(text, 2, 12, time.month) &&
                    take(text, '-') && takeNumber(text, 2, 31, time.day);
  time.year = year;
  return read && time.month >= 1 && time.day >= 1 && time.day <= daysInMonth(year, time.month);
}

// Gives the nanoseconds.
std::optional<std::uint32_t> takeIsoTime(std::string_view& text, CivilTime& time) {
  if (!takeNumber(text, 2, 23, time.hour) || !take(text, ':') || !takeNumber(text, 2, 59, time.minute)) {
    return std::nullopt;
  }
  if (!take(text, ':')) return 0;
  if (!takeNumber(text, 2, 59, time.second)) return std::nullopt;
  return take(text, '.') ? takeNanos(text) : 0;
}

// The date itself, or the one that its stored text spells.
Value withSeconds(const Value& date) {
  return date.form() == Form::IsoText ? parseIsoDate(date.chars()).value_or(Value::date(0)) : date;
}

char* writeTwoDigits(char* out, int number) {
  out[0] = static_cast<char>('0' + number / 10);
  out[1] = static_cast<char>('0' + number % 10);
  return out + 2;
}

// Two digits of each, after `separator`.
void appendPair(Buffer& out, char separator, int first, int second) {
  char* at = out.room(6);
  *at++ = separator;
  at = writeTwoDigits(at, first);
  *at++ = separator;
  out.extendTo(writeTwoDigits(at, second));
}

}  // namespace

CivilTime civilTimeOf(std::int64_t clockSeconds) noexcept {
  const auto [days, second] = floorDivide(clockSeconds, kSecondsPerDay);
  const auto [cycles, dayOfCycle] = floorDivide(days, kDaysPerCycle);
  const std::chrono::year_month_day date{std::chrono::sys_days(std::chrono::days(dayOfCycle))};
  return {.year = static_cast<int>(date.year()) + cycles * kYearsPerCycle,
          .month = static_cast<int>(static_cast<unsigned>(date.month())),
          .day = static_cast<int>(static_cast<unsigned>(date.day())),
          .hour = second / 3600,
          .minute = second / 60 % 60,
          .second = second % 60};
}

std::int64_t clockSecondsOf(const CivilTime& time) noexcept {
  const auto [cycles, yearOfCycle] = floorDivide(time.year, kYearsPerCycle);
  const std::chrono::sys_days day = std::chrono::year(yearOfCycle) / time.month / time.day;
  const int secondOfDay = time.hour * 3600 + time.minute * 60 + time.second;
  return (day.time_since_epoch().count() + cycles * kDaysPerCycle) * kSecondsPerDay + secondOfDay;
}

int weekdayOf(std::int64_t clockSeconds) noexcept {
  constexpr int kThursday = 4;
  return floorDivide(floorDivide(clockSeconds, kSecondsPerDay).quotient + kThursday, 7).rest;
}

int daysInMonth(std::int64_t year, int month) noexcept {
  const auto last = std::chrono::year(floorDivide(year, kYearsPerCycle).rest) / month / std::chrono::last;
  return static_cast<int>(static_cast<unsigned>(last.day()));
}

Value instantOfMillis(std::int64_t millisSince1970) noexcept {
  const auto [seconds, millis] = floorDivide(millisSince1970, 1000);
  return Value::instant(seconds, static_cast<std::uint32_t>(millis) * kNanosPerMilli);
}

std::int64_t millisOf(Seconds moment) noexcept {
  // Unsigned, because at the earliest moment the product alone is out of range.
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(moment.seconds) * 1000 + moment.nanos / kNanosPerMilli);
}

Seconds momentOf(const Value& date, const TimeZone& zone) {
  const Value known = withSeconds(date);
  return {known.form() == Form::Clock ? zone.momentOf(known.seconds()) : known.seconds(), known.nanos()};
}

Seconds clockOf(const Value& date, const TimeZone& zone) {
  const Value known = withSeconds(date);
  return {known.seconds() + (known.form() == Form::Clock ? 0 : zone.offsetAt(known.seconds())), known.nanos()};
}

std::optional<Value> parseIsoDate(std::string_view text) noexcept {
  CivilTime time;
  if (!takeIsoDay(text, time)) return std::nullopt;
  if (text.empty()) return Value::date(clockSecondsOf(time) / kSecondsPerDay);
  if (!take(text, ' ') && !take(text, 'T')) return std::nullopt;
  const std::optional<std::uint32_t> nanos = takeIsoTime(text, time);
  if (!nanos) return std::nullopt;
  if (text.empty()) return Value::timestamp(clockSecondsOf(time), *nanos, Form::Clock);
  if (text == "Z") return Value::timestamp(clockSecondsOf(time), *nanos);
  if (text.size() != 6 || text[3] != ':') return std::nullopt;
  const std::optional<int> offset = takeOffset(text);
  if (!offset || !text.empty()) return std::nullopt;
  return Value::timestamp(clockSecondsOf(time) - *offset, *nanos);
}

std::optional<int> takeOffset(std::string_view& text) noexcept {
  const bool west = take(text, '-');
  if (!west && !take(text, '+')) return std::nullopt;
  const std::size_t digits = leadingDigits(text);
  int hours = 0;
  int minutes = 0;
  if (!takeNumber(text, digits == 1 ? 1 : 2, 23, hours)) return std::nullopt;
  if ((digits > 2 || take(text, ':')) && !takeNumber(text, 2, 59, minutes)) return std::nullopt;
  const int offset = hours * 3600 + minutes * 60;
  return west ? -offset : offset;
}

std::optional<std::uint32_t> takeNanos(std::string_view& text) noexcept {
  const std::size_t digits = leadingDigits(text);
  if (digits == 0 || digits > kNanoDigits) return std::nullopt;
  std::uint32_t nanos = 0;
  for (std::size_t i = 0; i < kNanoDigits; ++i) nanos = nanos * 10 + (i < digits ? text[i] - '0' : 0);
  text.remove_prefix(digits);
  return nanos;
}

void appendOffset(Buffer& out, int offsetSeconds, std::string_view separator) {
  out.append(offsetSeconds < 0 ? '-' : '+');
  appendZeroPadded(out, std::abs(offsetSeconds) / 3600, 2);
  out.append(separator);
  appendZeroPadded(out, std::abs(offsetSeconds) / 60 % 60, 2);
}

void appendZeroPadded(Buffer& out, std::uint64_t number, int width) {
  int digits = 1;
  for (std::uint64_t rest = number; rest >= 10; rest /= 10) ++digits;
  const auto length = static_cast<std::size_t>(std::max(digits, width));
  char* const start = out.room(length);
  for (std::size_t i = length; i > 0; number /= 10) start[--i] = static_cast<char>('0' + number % 10);
  out.extendTo(start + length);
}

void appendIsoDay(Buffer& out, std::int64_t clockSeconds) {
  const CivilTime time = civilTimeOf(clockSeconds);
  if (time.year < 0) out.append('-');
  appendZeroPadded(out, static_cast<std::uint64_t>(std::abs(time.year)), 4);
  appendPair(out, '-', time.month, time.day);
}

void appendIsoTime(Buffer& out, Seconds clock, bool alwaysFraction) {
  const int second = floorDivide(clock.seconds, kSecondsPerDay).rest;
  out.extendTo(writeTwoDigits(out.room(2), second / 3600));
  appendPair(out, ':', second / 60 % 60, second % 60);
  if (clock.nanos == 0 && !alwaysFraction) return;
  std::uint32_t fraction = clock.nanos;
  int width = kNanoDigits;
  for (; width > 3 && fraction % 1000 == 0; width -= 3) fraction /= 1000;
  out.append('.');
  appendZeroPadded(out, fraction, width);
}

void appendIsoMoment(Buffer& out, Seconds moment) {
  appendIsoDay(out, moment.seconds);
  out.append('T');
  appendIsoTime(out, moment, true);
  out.append('Z');
}

}  // namespace scriptella
