#include "drivers/mongodb/bson_reader.hpp"

#include <array>
#include <limits>

#include "drivers/mongodb/bson_writer.hpp"
#include "value/errors.hpp"
#include "value/json/extended.hpp"
#include "value/utf8.hpp"

namespace scriptella::mongodb {
namespace {

constexpr std::uint8_t kNeedsEscape = 1;
constexpr std::uint8_t kBeyondAscii = 2;
constexpr std::array<std::uint8_t, 256> kByteClasses = [] {
  std::array<std::uint8_t, 256> classes{};
  for (std::size_t c = 0; c < classes.size(); ++c) {
    if (c < ' ' || c == '"' || c == '\\') classes[c] = kNeedsEscape;
    if (c >= 0x80) classes[c] = kBeyondAscii;
  }
  return classes;
}();

[[noreturn]] void failOnEncoding(const bson_iter_t& field) {
  const std::string_view key = bson_iter_key(&field);
  throw Error("the field " + inQuotes(key.substr(0, validUtf8Prefix(key))) + " holds text that is not valid UTF-8");
}

// The server stores whatever bytes it is given, so text is checked here.
Value textIn(const bson_iter_t& field, std::string_view text) {
  unsigned classes = 0;
  for (const char c : text) classes |= kByteClasses[static_cast<unsigned char>(c)];
  if ((classes & kBeyondAscii) != 0 && !isValidUtf8(text)) failOnEncoding(field);
  return Value::view(Kind::Text, text, (classes & kNeedsEscape) != 0 ? Form::Plain : Form::Unescaped);
}

std::string_view charsOf(const std::uint8_t* bytes, std::size_t size) {
  return {reinterpret_cast<const char*>(bytes), size};
}

Value key(std::string_view text) { return Value::textView(text); }

}  // namespace

std::string_view takeDocument(std::string_view& documents) noexcept {
  std::uint32_t size = 0;
  std::memcpy(&size, documents.data(), sizeof size);
  const std::string_view first = documents.substr(0, BSON_UINT32_FROM_LE(size));
  documents.remove_prefix(first.size());
  return first;
}

Value BsonReader::document(std::string_view bytes) {
  items_.clear();
  return container(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size(), Kind::Map, 1);
}

Value BsonReader::container(const std::uint8_t* bytes, std::size_t size, Kind kind, int depth) {
  if (depth > kMostDepth) throw Error("a document's depth is over the limit of " + std::to_string(kMostDepth));
  bson_iter_t field;
  if (!bson_iter_init_from_data(&field, bytes, size)) throw Error("a document is not valid BSON");
  const std::size_t first = items_.size();
  while (bson_iter_next(&field)) {
    if (kind == Kind::Map) items_.push_back(textIn(field, {bson_iter_key_unsafe(&field), bson_iter_key_len(&field)}));
    items_.push_back(value(field, depth));
  }
  if (field.err_off != 0) throw Error("a document is not valid BSON");
  const std::span<const Value> items = std::span(items_).subspan(first);
  Value result = kind == Kind::Map ? arena_.map(items) : arena_.list(items);
  items_.resize(first);
  return result;
}

Value BsonReader::value(const bson_iter_t& field, int depth) {
  const std::uint8_t* bytes = nullptr;
  std::uint32_t size = 0;
  switch (bson_iter_type_unsafe(&field)) {
    case BSON_TYPE_NULL:
      return {};
    case BSON_TYPE_BOOL:
      return Value::boolean(bson_iter_bool_unsafe(&field));
    case BSON_TYPE_INT32:
      return Value::integer(bson_iter_int32_unsafe(&field));
    case BSON_TYPE_INT64:
      return Value::integer(bson_iter_int64_unsafe(&field), Form::BsonInt64);
    case BSON_TYPE_DOUBLE:
      return Value::real(bson_iter_double_unsafe(&field));
    case BSON_TYPE_DECIMAL128:
      return decimal(field);
    case BSON_TYPE_UTF8: {
      std::size_t length = 0;
      const char* const text = bson_iter_utf8_unsafe(&field, &length);
      return textIn(field, {text, length});
    }
    case BSON_TYPE_OID:
      return objectIdValue(charsOf(bson_iter_oid_unsafe(&field)->bytes, sizeof(bson_oid_t)), arena_);
    case BSON_TYPE_DATE_TIME:
      return dateValue(bson_iter_date_time(&field));
    case BSON_TYPE_BINARY: {
      bson_subtype_t subtype = BSON_SUBTYPE_BINARY;
      bson_iter_binary(&field, &subtype, &size, &bytes);
      return binaryValue(charsOf(bytes, size), static_cast<std::uint8_t>(subtype), arena_);
    }
    case BSON_TYPE_DOCUMENT:
      bson_iter_document(&field, &size, &bytes);
      return container(bytes, size, Kind::Map, depth + 1);
    case BSON_TYPE_ARRAY:
      bson_iter_array(&field, &size, &bytes);
      return container(bytes, size, Kind::List, depth + 1);
    default:
      return rareValue(field, depth).withForm(Form::BsonWrapper);
  }
}

Value BsonReader::rareValue(const bson_iter_t& field, int depth) {
  std::uint32_t size = 0;
  const auto counted = [&](const char* text) { return textIn(field, {text, size}); };
  switch (bson_iter_type(&field)) {
    case BSON_TYPE_MINKEY:
      return map({key("$minKey"), Value::integer(1)});
    case BSON_TYPE_MAXKEY:
      return map({key("$maxKey"), Value::integer(1)});
    case BSON_TYPE_UNDEFINED:
      return map({key("$undefined"), Value::boolean(true)});
    case BSON_TYPE_SYMBOL:
      return map({key("$symbol"), counted(bson_iter_symbol(&field, &size))});
    case BSON_TYPE_CODE:
      return map({key("$code"), counted(bson_iter_code(&field, &size))});
    case BSON_TYPE_CODEWSCOPE: {
      const std::uint8_t* scope = nullptr;
      std::uint32_t scopeSize = 0;
      const Value code = counted(bson_iter_codewscope(&field, &size, &scopeSize, &scope));
      return map({key("$code"), code, key("$scope"), container(scope, scopeSize, Kind::Map, depth + 1)});
    }
    case BSON_TYPE_REGEX: {
      const char* options = nullptr;
      const Value pattern = textIn(field, bson_iter_regex(&field, &options));
      return map({key("$regularExpression"), map({key("pattern"), pattern, key("options"), textIn(field, options)})});
    }
    case BSON_TYPE_TIMESTAMP: {
      std::uint32_t seconds = 0;
      std::uint32_t increment = 0;
      bson_iter_timestamp(&field, &seconds, &increment);
      return map({key("$timestamp"), map({key("t"), Value::integer(seconds), key("i"), Value::integer(increment)})});
    }
    case BSON_TYPE_DBPOINTER: {
      const char* collection = nullptr;
      const bson_oid_t* id = nullptr;
      bson_iter_dbpointer(&field, &size, &collection, &id);
      const Value hex = objectIdValue(charsOf(id->bytes, sizeof *id), arena_).withForm(Form::Plain);
      return map({key("$dbPointer"), map({key("$ref"), counted(collection), key("$id"), map({key("$oid"), hex})})});
    }
    default:
      throw Error("a document holds a BSON type that is not known");
  }
}

Value BsonReader::decimal(const bson_iter_t& field) {
  bson_decimal128_t number;
  bson_iter_decimal128(&field, &number);
  std::array<char, BSON_DECIMAL128_STRING> spelling{};
  bson_decimal128_to_string(&number, spelling.data());
  const std::string_view text = spelling.data();
  using Limits = std::numeric_limits<double>;
  if (text.ends_with("NaN")) return Value::real(Limits::quiet_NaN(), Form::BsonDecimal);
  if (text.find("Inf") != std::string_view::npos) {
    return Value::real(text.starts_with('-') ? -Limits::infinity() : Limits::infinity(), Form::BsonDecimal);
  }
  return Value::view(Kind::Decimal, arena_.copy(text), Form::BsonDecimal);
}

}  // namespace scriptella::mongodb
