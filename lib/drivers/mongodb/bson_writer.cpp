#include "drivers/mongodb/bson_writer.hpp"

#include <bson/bson.h>

#include <cmath>
#include <utility>

#include "value/errors.hpp"
#include "value/json/extended.hpp"
#include "value/json/json.hpp"
#include "value/number.hpp"
#include "value/text.hpp"

namespace scriptella::mongodb {
namespace {

void store32(char* at, std::size_t number) {
  const std::uint32_t stored = BSON_UINT32_TO_LE(static_cast<std::uint32_t>(number));
  std::memcpy(at, &stored, sizeof stored);
}

void append32(Buffer& out, std::size_t number) {
  char* const at = out.room(4);
  store32(at, number);
  out.extendTo(at + 4);
}

void append64(Buffer& out, std::uint64_t number) {
  const std::uint64_t stored = BSON_UINT64_TO_LE(number);
  out.append({reinterpret_cast<const char*>(&stored), sizeof stored});
}

void appendCString(Buffer& out, std::string_view text) {
  if (text.find('\0') != std::string_view::npos) throw Error("a regular expression in BSON cannot hold U+0000");
  out.append(text);
  out.append('\0');
}

void appendString(Buffer& out, std::string_view text) {
  append32(out, text.size() + 1);
  out.append(text);
  out.append('\0');
}

BsonType appendReal(Buffer& out, double number) {
  append64(out, std::bit_cast<std::uint64_t>(number));
  return BsonType::Double;
}

BsonType appendDecimal128(Buffer& out, std::string_view text) {
  bson_decimal128_t number;
  if (!bson_decimal128_from_string(std::string(text).c_str(), &number)) {
    throw Error("the number " + inQuotes(text) + " does not fit a Decimal128");
  }
  append64(out, number.low);
  append64(out, number.high);
  return BsonType::Decimal128;
}

BsonType appendExact(Buffer& out, const Value& number) {
  if (fitsDecimal128(number.chars())) return appendDecimal128(out, number.chars());
  throw Error("the number " + inQuotes(number.chars()) + " does not fit a Decimal128, which holds 34 digits");
}

// A job can change the map that stands for a rare type, so nothing in it is taken on trust.
const Value& partOf(const Value& wrapper, std::string_view key, Kind kind) {
  const Value* const part = wrapper.find(key);
  if (part == nullptr || part->kind() != kind) throw Error("a BSON value has lost its part " + inQuotes(key));
  return *part;
}

}  // namespace

Value spelledValue(const Value& text) {
  return parseJson(text.form() == Form::JsonText ? text.chars() : text.jsonTwin());
}

BsonType BsonWriter::value(const Value& value) {
  switch (value.kind()) {
    case Kind::Null:
      return BsonType::Null;
    case Kind::Boolean:
      out_.append(value.asBoolean() ? '\1' : '\0');
      return BsonType::Boolean;
    case Kind::Integer:
      if (value.form() != Form::BsonInt64 && std::in_range<std::int32_t>(value.asInteger())) {
        append32(out_, static_cast<std::uint32_t>(value.asInteger()));
        return BsonType::Int32;
      }
      append64(out_, static_cast<std::uint64_t>(value.asInteger()));
      return BsonType::Int64;
    case Kind::Double:
      if (value.form() == Form::BsonDecimal) return appendDecimal128(out_, textOf(value, zone_));
      return appendReal(out_, value.asDouble());
    case Kind::BigInteger:
      return appendExact(out_, value);
    case Kind::Decimal:
      return decimal(value);
    case Kind::Text:
      return spellsJson(value) ? this->value(spelledValue(value)) : text(value);
    case Kind::Bytes:
      return binary(value.chars(), value.bsonSubtype());
    case Kind::Instant:
    case Kind::Timestamp:
    case Kind::Date:
    case Kind::Time:
      append64(out_, static_cast<std::uint64_t>(millisOf(value, zone_)));
      return BsonType::Date;
    case Kind::List:
    case Kind::Map:
      if (value.form() == Form::BsonWrapper) return wrapped(value);
      return container(value, [this](const Value& item) { return this->value(item); });
    case Kind::Fault:
      break;
  }
  throw Error(std::string(value.chars()));
}

std::size_t BsonWriter::open() {
  if (++depth_ > kMostDepth) throw Error("a document's depth is over MongoDB's limit of " + std::to_string(kMostDepth));
  append32(out_, 0);
  return out_.size() - 4;
}

void BsonWriter::close(std::size_t start) {
  --depth_;
  out_.append('\0');
  const std::size_t size = out_.size() - start;
  if (size > kMostDocumentBytes) {
    throw Error("the document is too large: " + std::to_string(size) + " bytes, over MongoDB's size limit of 16 MiB");
  }
  store32(out_.data() + start, size);
}

std::size_t BsonWriter::openElement(std::string_view key) {
  const std::size_t typeAt = out_.size();
  char* end = out_.room(key.size() + 2) + 1;
  for (const char c : key) {
    if (c == '\0') throw Error("a key in BSON cannot hold U+0000");
    *end++ = c;
  }
  *end++ = '\0';
  out_.extendTo(end);
  return typeAt;
}

std::string_view BsonWriter::textOfKey(const Value& key) {
  scratch_.clear();
  appendText(scratch_, key, zone_);
  return scratch_.view();
}

BsonType BsonWriter::text(const Value& value) {
  if (value.form() == Form::BsonObjectId) {
    appendBytesOfHex(out_, value.chars());
    return BsonType::ObjectId;
  }
  if (value.form() == Form::BsonUuid) {
    scratch_.clear();
    appendBytesOfHex(scratch_, value.chars());
    return binary(scratch_.view(), BSON_SUBTYPE_UUID);
  }
  appendString(out_, value.chars());
  return BsonType::String;
}

BsonType BsonWriter::binary(std::string_view bytes, std::uint8_t subtype) {
  const bool repeatsLength = subtype == BSON_SUBTYPE_BINARY_DEPRECATED;
  append32(out_, bytes.size() + (repeatsLength ? 4 : 0));
  out_.append(static_cast<char>(subtype));
  if (repeatsLength) append32(out_, bytes.size());
  out_.append(bytes);
  return BsonType::Binary;
}

BsonType BsonWriter::decimal(const Value& number) {
  if (decimals_ == Decimals::Auto && number.form() == Form::JsonNumber) {
    if (const std::optional<double> real = losslessDouble(number)) return appendReal(out_, *real);
  }
  if (decimals_ != Decimals::Double || number.form() == Form::BsonDecimal) return appendExact(out_, number);
  const double real = nearestDouble(number);
  if (!std::isfinite(real)) throw Error("the number " + inQuotes(number.chars()) + " is beyond the range of a double");
  return appendReal(out_, real);
}

BsonType BsonWriter::wrapped(const Value& wrapper) {
  if (wrapper.find("$minKey") != nullptr) return BsonType::MinKey;
  if (wrapper.find("$maxKey") != nullptr) return BsonType::MaxKey;
  if (wrapper.find("$undefined") != nullptr) return BsonType::Undefined;
  if (wrapper.find("$symbol") != nullptr) {
    appendString(out_, partOf(wrapper, "$symbol", Kind::Text).chars());
    return BsonType::Symbol;
  }
  if (wrapper.find("$timestamp") != nullptr) {
    const Value& parts = partOf(wrapper, "$timestamp", Kind::Map);
    for (const char* key : {"i", "t"}) {
      append32(out_, static_cast<std::uint32_t>(partOf(parts, key, Kind::Integer).asInteger()));
    }
    return BsonType::Timestamp;
  }
  if (wrapper.find("$dbPointer") != nullptr) {
    const Value& parts = partOf(wrapper, "$dbPointer", Kind::Map);
    appendString(out_, partOf(parts, "$ref", Kind::Text).chars());
    Arena arena;
    const Value id = fromExtendedJson(partOf(parts, "$id", Kind::Map), arena);
    if (value(id) != BsonType::ObjectId) throw Error("a BSON value has lost its part '$id'");
    return BsonType::DbPointer;
  }
  if (wrapper.find("$scope") != nullptr) {
    const std::size_t start = out_.size();
    append32(out_, 0);
    appendString(out_, partOf(wrapper, "$code", Kind::Text).chars());
    value(partOf(wrapper, "$scope", Kind::Map).withForm(Form::Plain));
    store32(out_.data() + start, out_.size() - start);
    return BsonType::CodeWithScope;
  }
  if (wrapper.find("$code") != nullptr) {
    appendString(out_, partOf(wrapper, "$code", Kind::Text).chars());
    return BsonType::Code;
  }
  const Value& parts = partOf(wrapper, "$regularExpression", Kind::Map);
  for (const char* key : {"pattern", "options"}) appendCString(out_, partOf(parts, key, Kind::Text).chars());
  return BsonType::Regex;
}

}  // namespace scriptella::mongodb
