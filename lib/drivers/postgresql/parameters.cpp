#include "drivers/postgresql/parameters.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

#include "drivers/postgresql/errors.hpp"
#include "value/json/json.hpp"
#include "value/number.hpp"
#include "value/text.hpp"

namespace scriptella::postgresql {
namespace {

constexpr std::size_t kLargestValue = std::size_t{1} << 30;

// A moment is written on the job's clock with its offset, so that each of the types takes what it needs from it.
void appendDate(Buffer& out, const Value& date, const TimeZone& zone) {
  const Seconds clock = clockOf(date, zone);
  if (date.kind() == Kind::Time) return appendIsoTime(out, clock, false);
  const CivilTime civil = civilTimeOf(clock.seconds);
  appendZeroPadded(out, static_cast<std::uint64_t>(civil.year > 0 ? civil.year : 1 - civil.year), 4);
  for (const int field : {civil.month, civil.day}) {
    out.append('-');
    appendZeroPadded(out, static_cast<std::uint64_t>(field), 2);
  }
  if (date.kind() != Kind::Date) {
    out.append(' ');
    appendIsoTime(out, clock, false);
  }
  if (date.form() != Form::Clock) {
    const std::int64_t offset = clock.seconds - date.seconds();
    out.append(offset < 0 ? '-' : '+');
    appendIsoTime(out, {std::abs(offset), 0}, false);
  }
  if (civil.year <= 0) out.append(" BC");
}

// The shortest digits that read back, and no `.0`, which `numeric` would keep as a scale.
void appendShortest(Buffer& out, double number) {
  if (std::isnan(number)) return out.append("NaN");
  if (std::isinf(number)) return out.append(number < 0 ? "-Infinity" : "Infinity");
  constexpr std::size_t kLongest = 32;
  char* const start = out.room(kLongest);
  out.extendTo(std::abs(number) < 1e15
                   ? std::to_chars(start, start + kLongest, number).ptr
                   : std::to_chars(start, start + kLongest, number, std::chars_format::scientific).ptr);
}

void appendHex(Buffer& out, std::string_view bytes) {
  out.append("\\x");
  char* at = out.room(2 * bytes.size());
  for (const char byte : bytes) {
    *at++ = "0123456789abcdef"[static_cast<unsigned char>(byte) >> 4];
    *at++ = "0123456789abcdef"[byte & 0xF];
  }
  out.extendTo(at);
}

Value withoutIsoText(const Value& value) {
  return value.form() == Form::IsoText ? parseIsoDate(value.chars()).value_or(Value::textView(value.chars())) : value;
}

void appendScalar(Buffer& out, const Value& value, const TimeZone& zone) {
  switch (value.kind()) {
    case Kind::Boolean:
      return out.append(value.asBoolean() ? "true" : "false");
    case Kind::Integer:
      return appendInteger(out, value.asInteger());
    case Kind::Double:
      return appendShortest(out, value.asDouble());
    case Kind::Bytes:
      return appendHex(out, value.chars());
    case Kind::List:
    case Kind::Map:
      return appendJson(out, value, zone);
    default:
      return value.isDate() ? appendDate(out, value, zone) : out.append(value.chars());
  }
}

class ArrayWriter {
 public:
  ArrayWriter(Buffer& out, const Type& type, const TimeZone& zone) : out_(out), type_(type), zone_(zone) {}

  // Lists in a list are further dimensions, unless the elements are JSON.
  void write(const Value& list, int dimension = 1) {
    out_.append('{');
    for (const Value& element : list.elements()) {
      if (&element != list.elements().data()) out_.append(type_.delimiter);
      if (element.isNull()) {
        out_.append("NULL");
      } else if (element.isList() && !isJsonType(type_.element) && dimension <= kMostDimensions) {
        write(element, dimension + 1);
      } else {
        writeQuoted(withoutIsoText(element));
      }
    }
    out_.append('}');
  }

 private:
  void writeQuoted(const Value& element) {
    text_.clear();
    isJsonType(type_.element) ? appendJson(text_, element, zone_) : appendScalar(text_, element, zone_);
    out_.append('"');
    for (const char c : text_.view()) {
      if (c == '"' || c == '\\') out_.append('\\');
      out_.append(c);
    }
    out_.append('"');
  }

