// Reading Extended JSON.
#include "value/json/extended.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <limits>
#include <optional>

#include "value/ascii.hpp"
#include "value/errors.hpp"
#include "value/number.hpp"

namespace scriptella {
namespace {

using Typed = std::optional<Value>;  // Nothing if the content does not fit.

constexpr std::uint8_t kUuidSubtype = 4;
constexpr std::size_t kUuidBytes = 16;

int hexValue(char c) {
  if (isDigit(c)) return c - '0';
  c = lowerAscii(c);
  return c >= 'a' && c <= 'f' ? c - 'a' + 10 : -1;
}

char* writeHex(char* out, std::string_view bytes) {
  for (const char byte : bytes) {
    *out++ = "0123456789abcdef"[static_cast<unsigned char>(byte) >> 4];
    *out++ = "0123456789abcdef"[byte & 15];
  }
  return out;
}

// Whether `value` is text with a hex digit wherever `shape` has an `x`, and else the same character.
bool hasShape(const Value& value, std::string_view shape) {
  return value.isText() && std::ranges::equal(value.chars(), shape, [](char c, char wanted) {
           return wanted == 'x' ? hexValue(c) >= 0 : c == wanted;
         });
}

std::optional<std::string_view> decodeBase64(std::string_view text, Arena& arena) {
  for (int padding = 0; padding < 2 && text.ends_with('='); ++padding) text.remove_suffix(1);
  if (text.size() % 4 == 1) return std::nullopt;
  char* const bytes = arena.allocate<char>(text.size() * 3 / 4 + 1);
  std::size_t size = 0;
  unsigned bits = 0;
  unsigned bitCount = 0;
  for (const char c : text) {
    int digit = c == '+' ? 62 : 63;
    if (isLetter(c)) {
      digit = c <= 'Z' ? c - 'A' : c - 'a' + 26;
    } else if (isDigit(c)) {
      digit = c - '0' + 52;
    } else if (c != '+' && c != '/') {
      return std::nullopt;
    }
    bits = bits << 6 | static_cast<unsigned>(digit);
    bitCount += 6;
    if (bitCount >= 8) bytes[size++] = static_cast<char>(bits >> (bitCount -= 8));
  }
  return std::string_view(bytes, size);
}

template <typename Integer>
std::optional<Integer> integerIn(const Value& text) {
  if (!text.isText()) return std::nullopt;
  Integer number = 0;
  const char* const end = text.chars().data() + text.chars().size();
  const auto [stop, fault] = std::from_chars(text.chars().data(), end, number);
  return fault == std::errc() && stop == end ? std::optional(number) : std::nullopt;
}

// The members `first` and `second` of a map that has no other.
std::optional<std::array<Value, 2>> pairOf(const Value& map, std::string_view first, std::string_view second) {
  if (!map.isMap() || map.size() != 2 || map.find(first) == nullptr || map.find(second) == nullptr) return std::nullopt;
  return std::array{map.find(first)->borrowed(), map.find(second)->borrowed()};
}

Value mapOf(Arena& arena, std::string_view first, const Value& a, std::string_view second, const Value& b) {
  return arena.map(std::array{Value::textView(first), a.borrowed(), Value::textView(second), b.borrowed()});
}

Value wrapped(Arena& arena, std::string_view key, const Value& content) {
  return arena.map(std::array{Value::textView(key), content.borrowed()}).withForm(Form::BsonWrapper);
}

std::optional<double> nonFinite(std::string_view text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  if (equalsIgnoringCase(text, "nan")) return std::numeric_limits<double>::quiet_NaN();
  if (!equalsIgnoringCase(text, "inf") && !equalsIgnoringCase(text, "infinity")) return std::nullopt;
  return negative ? -std::numeric_limits<double>::infinity() : std::numeric_limits<double>::infinity();
}

// A number in JSON's syntax, from text that may also be like `+5`, `007`, `.5` or `5.`.
Typed looseNumber(std::string_view text, Arena& arena) {
  const bool negative = text.starts_with('-');
  if (parseJsonNumber(text)) return Value::view(Kind::Decimal, text);
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  const std::string_view exponent = text.substr(std::min(text.find_first_of("eE"), text.size()));
  text.remove_suffix(exponent.size());
  if (text.ends_with('.') && text.find('.') == text.size() - 1) text.remove_suffix(1);
  if (text.empty() || text.starts_with('-')) return std::nullopt;
  while (text.starts_with('0')) text.remove_prefix(1);
  std::string json = negative ? "-" : "";
  if (text.empty() || text.starts_with('.')) json += '0';
  json.append(text).append(exponent);
  return parseJsonNumber(json) ? Typed(Value::view(Kind::Decimal, arena.copy(json))) : std::nullopt;
}

Typed readObjectId(const Value& content, Arena& arena) {
  if (!hasShape(content, "xxxxxxxxxxxxxxxxxxxxxxxx")) return std::nullopt;
  char* const hex = arena.allocate<char>(content.chars().size());
  std::ranges::transform(content.chars(), hex, [](char c) { return lowerAscii(c); });
  return Value::view(Kind::Text, {hex, content.chars().size()}, Form::BsonObjectId);
}

Typed readUuid(const Value& content, Arena& arena) {
  if (!hasShape(content, "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx")) return std::nullopt;
  return Value::view(Kind::Text, arena.copy(lowerAscii(content.chars())), Form::BsonUuid);
}

Typed readInt(const Value& content, Arena& /*arena*/) {
  const auto number = integerIn<std::int32_t>(content);
  return number ? Typed(Value::integer(*number)) : std::nullopt;
}

Typed readLong(const Value& content, Arena& /*arena*/) {
  const auto number = integerIn<std::int64_t>(content);
  return number ? Typed(Value::integer(*number, Form::BsonInt64)) : std::nullopt;
}

Typed readDouble(const Value& content, Arena& arena) {
  if (!content.isText()) return std::nullopt;
  if (const auto special = nonFinite(content.chars())) return Value::real(*special);
  const Typed number = looseNumber(content.chars(), arena);
  if (!number) return std::nullopt;
  double real = 0;
  const std::string_view digits = number->chars();
  const bool inRange = std::from_chars(digits.data(), digits.data() + digits.size(), real).ec == std::errc();
  return inRange ? Typed(Value::real(real)) : std::nullopt;
}

Typed readDecimal(const Value& content, Arena& arena) {
  if (!content.isText()) return std::nullopt;
  if (const auto special = nonFinite(content.chars())) return Value::real(*special, Form::BsonDecimal);
  const Typed number = looseNumber(content.chars(), arena);
  return number && fitsDecimal128(number->chars()) ? Typed(number->withForm(Form::BsonDecimal)) : std::nullopt;
}

Typed readDate(const Value& content, Arena& /*arena*/) {
  if (content.kind() == Kind::Integer) return dateValue(content.asInteger());
  if (content.isMap() && content.size() == 1 && content.find("$numberLong") != nullptr) {
    const auto millis = integerIn<std::int64_t>(content.valueAt(0));
    return millis ? Typed(dateValue(*millis)) : std::nullopt;
  }
  if (!content.isText()) return std::nullopt;
  const std::string_view text = content.chars();
  Typed date = parseIsoDate(text);
  if (!date && text.size() > 5) {  // Older tools write the offset as +0100.
    date = parseIsoDate(std::string(text).insert(text.size() - 2, ":"));
  }
  if (!date || date->form() == Form::Clock) return std::nullopt;
  return Value::timestamp(date->seconds(), date->nanos() / 1'000'000 * 1'000'000);
}

Typed readBinary(const Value& content, Arena& arena) {
  const auto parts = pairOf(content, "base64", "subType");
  if (!parts) return std::nullopt;
  const auto& [base64, subtype] = *parts;
  if (!base64.isText() || !(hasShape(subtype, "xx") || hasShape(subtype, "x"))) return std::nullopt;
  int number = 0;
  for (const char c : subtype.chars()) number = number * 16 + hexValue(c);
  const auto bytes = decodeBase64(base64.chars(), arena);
  return bytes ? Typed(binaryValue(*bytes, static_cast<std::uint8_t>(number), arena)) : std::nullopt;
}

Typed readRegularExpression(const Value& content, Arena& arena) {
  const auto parts = pairOf(content, "pattern", "options");
  const auto isCString = [](const Value& part) {
    return part.isText() && part.chars().find('\0') == std::string::npos;
  };
  if (!parts || !std::ranges::all_of(*parts, isCString)) return std::nullopt;
  std::string options((*parts)[1].chars());
  if (!std::ranges::all_of(options, isLetter)) return std::nullopt;
  std::ranges::sort(options);
  return wrapped(arena, "$regularExpression",
                 mapOf(arena, "pattern", (*parts)[0], "options", Value::textView(arena.copy(options))));
}

Typed readTimestamp(const Value& content, Arena& arena) {
  const auto parts = pairOf(content, "t", "i");
  const auto fits = [](const Value& part) { return part.kind() == Kind::Integer && part.asInteger() >> 32 == 0; };
  if (!parts || !std::ranges::all_of(*parts, fits)) return std::nullopt;
  return wrapped(arena, "$timestamp", mapOf(arena, "t", (*parts)[0], "i", (*parts)[1]));
}

Typed readDbPointer(const Value& content, Arena& arena) {
  const auto parts = pairOf(content, "$ref", "$id");
  if (!parts) return std::nullopt;
  const auto& [collection, id] = *parts;
  if (!collection.isText() || !id.isMap() || id.size() != 1 || id.find("$oid") == nullptr) return std::nullopt;
  if (!readObjectId(id.valueAt(0), arena)) return std::nullopt;
  return wrapped(arena, "$dbPointer", mapOf(arena, "$ref", collection, "$id", id));
}

// The content of these wrappers is canonical as it stands.
Typed readText(const Value& content, Arena& /*arena*/) { return content.isText() ? Typed(content) : std::nullopt; }
Typed readOne(const Value& content, Arena& /*arena*/) {
  return content.kind() == Kind::Integer && content.asInteger() == 1 ? Typed(content) : std::nullopt;
}
Typed readTrue(const Value& content, Arena& /*arena*/) {
  return content.kind() == Kind::Boolean && content.asBoolean() ? Typed(content) : std::nullopt;
}

struct Wrapper {
  std::string_view key;
  Typed (*read)(const Value& content, Arena& arena);
  std::string_view expected;
  bool staysWrapped = false;
};

constexpr std::array kWrappers{
    Wrapper{"$oid", readObjectId, "a string of 24 hex digits"},
    Wrapper{"$date", readDate, "a time with its offset, such as 2031-03-09T07:05:01.250Z, or milliseconds"},
    Wrapper{"$numberInt", readInt, "the digits of a 32-bit integer, as a string"},
    Wrapper{"$numberLong", readLong, "the digits of a 64-bit integer, as a string"},
    Wrapper{"$numberDouble", readDouble, "a number in the range of a double, as a string"},
    Wrapper{"$numberDecimal", readDecimal, "a number that Decimal128 holds exactly (34 digits), as a string"},
    Wrapper{"$binary", readBinary, "the strings base64 and subType"},
    Wrapper{"$uuid", readUuid, "a UUID with its hyphens"},
    Wrapper{"$regularExpression", readRegularExpression, "the strings pattern and options, which are letters"},
    Wrapper{"$timestamp", readTimestamp, "the unsigned 32-bit integers t and i"},
    Wrapper{"$dbPointer", readDbPointer, "a string $ref and an ObjectId $id"},
    Wrapper{"$code", readText, "a string", true},
    Wrapper{"$symbol", readText, "a string", true},
    Wrapper{"$minKey", readOne, "1", true},
    Wrapper{"$maxKey", readOne, "1", true},
    Wrapper{"$undefined", readTrue, "true", true},
};

const Wrapper* findWrapper(std::string_view key) {
  if (!key.starts_with('$')) return nullptr;
  const auto found = std::ranges::find(kWrappers, key, &Wrapper::key);
  return found != kWrappers.end() ? &*found : nullptr;
}

// Kept out of line, so that the recursion has small frames.
[[gnu::noinline]] Value unwrap(const Wrapper& wrapper, const Value& map, Arena& arena) {
  Value content = map.find(wrapper.key)->borrowed();
  if (const auto code = pairOf(map, "$code", "$scope"); code && content.isText() && (*code)[1].isMap()) {
    return mapOf(arena, "$code", content, "$scope", fromExtendedJson((*code)[1], arena)).withForm(Form::BsonWrapper);
  }
  if (const auto legacy = pairOf(map, "$binary", "$type")) {
    content = mapOf(arena, "base64", content, "subType", (*legacy)[1]);
  } else if (map.size() != 1) {
    throw Error("the Extended JSON wrapper " + std::string(wrapper.key) + " must be the only key of its object");
  }
  const Typed typed = wrapper.read(content, arena);
  if (typed) return wrapper.staysWrapped ? wrapped(arena, wrapper.key, *typed) : *typed;
  throw Error("the Extended JSON wrapper " + std::string(wrapper.key) + " takes " + std::string(wrapper.expected) +
              (content.isText() ? ", not " + inQuotes(content.chars()) : ""));
}

}  // namespace

bool isWrapperKey(std::string_view key) noexcept { return findWrapper(key) != nullptr; }

Value fromExtendedJson(const Value& value, Arena& arena) {
  if (!value.isContainer() || value.form() == Form::BsonWrapper) return value.borrowed();
  const bool isMap = value.isMap();
  const std::span<const Value> items(value.elements().data(), value.size() * (isMap ? 2 : 1));
  for (std::size_t i = 0; isMap && i < items.size(); i += 2) {
    if (const Wrapper* wrapper = items[i].isText() ? findWrapper(items[i].chars()) : nullptr) {
      return unwrap(*wrapper, value, arena);
    }
  }
  Value* changed = nullptr;
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (!items[i].isContainer()) continue;
    Value item = fromExtendedJson(items[i], arena);
    if (item.isContainer() && item.sharesContainerWith(items[i])) continue;
    if (changed == nullptr) {
      changed = arena.allocate<Value>(items.size());
      for (std::size_t k = 0; k < items.size(); ++k) new (changed + k) Value(items[k].borrowed());
    }
    changed[i] = std::move(item);
  }
  if (changed == nullptr) return value.borrowed();
  return isMap ? arena.map({changed, items.size()}) : arena.list({changed, items.size()});
}

