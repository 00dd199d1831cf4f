// Reading a job's values from C, and pushing C's values.
#include "call.hpp"

using namespace scriptella;
using namespace scriptella::capi;

namespace {

constexpr std::int64_t kSecondsPerDay = 86400;
// About a million years, which leaves room for any zone's offset and for counting in milliseconds.
constexpr std::int64_t kFarthestSeconds = std::int64_t{1} << 45;

Value dateOf(const scriptella_value* value) { return valueOf(value).isDate() ? withSeconds(valueOf(value)) : Value(); }

std::int32_t kindOfDate(const Value& date) {
  if (date.isNull()) return SCRIPTELLA_NULL;
  if (date.kind() == Kind::Date) return SCRIPTELLA_DATE;
  if (date.kind() == Kind::Time) return SCRIPTELLA_TIME;
  return date.form() == Form::Clock ? SCRIPTELLA_DATE_TIME : SCRIPTELLA_INSTANT;
}

Value timeOf(std::int32_t kind, std::int64_t seconds, std::uint32_t nanos) {
  if (nanos < 1'000'000'000 && seconds > -kFarthestSeconds && seconds < kFarthestSeconds) {
    if (kind == SCRIPTELLA_INSTANT) return Value::instant(seconds, nanos);
    if (kind == SCRIPTELLA_DATE_TIME) return Value::timestamp(seconds, nanos, Form::Clock);
    if (kind == SCRIPTELLA_DATE && seconds % kSecondsPerDay == 0 && nanos == 0) {
      return Value::date(seconds / kSecondsPerDay);
    }
    if (kind == SCRIPTELLA_TIME && seconds >= 0 && seconds < kSecondsPerDay) return Value::time(seconds, nanos);
  }
  misuse("the seconds and nanoseconds do not make a date or time of that kind");
}

template <typename Work>
scriptella_status onStack(scriptella_call* call, Work work) noexcept {
  return within(call, [&] { work(offered(call->stack, "a query or function")); });
}

scriptella_status push(scriptella_call* call, const Value& value) noexcept {
  return onStack(call, [&](ValueStack& stack) { stack.push(value); });
}

}  // namespace

int32_t scriptella_value_kind(const scriptella_value* value) {
  switch (valueOf(value).kind()) {
    case Kind::Boolean:
      return SCRIPTELLA_BOOLEAN;
    case Kind::Integer:
      return SCRIPTELLA_INTEGER;
    case Kind::Double:
      return SCRIPTELLA_DOUBLE;
    case Kind::BigInteger:
      return SCRIPTELLA_BIG_INTEGER;
    case Kind::Decimal:
      return SCRIPTELLA_DECIMAL;
    case Kind::Text:
      return SCRIPTELLA_TEXT;
    case Kind::Bytes:
      return SCRIPTELLA_BYTES;
    case Kind::List:
      return SCRIPTELLA_LIST;
    case Kind::Map:
      return SCRIPTELLA_MAP;
    default:
      return kindOfDate(dateOf(value));
  }
}

int32_t scriptella_value_boolean(const scriptella_value* value) {
  return valueOf(value).kind() == Kind::Boolean && valueOf(value).asBoolean() ? 1 : 0;
}

int64_t scriptella_value_integer(const scriptella_value* value) {
  return valueOf(value).kind() == Kind::Integer ? valueOf(value).asInteger() : 0;
}

double scriptella_value_double(const scriptella_value* value) {
  return valueOf(value).kind() == Kind::Double ? valueOf(value).asDouble() : 0;
}

const char* scriptella_value_chars(const scriptella_value* value, size_t* length) {
  const Value& held = valueOf(value);
  const bool hasChars = held.kind() >= Kind::BigInteger && held.kind() <= Kind::Bytes;
  if (length != nullptr) *length = hasChars ? held.chars().size() : 0;
  if (!hasChars) return nullptr;
  return held.chars().empty() ? "" : held.chars().data();
}

int64_t scriptella_value_seconds(const scriptella_value* value) { return dateOf(value).seconds(); }
uint32_t scriptella_value_nanos(const scriptella_value* value) { return dateOf(value).nanos(); }

size_t scriptella_value_size(const scriptella_value* value) {
  return valueOf(value).isContainer() ? valueOf(value).size() : 0;
}

const scriptella_value* scriptella_value_at(const scriptella_value* value, size_t index) {
  const Value& held = valueOf(value);
  if (!held.isContainer() || index >= held.size()) return nullptr;
  return lend(held.isMap() ? &held.valueAt(index) : &held.elements()[index]);
}

const scriptella_value* scriptella_value_key(const scriptella_value* value, size_t index) {
  const Value& held = valueOf(value);
  return held.isMap() && index < held.size() ? lend(&held.keyAt(index)) : nullptr;
}

const scriptella_value* scriptella_value_find(const scriptella_value* value, const char* key, size_t length) {
  return valueOf(value).isMap() && key != nullptr ? lend(valueOf(value).find({key, length})) : nullptr;
}

scriptella_status scriptella_push_null(scriptella_call* call) { return push(call, {}); }

scriptella_status scriptella_push_boolean(scriptella_call* call, int32_t truth) {
  return push(call, Value::boolean(truth != 0));
}

scriptella_status scriptella_push_integer(scriptella_call* call, int64_t number) {
  return push(call, Value::integer(number));
}

scriptella_status scriptella_push_double(scriptella_call* call, double number) {
  return push(call, Value::real(number));
}

scriptella_status scriptella_push_value(scriptella_call* call, const scriptella_value* value) {
  return push(call, valueOf(value));
}

scriptella_status scriptella_push_chars(scriptella_call* call, int32_t kind, const char* chars, size_t length) {
  return onStack(call, [&](ValueStack& stack) {
    const std::string_view given = charsOf(chars, length, "chars");
    if (kind == SCRIPTELLA_TEXT) return stack.pushText(given);
    if (kind == SCRIPTELLA_BYTES) return stack.pushBytes(given);
    if (kind == SCRIPTELLA_DECIMAL) return stack.pushDecimal(given);
    if (kind == SCRIPTELLA_BIG_INTEGER) return stack.pushNumber(given);
    misuse("that kind of value is not made of characters");
  });
}

scriptella_status scriptella_push_text(scriptella_call* call, const char* text) {
  return onStack(call, [&](ValueStack& stack) { stack.pushText(required(text, "text")); });
}

scriptella_status scriptella_push_time(scriptella_call* call, int32_t kind, int64_t seconds, uint32_t nanos) {
  return onStack(call, [&](ValueStack& stack) { stack.push(timeOf(kind, seconds, nanos)); });
}

scriptella_status scriptella_make_list(scriptella_call* call, size_t size) {
  return onStack(call, [&](ValueStack& stack) { stack.makeList(size); });
}

scriptella_status scriptella_make_map(scriptella_call* call, size_t size) {
  return onStack(call, [&](ValueStack& stack) { stack.makeMap(size); });
}

scriptella_status scriptella_truncate(scriptella_call* call, size_t size) {
  return onStack(call, [&](ValueStack& stack) { stack.truncate(size); });
}
