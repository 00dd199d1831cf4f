#include "drivers/postgresql/copy_binary.hpp"

#include <bit>
#include <charconv>
#include <cmath>
#include <optional>

#include "drivers/postgresql/parameters.hpp"
#include "value/ascii.hpp"
#include "value/datetime.hpp"

namespace scriptella::postgresql {
namespace {

using namespace std::string_view_literals;

constexpr std::int64_t kSecondsUntil2000 = 946'684'800;
constexpr std::int64_t kStartOfYear1 = -62'135'596'800;
constexpr std::int64_t kStartOfYear10000 = 253'402'300'800;

template <typename Integer>
char* writeBigEndian(char* at, Integer number) noexcept {
  const auto bits = static_cast<std::make_unsigned_t<Integer>>(number);
#pragma GCC unroll 8
  for (std::size_t i = 0; i < sizeof bits; ++i) at[i] = static_cast<char>(bits >> (8 * (sizeof bits - 1 - i)));
  return at + sizeof bits;
}

// Writes a field's length, and gives the place for its bytes.
char* startField(Buffer& out, std::size_t size) {
  char* const bytes = writeBigEndian(out.room(sizeof(std::int32_t) + size), static_cast<std::int32_t>(size));
  out.extendTo(bytes + size);
  return bytes;
}

template <typename Integer>
bool appendFixed(Buffer& out, Integer number) {
  writeBigEndian(startField(out, sizeof number), number);
  return true;
}

bool appendBytes(Buffer& out, std::string_view bytes) {
  bytes.copy(startField(out, bytes.size()), bytes.size());
  return true;
}

template <typename Number>
bool parseWhole(std::string_view text, Number& number, auto... base) noexcept {
  const auto [end, fault] = std::from_chars(text.data(), text.data() + text.size(), number, base...);
  return fault == std::errc() && end == text.data() + text.size();
}

template <typename Integer>
bool appendInteger(Buffer& out, const Value& value) {
  if (value.kind() == Kind::Integer) {
    return std::in_range<Integer>(value.asInteger()) && appendFixed(out, static_cast<Integer>(value.asInteger()));
  }
  Integer number = 0;
  return parseWhole(value.chars(), number) && appendFixed(out, number);
}

template <typename Float, typename Bits>
bool appendFloat(Buffer& out, std::string_view text) {
  Float number = 0;
  return parseWhole(text, number) && (number == 0 || std::isnormal(number)) &&
         appendFixed(out, std::bit_cast<Bits>(number));
}

bool appendBoolean(Buffer& out, std::string_view text) {
  const bool truth = text == "true" || text == "t" || text == "1";
  return (truth || text == "false" || text == "f" || text == "0") && appendFixed(out, static_cast<std::uint8_t>(truth));
}

std::string_view takeDigitRun(std::string_view& text) noexcept {
  std::size_t count = 0;
  while (count < text.size() && isDigit(text[count])) ++count;
  const std::string_view digits(text.data(), count);
  text.remove_prefix(count);
  return digits;
}

// Writes four digits at a time as one of base 10,000, as if `leadingZeros` stood in front and zeros followed.
char* writeGroups(char* at, std::string_view digits, std::size_t leadingZeros) noexcept {
  for (std::size_t start = 0; start < leadingZeros + digits.size(); start += 4) {
    int group = 0;
    for (std::size_t i = start; i < start + 4; ++i) {
      group = 10 * group + (i - leadingZeros < digits.size() ? digits[i - leadingZeros] - '0' : 0);
    }
    at = writeBigEndian(at, static_cast<std::int16_t>(group));
  }
  return at;
}

// Digits of base 10,000, after their count, the power of the first, the sign and the scale. The server drops zeros
// at either end, and the sign of zero.
bool appendNumeric(Buffer& out, std::string_view text) {
  constexpr std::size_t kLongest = 1000;
  constexpr std::uint16_t kNegative = 0x4000;
  if (text.size() > kLongest) return false;
  const bool isNegative = text.starts_with('-');
  text.remove_prefix(isNegative ? 1 : 0);
  const std::string_view whole = takeDigitRun(text);
  text.remove_prefix(text.starts_with('.') ? 1 : 0);
  const std::string_view fraction = takeDigitRun(text);
  if (whole.empty() || !text.empty()) return false;
  const std::size_t wholeGroups = (whole.size() + 3) / 4;
  const std::size_t groups = wholeGroups + (fraction.size() + 3) / 4;
  char* at = startField(out, 8 + 2 * groups);
  at = writeBigEndian(at, static_cast<std::int16_t>(groups));
  at = writeBigEndian(at, static_cast<std::int16_t>(wholeGroups - 1));
  at = writeBigEndian(at, isNegative ? kNegative : std::uint16_t{0});
  at = writeBigEndian(at, static_cast<std::int16_t>(fraction.size()));
  writeGroups(writeGroups(at, whole, 4 * wholeGroups - whole.size()), fraction, 0);
  return true;
}

bool appendUuid(Buffer& out, std::string_view text) {
  constexpr std::string_view kPattern = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
  if (text.size() != kPattern.size()) return false;
  char* at = startField(out, 16);
  for (std::size_t i = 0; i < text.size(); i += 2) {
    std::uint8_t byte = 0;
    if ((kPattern[i] == '-' && text[i++] != '-') || !parseWhole(text.substr(i, 2), byte, 16)) return false;
    *at++ = static_cast<char>(byte);
  }
  return true;
}

// Only what needs no time zone, whose rules are the server's, and no rounding.
bool appendDate(Buffer& out, const Value& date, Oid type) {
  if ((date.form() == Form::Clock) == (type == oid::kTimestampTz) || date.nanos() % 1000 != 0) return false;
  if (date.seconds() < kStartOfYear1 || date.seconds() >= kStartOfYear10000) return false;
  const std::int64_t seconds = date.seconds() - (type == oid::kTime ? 0 : kSecondsUntil2000);
  if (type != oid::kDate) return appendFixed(out, seconds * 1'000'000 + date.nanos() / 1000);
  return date.kind() == Kind::Date && appendFixed(out, static_cast<std::int32_t>(seconds / kSecondsPerDay));
}

bool appendDateText(Buffer& out, std::string_view text, Oid type) {
  // The server refuses an offset of 16 hours or more, and the year 0.
  constexpr std::size_t kOffsetLength = 6;
  const std::optional<Value> date = parseIsoDate(text);
  if (!date || text.starts_with("0000")) return false;
  const bool hasOffset = date->form() != Form::Clock && text.back() != 'Z';
  if (hasOffset && text.substr(text.size() - kOffsetLength + 1) >= "16") return false;
  return appendDate(out, *date, type);
}

bool appendSpelled(Buffer& out, std::string_view text, Oid type) {
  switch (type) {
    case oid::kBoolean:
      return appendBoolean(out, text);
    case oid::kFloat4:
      return appendFloat<float, std::uint32_t>(out, text);
    case oid::kFloat8:
      return appendFloat<double, std::uint64_t>(out, text);
    case oid::kUuid:
      return appendUuid(out, text);
    case oid::kJsonb: {
      char* const version = startField(out, text.size() + 1);
      *version = 1;
      text.copy(version + 1, text.size());
      return true;
    }
    default:
      return (isTextType(type) || type == oid::kJson) && appendBytes(out, text);
  }
}

}  // namespace

void appendBinaryHeader(Buffer& out) { out.append("PGCOPY\n\377\r\n\0\0\0\0\0\0\0\0\0"sv); }

void appendBinaryRowStart(Buffer& out, std::size_t fieldCount) {
  out.extendTo(writeBigEndian(out.room(2), static_cast<std::int16_t>(fieldCount)));
}

void appendBinaryTrailer(Buffer& out) { out.append("\377\377"); }

bool appendBinaryField(Buffer& out, const Value& value, const Type& type, const TimeZone& zone, Buffer& scratch) {
  if (value.isNull()) {
    out.append("\377\377\377\377");
    return true;
  }
  // The server refuses a NUL in text as it does in a parameter.
  if (value.isText() && isTextType(type.base)) return appendBytes(out, value.chars());
  if (value.isDate()) return appendDate(out, value, type.base);
  switch (type.base) {
    case oid::kInt2:
      return appendInteger<std::int16_t>(out, value);
    case oid::kInt4:
      return appendInteger<std::int32_t>(out, value);
    case oid::kInt8:
      return appendInteger<std::int64_t>(out, value);
    case oid::kNumeric:
      return appendNumeric(out, value.isText() ? value.chars() : spell(value, type, zone, scratch));
    case oid::kBytea:
      return value.kind() == Kind::Bytes && appendBytes(out, value.chars());
    case oid::kDate:
    case oid::kTimestamp:
    case oid::kTimestampTz:
      return appendDateText(out, value.chars(), type.base);
    default:
      if (type.base == oid::kFloat8 && value.kind() == Kind::Double && !std::isnan(value.asDouble())) {
        return appendFixed(out, std::bit_cast<std::uint64_t>(value.asDouble()));
      }
      if (type.isArray()) return false;
      return appendSpelled(out, value.isText() ? value.chars() : spell(value, type, zone, scratch), type.base);
  }
}

}  // namespace scriptella::postgresql