bool fitsDecimal128(std::string_view json) {
  const std::size_t exponentAt = std::min(json.find_first_of("eE"), json.size());
  const std::string_view digits = json.substr(0, exponentAt);
  const std::size_t first = digits.find_first_of("123456789");
  if (first == std::string_view::npos) return true;
  std::string_view written = exponentAt < json.size() ? json.substr(exponentAt + 1) : "0";
  if (written.starts_with('+')) written.remove_prefix(1);
  const std::optional<std::int32_t> exponent = integerIn<std::int32_t>(Value::textView(written));
  if (!exponent) return false;
  const auto point = static_cast<std::int64_t>(std::min(digits.find('.'), digits.size()));
  const auto powerAt = [&](std::size_t at) {
    const std::int64_t distance = point - static_cast<std::int64_t>(at);
    return *exponent + (distance > 0 ? distance - 1 : distance);
  };
  const std::int64_t highest = powerAt(first);
  const std::int64_t lowest = powerAt(digits.find_last_of("123456789"));
  return highest - lowest < 34 && highest <= 6144 && lowest >= -6176;
}

Value objectIdValue(std::string_view twelveBytes, Arena& arena) {
  char* const hex = arena.allocate<char>(2 * twelveBytes.size());
  return Value::view(Kind::Text, {hex, writeHex(hex, twelveBytes)}, Form::BsonObjectId);
}

