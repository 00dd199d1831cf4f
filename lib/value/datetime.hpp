// Dates and time zones. "A date" is a Value whose `isDate()` is true.
#pragma once

#include <compare>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "scriptella/value.hpp"
#include "value/buffer.hpp"

namespace scriptella {

constexpr std::int64_t kSecondsPerDay = 86400;

// Seconds since 1970-01-01 00:00:00: in UTC for a moment, on the clock for a clock reading.
struct Seconds {
  std::int64_t seconds = 0;
  std::uint32_t nanos = 0;
  auto operator<=>(const Seconds&) const = default;
};

// A job's time zone. Cheap to make and copy, and safe to share between threads.
class TimeZone {
 public:
  // UTC.
  TimeZone();
  // An IANA name, `UTC` or `GMT±hh:mm`. Throws Error for an unknown one.
  static TimeZone named(std::string_view id);
  // That of `TZ`, or else the system's. Throws Error for an unknown one.
  static TimeZone ofProcess();

  [[nodiscard]] const std::string& name() const;
  // Seconds east of UTC at that moment.
  [[nodiscard]] int offsetAt(std::int64_t utcSeconds) const;
  // The tz database's short name at that moment, such as `CET`.
  [[nodiscard]] std::string abbreviationAt(std::int64_t utcSeconds) const;
  // A clock reading that occurs twice is the later moment; one that is skipped moves forward by the gap.
  [[nodiscard]] std::int64_t momentOf(std::int64_t clockSeconds) const;

 private:
  struct Rules;
  explicit TimeZone(std::shared_ptr<const Rules> rules) : rules_(std::move(rules)) {}

  std::shared_ptr<const Rules> rules_;
};

// A clock reading in the Gregorian calendar.
struct CivilTime {
  std::int64_t year = 1970;
  int month = 1;  // From 1.
  int day = 1;    // From 1.
  int hour = 0;
  int minute = 0;
  int second = 0;
};

CivilTime civilTimeOf(std::int64_t clockSeconds) noexcept;
// The fields must be in range.
std::int64_t clockSecondsOf(const CivilTime& time) noexcept;
// Sunday is 0.
int weekdayOf(std::int64_t clockSeconds) noexcept;
int daysInMonth(std::int64_t year, int month) noexcept;

Value instantOfMillis(std::int64_t millisSince1970) noexcept;
// Rounded down to a millisecond.
std::int64_t millisOf(Seconds moment) noexcept;

Seconds momentOf(const Value& date, const TimeZone& zone);
// What the clock in `zone` shows. A date that has no offset keeps its reading, even one that the zone skips.
Seconds clockOf(const Value& date, const TimeZone& zone);

// `yyyy-MM-dd`, optionally followed by a space or `T`, `HH:mm[:ss[.fraction]]`, and `Z` or `±HH:mm`.
// Gives a Date, a Timestamp of Form::Clock, or with an offset a plain Timestamp; nothing for other text.
std::optional<Value> parseIsoDate(std::string_view text) noexcept;

// Removes `±h[h][[:]mm]` from the start of `text`, and gives it in seconds east of UTC.
std::optional<int> takeOffset(std::string_view& text) noexcept;
// `+01`, the separator, `00`.
void appendOffset(Buffer& out, int offsetSeconds, std::string_view separator);
// With zeros in front, up to `width` digits.
void appendZeroPadded(Buffer& out, std::uint64_t number, int width);

// Removes a fraction of 1 to 9 digits from the start of `text`, and gives it in nanoseconds.
std::optional<std::uint32_t> takeNanos(std::string_view& text) noexcept;

// `2024-03-05`.
void appendIsoDay(Buffer& out, std::int64_t clockSeconds);
// `10:20:30`, then the fewest of 3, 6 or 9 fraction digits that hold it. A zero fraction is written only if asked for.
void appendIsoTime(Buffer& out, Seconds clock, bool alwaysFraction);
// `2031-03-09T07:05:01.250Z`.
void appendIsoMoment(Buffer& out, Seconds moment);

}  // namespace scriptella