  Buffer& out_;
  const Type& type_;
  const TimeZone& zone_;
  Buffer text_;
};

// Whether an array made from the list's JSON would differ from one made from the list.
bool isBentByJson(const Value& list, int dimension = 1) {
  return dimension <= kMostDimensions && std::ranges::any_of(list.elements(), [&](const Value& element) {
           return element.isList() ? isBentByJson(element, dimension + 1)
                                   : element.isDate() || element.kind() == Kind::Bytes;
         });
}

// Text of Form::JsonText. A list that JSON would bend has Form::TextWithJson instead, and its twin is an array's text.
Value encodeContainer(const Value& container, const TimeZone& zone, Buffer& scratch) {
  if (!container.isOwner() && !container.sourceJson().empty()) {
    return Value::view(Kind::Text, container.sourceJson(), Form::JsonText);
  }
  const std::size_t start = scratch.size();
  appendJson(scratch, container, zone);
  const std::size_t end = scratch.size();
  const bool needsTwin = container.isList() && isBentByJson(container);
  if (needsTwin) ArrayWriter(scratch, Type{}, zone).write(container);
  const std::string_view json = scratch.view().substr(start, end - start);
  Value encoded =
      needsTwin ? Value::textWithJson(json, scratch.view().substr(end)) : Value::copy(Kind::Text, json, Form::JsonText);
  scratch.truncate(start);
  return encoded;
}

// Whether `numeric` would print these digits as they stand.
bool isCanonicalNumber(std::string_view digits) noexcept {
  if (digits.find_first_of("eE") != std::string_view::npos) return false;
  return !digits.starts_with('-') || digits.find_first_of("123456789") != std::string_view::npos;
}

}  // namespace

void encodeParameters(const sql::StatementContext& /*context*/, const Scope& scope, Payload& payload,
                      std::size_t first) {
  for (Value& value : std::span(payload.values).subspan(first)) {
    if (value.isContainer()) {
      value = encodeContainer(value, scope.zone(), payload.bytes);
    } else if (value.form() == Form::TextWithJson) {
      value = value.withForm(Form::Plain);
    } else if (value.form() == Form::IsoText) {
      value = withoutIsoText(value).owned();
    }
  }
}

Oid typeOf(const Value& value) noexcept {
  switch (value.kind()) {
    case Kind::Boolean:
      return oid::kBoolean;
    case Kind::Integer:
      return std::in_range<std::int32_t>(value.asInteger()) ? oid::kInt4 : oid::kInt8;
    case Kind::Double:
      return oid::kFloat8;
    case Kind::BigInteger:
    case Kind::Decimal:
      return oid::kNumeric;
    case Kind::Bytes:
      return oid::kBytea;
    case Kind::Instant:
    case Kind::Timestamp:
      return value.form() == Form::Clock ? oid::kTimestamp : oid::kTimestampTz;
    case Kind::Date:
      return oid::kDate;
    case Kind::Time:
      return oid::kTime;
    default:
      return oid::kUntyped;
  }
}

bool fillsAsText(const Value& value, Oid column) noexcept {
  const bool takesFractions = column == oid::kNumeric || isFloatType(column);
  switch (value.kind()) {
    case Kind::Boolean:
      return column == oid::kBoolean || isTextType(column);
    case Kind::Integer:
      if (column == oid::kBoolean) return value.asInteger() == 0 || value.asInteger() == 1;
      return isIntegerType(column) || takesFractions || isTextType(column);
    case Kind::Double:
      return takesFractions;
    case Kind::BigInteger:
    case Kind::Decimal:
      return takesFractions || (isTextType(column) && isCanonicalNumber(value.chars()));
    case Kind::Bytes:
      return column == oid::kBytea;
    case Kind::Instant:
    case Kind::Timestamp:
    case Kind::Date:
      return hasDay(column);
    case Kind::Time:
      return column == oid::kTime;
    default:
      return true;
  }
}

std::string_view spell(const Value& value, const Type& type, const TimeZone& zone, Buffer& scratch) {
  scratch.clear();
  if (!value.isText()) {
    if (value.kind() == Kind::Decimal) return value.chars();
    appendScalar(scratch, value, zone);
    return scratch.view();
  }
  const bool isJson = value.form() == Form::JsonText || value.form() == Form::TextWithJson;
  if (!type.isArray() || !isJson || !value.chars().starts_with('[')) return value.chars();
  if (value.form() == Form::TextWithJson && !isJsonType(type.element)) return value.jsonTwin();
  try {
    ArrayWriter(scratch, type, zone).write(parseJson(value.chars()));
  } catch (const Error&) {
    return value.chars();  // JSON that only a server takes, such as with a repeated key. It is no array's text.
  }
  return scratch.view();
}

std::optional<Error> Arguments::bind(std::span<const Value> values, std::span<const Type> types, const TimeZone& zone) {
  values_.assign(values.size(), nullptr);
  lengths_.assign(values.size(), 0);
  formats_.assign(values.size(), 0);
  texts_.clear();
  byteCount_ = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (values[i].isNull()) continue;
    const bool isBinary = values[i].kind() == Kind::Bytes;
    const std::string_view bytes = isBinary ? values[i].chars() : spell(values[i], types[i], zone, scratch_);
    byteCount_ += bytes.size();
    if (byteCount_ >= kLargestValue) return Error("PostgreSQL takes at most 1 GiB of parameters for one statement");
    lengths_[i] = static_cast<int>(bytes.size());
    formats_[i] = isBinary ? 1 : 0;
    values_[i] = bytes.empty() ? "" : bytes.data();
    if (isBinary) continue;
    if (bytes.find('\0') != std::string_view::npos) return nulError();
    texts_.append(bytes);
    texts_.append('\0');
  }
  // libpq needs a NUL after a text, so those are copies, and only now have they stopped moving.
  const char* text = texts_.data();
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (values_[i] != nullptr && formats_[i] == 0) values_[i] = std::exchange(text, text + lengths_[i] + 1);
  }
  return std::nullopt;
}

}  // namespace scriptella::postgresql
