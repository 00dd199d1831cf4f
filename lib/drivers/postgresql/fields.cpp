#include "drivers/postgresql/fields.hpp"

#include <libpq-fe.h>

#include <charconv>
#include <cmath>
#include <memory>
#include <new>
#include <optional>
#include <string>

#include "scriptella/errors.hpp"
#include "value/ascii.hpp"
#include "value/datetime.hpp"
#include "value/json/json.hpp"
#include "value/number.hpp"

namespace scriptella::postgresql {
namespace {

template <typename Number>
std::optional<Number> numberOf(std::string_view text) noexcept {
  Number number{};
  const auto [end, fault] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (fault != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

Value doubleOf(std::string_view text) noexcept {
  const auto number = numberOf<double>(text);
  return number ? Value::real(*number) : Value::textView(text);
}

Value bytesOf(std::string_view text, Arena& arena) {
  if (!text.starts_with("\\x")) {  // The session's `bytea_output` is `escape`.
    std::size_t size = 0;
    const std::unique_ptr<unsigned char, decltype(&PQfreemem)> bytes(
        PQunescapeBytea(reinterpret_cast<const unsigned char*>(std::string(text).c_str()), &size), PQfreemem);
    if (!bytes) throw std::bad_alloc();
    return Value::bytesView(arena.copy({reinterpret_cast<const char*>(bytes.get()), size}));
  }
  const auto nibble = [](char digit) { return (digit & 0xF) + (digit > '9' ? 9 : 0); };
  const std::size_t size = text.size() / 2 - 1;
  if (size == 0) return Value::bytesView("");
  char* const bytes = arena.allocate<char>(size);
  for (std::size_t i = 0; i < size; ++i) {
    bytes[i] = static_cast<char>(nibble(text[2 * i + 2]) << 4 | nibble(text[2 * i + 3]));
  }
  return Value::bytesView({bytes, size});
}

// Reads the ISO style: `2024-03-05 10:20:30.5+02`, with longer years, offsets to the second and ` BC`.
class DateReader {
 public:
  explicit DateReader(std::string_view text) noexcept : rest_(text), isBc_(text.ends_with(" BC")) {
    if (isBc_) rest_.remove_suffix(3);
  }

  std::optional<Value> read(Oid type) noexcept {
    std::int64_t seconds = 0;
    if (type != oid::kTime) seconds = day();
    if (type != oid::kTime && type != oid::kDate) expect(' ');
    if (type != oid::kDate) seconds += timeOfDay();
    if (type == oid::kTimestampTz) seconds -= offset();
    if (!isValid_ || !rest_.empty()) return std::nullopt;
    if (type == oid::kDate) return Value::date(seconds / kSecondsPerDay);
    if (type == oid::kTime) return Value::time(seconds, nanos_);
    return Value::timestamp(seconds, nanos_, type == oid::kTimestamp ? Form::Clock : Form::Plain);
  }

 private:
  bool accept(char symbol) noexcept {
    if (!rest_.starts_with(symbol)) return false;
    rest_.remove_prefix(1);
    return true;
  }
  void expect(char symbol) noexcept { isValid_ &= accept(symbol); }

  int digits(std::size_t fewest, int lowest, int highest) noexcept {
    int number = 0;
    std::size_t count = 0;
    for (; count < rest_.size() && count < 9 && isDigit(rest_[count]); ++count)
      number = number * 10 + rest_[count] - '0';
    rest_.remove_prefix(count);
    isValid_ &= count >= fewest && number >= lowest && number <= highest;
    return number;
  }

  std::int64_t day() noexcept {
    CivilTime time;
    const int year = digits(4, 1, 9'999'999);
    time.year = isBc_ ? 1 - year : year;
    expect('-');
    time.month = digits(2, 1, 12);
    expect('-');
    time.day = digits(2, 1, 31);
    return isValid_ ? clockSecondsOf(time) : 0;
  }

  // `24:00:00` is no time of day here.
  std::int64_t timeOfDay() noexcept {
    const std::int64_t seconds = sexagesimal();
    if (accept('.')) {
      const std::size_t before = rest_.size();
      nanos_ = static_cast<std::uint32_t>(digits(1, 0, 999'999'999));
      for (std::size_t count = before - rest_.size(); count < 9; ++count) nanos_ *= 10;
    }
    return seconds;
  }

  std::int64_t offset() noexcept {
    if (accept('-')) return -sexagesimal();
    expect('+');
    return sexagesimal();
  }

  // `HH[:mm[:ss]]`.
  std::int64_t sexagesimal() noexcept {
    std::int64_t seconds = std::int64_t{3600} * digits(2, 0, 23);
    if (accept(':')) seconds += std::int64_t{60} * digits(2, 0, 59);
    if (accept(':')) seconds += digits(2, 0, 59);
    return seconds;
  }

  std::string_view rest_;
  const bool isBc_;
  bool isValid_ = true;
  std::uint32_t nanos_ = 0;
};

Value scalarOf(std::string_view text, Oid type, Arena& arena) {
  switch (type) {
    case oid::kInt2:
    case oid::kInt4:
    case oid::kInt8:
    case oid::kOid:
      if (const auto number = numberOf<std::int64_t>(text)) return Value::integer(*number);
      break;
    case oid::kNumeric:
      return !text.empty() && isDigit(text.back()) ? Value::view(Kind::Decimal, text) : doubleOf(text);
    case oid::kFloat4:
    case oid::kFloat8:
      return doubleOf(text);
    case oid::kBoolean:
      return Value::boolean(text == "t");
    case oid::kBytea:
      return bytesOf(text, arena);
    case oid::kDate:
    case oid::kTime:
    case oid::kTimestamp:
    case oid::kTimestampTz:
      if (auto date = DateReader(text).read(type)) return *std::move(date);
      break;
    case oid::kJson:
    case oid::kJsonb:
      return Value::view(Kind::Text, text, Form::JsonText);
    default:
      break;
  }
  return Value::textView(text);
}

// Takes one element from the front of an array's text. Nothing for NULL.
std::optional<std::string_view> takeElement(std::string_view& rest, char delimiter, Buffer& unquoted) {
  std::size_t end = 0;
  if (rest.front() != '"') {
    while (end < rest.size() && rest[end] != delimiter && rest[end] != '}') ++end;
    const std::string_view element = rest.substr(0, end);
    rest.remove_prefix(end);
    return element == "NULL" ? std::nullopt : std::optional(element);
  }
  unquoted.clear();
  for (end = 1; end + 1 < rest.size() && rest[end] != '"'; ++end)
    unquoted.append(rest[rest[end] == '\\' ? ++end : end]);
  rest.remove_prefix(std::min(end + 1, rest.size()));
  return unquoted.view();
}

// Each element is written as a column of its type would be.
void appendArrayAsJson(Buffer& json, std::string_view rest, const Type& type, const TimeZone& zone, Arena& arena) {
  Buffer unquoted;
  while (!rest.empty()) {
    if (const char symbol = rest.front(); symbol == '{' || symbol == '}' || symbol == type.delimiter) {
      json.append(symbol == '{' ? '[' : symbol == '}' ? ']' : ',');
      rest.remove_prefix(1);
    } else if (const auto element = takeElement(rest, type.delimiter, unquoted); !element) {
      json.append("null");
    } else if (isJsonType(type.element)) {
      json.append(*element);
    } else {
      const Value value = scalarOf(*element, type.element, arena);
      const bool hasNoNumber = value.kind() == Kind::Double && !std::isfinite(value.asDouble());
      appendJson(json, hasNoNumber ? Value::textView(*element) : value, zone);
    }
  }
}

Value arrayOf(std::string_view text, const Type& type, const TimeZone& zone, Arena& arena) {
  const std::size_t start = text.find('{');  // Bounds that do not start at 1 come first: `[0:1]={7,8}`.
  if (start == std::string_view::npos) return Value::textView(text);
  Buffer json;
  appendArrayAsJson(json, text.substr(start), type, zone, arena);
  return arena.keep(Value::textWithJson(text, json.view()));
}

}  // namespace

Value decodeField(std::string_view text, const Type& type, const TimeZone& zone, Arena& arena) {
  return type.isArray() ? arrayOf(text, type, zone, arena) : scalarOf(text, type.base, arena);
}

}  // namespace scriptella::postgresql
