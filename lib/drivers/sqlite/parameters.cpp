#include "drivers/sqlite/parameters.hpp"

#include <algorithm>

#include "value/arithmetic.hpp"
#include "value/datetime.hpp"
#include "value/errors.hpp"
#include "value/json/json.hpp"
#include "value/number.hpp"

namespace scriptella::sqlite {
namespace {

// Makes a value from what `write` appends, with the payload's bytes as scratch space.
template <typename Write>
Value written(Kind kind, Buffer& scratch, Write write) {
  const std::size_t start = scratch.size();
  write();
  Value value = Value::copy(kind, scratch.view().substr(start));
  scratch.truncate(start);
  return value;
}

Value plainDigits(Kind kind, const Value& number, Buffer& scratch) {
  return written(kind, scratch, [&] { appendPlainDigits(scratch, number); });
}

Value encodeDate(const Value& date, bool asMillis, const TimeZone& zone, Buffer& scratch) {
  constexpr std::uint32_t kNanosPerMilli = 1'000'000;
  if (date.form() == Form::EpochMillis || (asMillis && date.kind() != Kind::Time)) {
    const Seconds moment = momentOf(date, zone);
    // Unsigned, since the lowest integer passes out of range on the way.
    const std::uint64_t millis = static_cast<std::uint64_t>(moment.seconds) * 1000 + moment.nanos / kNanosPerMilli;
    return Value::integer(static_cast<std::int64_t>(millis));
  }
  if (date.form() == Form::IsoText) return date.isOwner() ? Value::text(date.chars()) : Value::textView(date.chars());
  const Seconds clock = clockOf(date, zone);
  return written(Kind::Text, scratch, [&] {
    if (date.kind() != Kind::Time) appendIsoDay(scratch, clock.seconds);
    if (date.kind() != Kind::Time && date.kind() != Kind::Date) scratch.append(' ');
    if (date.kind() != Kind::Date) appendIsoTime(scratch, clock, false);
  });
}

void encodeDecimal(Payload& payload, std::size_t index) {
  Value& value = payload.values[index];
  if (const std::optional<double> number = losslessDouble(value)) {
    Value decimal = std::exchange(value, Value::real(*number, kFromDecimal));
    payload.values.push_back(std::move(decimal));
  } else {
    value = plainDigits(Kind::Decimal, value, payload.bytes);
  }
}

bool isLongInteger(std::string_view text) {
  constexpr std::size_t kDigitsOf64Bits = 19;
  if (text.size() < kDigitsOf64Bits) return false;
  return std::ranges::all_of(text.substr(text.front() == '-' || text.front() == '+' ? 1 : 0), isDigit);
}

template <bool DatesAsMillis>
void encode(const sql::StatementContext& /*context*/, const Scope& scope, Payload& payload, std::size_t first) {
  for (std::size_t index = first, end = payload.values.size(); index < end; ++index) {
    Value& value = payload.values[index];
    if (value.kind() == Kind::Integer) continue;
    if (value.isText()) {
      if (isLongInteger(value.chars())) value = value.withForm(kLongDigits);
    } else if (value.kind() == Kind::Boolean) {
      value = Value::integer(value.asBoolean() ? 1 : 0);
    } else if (value.kind() == Kind::Decimal) {
      encodeDecimal(payload, index);
    } else if (value.kind() == Kind::Double) {
      value = std::isnan(value.asDouble()) ? Value::textView("NaN") : Value::real(value.asDouble());
    } else if (value.isDate()) {
      value = encodeDate(value, DatesAsMillis, scope.zone(), payload.bytes);
    } else if (value.isContainer()) {
      value = written(Kind::Text, payload.bytes, [&] { appendJson(payload.bytes, value, scope.zone()); });
    }
  }
}

// The exact number behind a parameter that depends on its column.
Value exactNumber(Parameters parameters, std::size_t index) {
  const Value* const values = parameters.values;
  if (values[index].isText()) return parseExactNumericText(values[index].chars()).value_or(Value());
  if (values[index].kind() != Kind::Double) return values[index].borrowed();
  const auto wasDecimal = [](const Value& value) { return value.kind() == Kind::Double && dependsOnColumn(value); };
  return values[parameters.count + std::count_if(values, values + index, wasDecimal)].borrowed();
}

// `120.00` as 120, if it fits 64 bits.
std::optional<Value> integerOfDigits(std::string_view digits) {
  const std::size_t point = std::min(digits.find('.'), digits.size());
  if (digits.find_first_not_of(".0", point) != std::string_view::npos) return std::nullopt;
  std::optional<Value> number = parseJsonNumber(digits.substr(0, point));
  return number && number->kind() == Kind::Integer ? number : std::nullopt;
}

}  // namespace

sql::StatementContext::Encoder parameterEncoder(bool datesAsMillis) {
  return datesAsMillis ? encode<true> : encode<false>;
}

Value storedForm(Parameters parameters, std::size_t index, const Column* column) {
  const Value& encoded = parameters.values[index];
  const Value number = exactNumber(parameters, index);
  const Affinity affinity = column == nullptr ? Affinity::None : column->affinity;
  if (encoded.kind() == Kind::Double && affinity != Affinity::Text && affinity != Affinity::Numeric) return encoded;
  if (affinity == Affinity::Real && std::isfinite(nearestDouble(number))) return Value::real(nearestDouble(number));
  Buffer scratch;
  Value digits = plainDigits(Kind::Text, number, scratch);
  if (column == nullptr || affinity == Affinity::None || affinity == Affinity::Text) return digits;
  if (const std::optional<Value> whole = integerOfDigits(digits.chars())) return *whole;
  if (const std::optional<double> kept = losslessDouble(number)) return Value::real(*kept);
  throw sqliteError(SQLITE_MISMATCH, "the column " + inQuotes(column->name) + " would round " +
                                         excerpt(digits.chars(), 60) + "; declare it TEXT to keep every digit");
}

int bind(sqlite3_stmt* statement, int number, const Value& value, sqlite3_destructor_type lifetime) noexcept {
  switch (value.kind()) {
    case Kind::Text:
      return sqlite3_bind_text64(statement, number, dataOf(value), value.chars().size(), lifetime, SQLITE_UTF8);
    case Kind::Integer:
      return sqlite3_bind_int64(statement, number, value.asInteger());
    case Kind::Double:
      return sqlite3_bind_double(statement, number, value.asDouble());
    case Kind::Bytes:
      return sqlite3_bind_blob64(statement, number, dataOf(value), value.chars().size(), lifetime);
    default:
      return sqlite3_bind_null(statement, number);
  }
}

}  // namespace scriptella::sqlite