Value binaryValue(std::string_view bytes, std::uint8_t subtype, Arena& arena) {
  if (subtype != kUuidSubtype || bytes.size() != kUuidBytes) return Value::bytesView(bytes, subtype);
  char* const text = arena.allocate<char>(2 * kUuidBytes + 5);
  char* end = text;
  for (const std::size_t group : {4U, 2U, 2U, 2U, 6U}) {
    end = writeHex(end, bytes.substr(0, group));
    *end++ = '-';
    bytes.remove_prefix(group);
  }
  return Value::view(Kind::Text, {text, end - 1}, Form::BsonUuid);
}

Value dateValue(std::int64_t millisSince1970) noexcept {
  const std::int64_t rest = millisSince1970 % 1000;
  return Value::timestamp(millisSince1970 / 1000 - (rest < 0 ? 1 : 0),
                          static_cast<std::uint32_t>(rest < 0 ? rest + 1000 : rest) * 1'000'000);
}

void appendBytesOfHex(Buffer& out, std::string_view hex) {
  for (std::size_t i = 0; i + 1 < hex.size(); i += 2) {
    if (hex[i] == '-') ++i;
    out.append(static_cast<char>(hexValue(hex[i]) * 16 + hexValue(hex[i + 1])));
  }
}

std::int64_t millisOf(const Value& date, const TimeZone& zone) {
  const Seconds moment = momentOf(date, zone);
  // Rounds the seconds toward zero first, so that the earliest date does not overflow on its way.
  const std::int64_t carry = moment.seconds < 0 ? 1 : 0;
  std::int64_t millis = 0;
  if (__builtin_mul_overflow(moment.seconds + carry, 1000, &millis) ||
      __builtin_add_overflow(millis, moment.nanos / 1'000'000 - carry * 1000, &millis)) {
    throw Error("a date is beyond the range of BSON dates");
  }
  return millis;
}

}  // namespace scriptella
