// The built-in functions, and the classes that `new` knows.
#include <array>
#include <chrono>

#include "expr/builtins.hpp"
#include "expr/operators.hpp"
#include "expr/scratch.hpp"
#include "value/arithmetic.hpp"
#include "value/ascii.hpp"
#include "value/date_pattern.hpp"
#include "value/errors.hpp"
#include "value/json/json.hpp"
#include "value/json/tokens.hpp"
#include "value/number.hpp"
#include "value/text.hpp"

namespace scriptella::expr {
namespace {

using Call = const Invocation&;
constexpr Builtin::Effect kReadsClock = Builtin::Effect::ReadsClock;

bool isBlank(const Value& value) { return value.isNull() || (value.isText() && trimmed(value.chars()).empty()); }

// Null for null and for blank text.
template <Value (*convert)(Call)>
Value unlessBlank(Call call) {
  return isBlank(call[0]) ? Value() : convert(call);
}

Value integerOf(Call call) {
  std::optional<Value> whole = wholeNumber(requireNumber(call[0], true));
  if (!whole) throw Error(describe(call[0]) + " is not a whole number");
  return std::move(*whole);
}

Value decimalOf(Call call) { return toDecimal(requireNumber(call[0], true)); }

Value doubleOf(Call call) { return toDouble(requireNumber(call[0])); }

Value booleanOf(Call call) {
  const std::string word = lowerAscii(trimmed(textOf(call[0], call.zone)));
  if (word == "t" || word == "y" || word == "f" || word == "n") return Value::boolean(word == "t" || word == "y");
  if (const std::optional<bool> flag = parseFlag(word)) return Value::boolean(*flag);
  throw Error(describe(call[0]) + " is not a boolean");
}

Value ifNull(Call call) {
  if (!call[0].isNull()) return call[0];
  return call.has(1) ? call[1] : Value::textView("");
}

Value now(Call /*call*/) {
  const auto sinceEpoch = std::chrono::system_clock::now().time_since_epoch();
  return instantOfMillis(std::chrono::floor<std::chrono::milliseconds>(sinceEpoch).count());
}

Value formatted(const Value& date, const DatePattern& pattern, const TimeZone& zone) {
  Scratch text;
  pattern.format(text, date, zone);
  return text.toText();
}

Value today(Call call) {
  return formatted(now(call), call.has(0) ? *call.datePattern : cachedPattern<DatePattern>("MMM d, yyyy"), call.zone);
}

Value dateIn(const Value& value) {
  if (value.isDate()) return value;
  if (value.kind() == Kind::Integer) return instantOfMillis(value.asInteger());
  if (std::optional<Value> date = value.isText() ? parseIsoDate(value.chars()) : std::nullopt) return std::move(*date);
  throw Error(describe(value) + " is not a date, ISO 8601 text or an integer of milliseconds");
}

Value formatDate(Call call) {
  if (!call[0].isContainer() && isEmpty(call[0])) return {};
  return formatted(dateIn(call[0]), *call.datePattern, call.zone);
}

Value parseDate(Call call) { return call.datePattern->parse(call.text(0), call.zone); }

Value jsonValueOf(Call call) {
  // A lone number, as in a CSV field, needs no reader.
  if (auto number = call.text(0).size() <= kLongestJsonNumber ? parseJsonNumber(call.text(0)) : std::nullopt) {
    return call[0].isOwner() ? number->owned() : std::move(*number);
  }
  try {
    constexpr std::string_view kByteOrderMark = "\uFEFF";
    return parseJson(call.text(0).substr(call.text(0).starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0));
  } catch (const Error& error) {
    throw Error(describe(call[0]) + " is not JSON: " + error.what());
  }
}

Value stringify(Call call) {
  if (call[0].isNull()) return {};
  Scratch json;
  appendJson(json, call[0], call.zone);
  return json.toText();
}

constexpr auto kFunctions = std::to_array<Builtin>({
    {"text:ifNull", "v|v", ifNull},
    {"text:nullIf", "vv", [](Call c) { return strictlyEqual(c[0], c[1], c.zone) ? Value() : c[0]; }},
    {"text:toInteger", "v", unlessBlank<integerOf>},
    {"text:toDecimal", "v", unlessBlank<decimalOf>},
    {"text:toDouble", "v", unlessBlank<doubleOf>},
    {"text:toBoolean", "v", unlessBlank<booleanOf>},
    {"date:now", "", now, kReadsClock},
    {"date:now", "p", today, kReadsClock},
    {"date:today", "|p", today, kReadsClock},
    {"date:format", "vp", formatDate},
    {"date:parse", "Sp", unlessBlank<parseDate>},
    {"json:parse", "S", unlessBlank<jsonValueOf>},
    {"json:stringify", "v", stringify},
});

constexpr auto kConstructors = std::to_array<Builtin>({
    {"java.util.ArrayList", "", [](Call) { return Value::list(); }},
    {"java.util.HashMap", "", [](Call) { return Value::map(); }},
    {"java.util.LinkedHashMap", "", [](Call) { return Value::map(); }},
    {"java.util.Date", "", now, kReadsClock},
    {"java.util.Date", "i", [](Call c) { return instantOfMillis(c.integer(0)); }},
    {"java.math.BigDecimal", "v", unlessBlank<decimalOf>},
    {"java.lang.Integer", "v", unlessBlank<integerOf>},
    {"java.lang.Long", "v", unlessBlank<integerOf>},
    {"java.lang.Double", "v", unlessBlank<doubleOf>},
});

}  // namespace

std::span<const Builtin> builtInFunctions() { return kFunctions; }
std::span<const Builtin> constructors() { return kConstructors; }

}  // namespace scriptella::expr
