#include "value/text.hpp"

#include <algorithm>

#include "scriptella/errors.hpp"
#include "value/date_pattern.hpp"
#include "value/json/json.hpp"
#include "value/number.hpp"

namespace scriptella {
namespace {

void appendTimestamp(Buffer& out, Seconds clock) {
  appendIsoDay(out, clock.seconds);
  out.append(' ');
  appendIsoTime(out, clock, true);
  while (out.view().ends_with('0') && !out.view().ends_with(".0")) out.truncate(out.size() - 1);
}

// Of stored ISO text, only `yyyy-MM-dd HH:mm:ss[.fraction]` prints like any other timestamp.
bool printsAsStored(std::string_view iso) {
  constexpr std::size_t kDayLength = 10;
  constexpr std::size_t kUpToSeconds = 19;
  return iso.size() < kUpToSeconds || iso[kDayLength] != ' ' ||
         iso.find_first_of("Z+-", kDayLength) != std::string_view::npos;
}

void appendDate(Buffer& out, const Value& date, const TimeZone& zone) {
  if (date.form() == Form::IsoText && printsAsStored(date.chars())) {
    out.append(date.chars());
  } else if (date.kind() == Kind::Instant) {
    static const DatePattern kInstantPattern("EEE MMM dd HH:mm:ss zzz y");
    kInstantPattern.format(out, date, zone);
  } else if (date.kind() == Kind::Timestamp) {
    appendTimestamp(out, clockOf(date, zone));
  } else if (date.kind() == Kind::Date) {
    appendIsoDay(out, clockOf(date, zone).seconds);
  } else {
    appendIsoTime(out, clockOf(date, zone), false);
  }
}

}  // namespace

void appendText(Buffer& out, const Value& value, const TimeZone& zone) {
  switch (value.kind()) {
    case Kind::Null:
      return;
    case Kind::Boolean:
      return out.append(value.asBoolean() ? "true" : "false");
    case Kind::Integer:
      return value.form() == Form::NegativeZero ? out.append("-0") : appendInteger(out, value.asInteger());
    case Kind::Double:
      return appendDouble(out, value.asDouble());
    case Kind::Decimal:
      return value.form() == Form::JsonNumber ? out.append(value.chars()) : appendPlainDigits(out, value);
    case Kind::BigInteger:
    case Kind::Text:
      return out.append(value.chars());
    case Kind::Bytes:
      return appendBase64(out, value.chars());
    case Kind::Instant:
    case Kind::Timestamp:
    case Kind::Date:
    case Kind::Time:
      return appendDate(out, value, zone);
    case Kind::List:
    case Kind::Map:
      return appendJson(out, value, zone);
    case Kind::Fault:
      throw Error(std::string(value.chars()));
  }
}

std::string textOf(const Value& value, const TimeZone& zone) {
  if (value.isText()) return std::string(value.chars());
  Buffer text;
  appendText(text, value, zone);
  return text.str();
}

void appendBase64(Buffer& out, std::string_view bytes) {
  constexpr std::string_view kAlphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  char* at = out.room((bytes.size() + 2) / 3 * 4);
  for (std::size_t start = 0; start < bytes.size(); start += 3) {
    const std::size_t size = std::min<std::size_t>(3, bytes.size() - start);
    std::uint32_t bits = 0;
    for (std::size_t i = 0; i < 3; ++i)
      bits = bits << 8 | (i < size ? static_cast<unsigned char>(bytes[start + i]) : 0U);
    for (std::size_t i = 0; i < 4; ++i) *at++ = i <= size ? kAlphabet[bits >> (18 - 6 * i) & 0x3F] : '=';
  }
  out.extendTo(at);
}

std::string_view kindName(Kind kind) noexcept {
  switch (kind) {
    case Kind::Null:
      return "null";
    case Kind::Boolean:
      return "boolean";
    case Kind::Integer:
    case Kind::BigInteger:
      return "integer";
    case Kind::Double:
      return "double";
    case Kind::Decimal:
      return "decimal";
    case Kind::Text:
      return "string";
    case Kind::Bytes:
      return "binary";
    case Kind::Instant:
      return "instant";
    case Kind::Timestamp:
      return "timestamp";
    case Kind::Date:
      return "date";
    case Kind::Time:
      return "time";
    case Kind::List:
      return "list";
    case Kind::Map:
      return "map";
    case Kind::Fault:
      break;
  }
  return "unreadable value";
}

}  // namespace scriptella
