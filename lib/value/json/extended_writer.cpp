// Writing Extended JSON.
#include <cmath>

#include "value/errors.hpp"
#include "value/json/extended.hpp"
#include "value/json/json.hpp"
#include "value/number.hpp"
#include "value/text.hpp"

namespace scriptella {
namespace {

constexpr int kMostDepth = 1000;
constexpr std::int64_t kMillisOfYear10000 = 253'402'300'800'000;

template <typename Content>
void appendWrapper(Buffer& out, std::string_view key, const Content& appendContent) {
  out.append("{\"");
  out.append(key);
  out.append("\":\"");
  appendContent();
  out.append("\"}");
}

void appendBinary(Buffer& out, std::string_view bytes, std::uint8_t subtype) {
  out.append(R"({"$binary":{"base64":")");
  appendBase64(out, bytes);
  out.append(R"(","subType":")");
  for (const int digit : {subtype / 16, subtype % 16}) out.append("0123456789abcdef"[digit]);
  out.append("\"}}");
}

void appendDate(Buffer& out, std::int64_t millis) {
  if (millis >= 0 && millis < kMillisOfYear10000) {
    const Value date = dateValue(millis);
    appendWrapper(out, "$date", [&] { appendIsoMoment(out, {date.seconds(), date.nanos()}); });
    return;
  }
  out.append(R"({"$date":)");
  appendWrapper(out, "$numberLong", [&] { appendInteger(out, millis); });
  out.append('}');
}

[[gnu::noinline]] void appendScalar(Buffer& out, const Value& value, const TimeZone& zone) {
  const bool isDecimal128 = value.form() == Form::BsonDecimal;
  if (value.kind() == Kind::Double && !std::isfinite(value.asDouble())) {
    appendWrapper(out, isDecimal128 ? "$numberDecimal" : "$numberDouble", [&] { appendDouble(out, value.asDouble()); });
  } else if (isDecimal128 || value.form() == Form::BsonObjectId) {
    appendWrapper(out, isDecimal128 ? "$numberDecimal" : "$oid", [&] { out.append(value.chars()); });
  } else if (value.form() == Form::BsonInt64) {
    appendWrapper(out, "$numberLong", [&] { appendInteger(out, value.asInteger()); });
  } else if (value.form() == Form::BsonUuid) {
    Buffer bytes;
    appendBytesOfHex(bytes, value.chars());
    appendBinary(out, bytes.view(), 4);
  } else if (value.kind() == Kind::Bytes) {
    appendBinary(out, value.chars(), value.bsonSubtype());
  } else if (value.kind() == Kind::Instant || value.kind() == Kind::Timestamp) {
    appendDate(out, millisOf(value, zone));
  } else {
    appendJson(out, value, zone);
  }
}

[[gnu::noinline]] void appendKey(Buffer& out, const Value& key, const TimeZone& zone) {
  appendJsonString(out, key.isText() ? key.chars() : std::string_view(textOf(key, zone)));
  out.append(':');
}

void appendAt(int depth, Buffer& out, const Value& value, const TimeZone& zone) {
  if (!value.isContainer()) return appendScalar(out, value, zone);
  if (depth >= kMostDepth) throw Error("the value's depth is over the limit of 1000");
  out.append(value.isMap() ? '{' : '[');
  for (std::size_t i = 0; i < value.size(); ++i) {
    if (i > 0) out.append(',');
    if (value.isMap()) appendKey(out, value.keyAt(i), zone);
    appendAt(depth + 1, out, value.isMap() ? value.valueAt(i) : value.elements()[i], zone);
  }
  out.append(value.isMap() ? '}' : ']');
}

}  // namespace

void appendExtendedJson(Buffer& out, const Value& value, const TimeZone& zone) { appendAt(0, out, value, zone); }

}  // namespace scriptella
