// Values to BSON. Safe on any thread. Throws Error for a value that BSON cannot hold.
#pragma once

#include <array>
#include <charconv>
#include <cstdint>
#include <string_view>

#include "scriptella/value.hpp"
#include "value/buffer.hpp"
#include "value/datetime.hpp"

namespace scriptella::mongodb {

// The server's limits on any BSON that it is sent.
constexpr int kMostDepth = 200;
constexpr std::size_t kMostDocumentBytes = std::size_t{16} << 20;

// How a decimal that did not come from BSON is stored.
enum class Decimals : std::uint8_t { Auto, Decimal128, Double };

enum class BsonType : std::uint8_t {
  Double = 1,
  String,
  Document,
  Array,
  Binary,
  Undefined,
  ObjectId,
  Boolean,
  Date,
  Null,
  Regex,
  DbPointer,
  Code,
  Symbol,
  CodeWithScope,
  Int32,
  Timestamp,
  Int64,
  Decimal128,
  MaxKey = 0x7F,
  MinKey = 0xFF,
};

// Text that is a JSON document, such as PostgreSQL's `jsonb`, is stored as the value that it spells.
inline bool spellsJson(const Value& value) noexcept {
  return value.form() == Form::JsonText || value.form() == Form::TextWithJson;
}
Value spelledValue(const Value& text);

// Whatever writes the content of an element returns its type.
class BsonWriter {
 public:
  BsonWriter(Buffer& out, const TimeZone& zone, Decimals decimals) : out_(out), zone_(zone), decimals_(decimals) {}

  [[nodiscard]] Buffer& out() const noexcept { return out_; }
  [[nodiscard]] const TimeZone& zone() const noexcept { return zone_; }

  BsonType value(const Value& value);

  // `writeElements` calls `element` for each. An array is a document whose keys are its indexes.
  template <typename Elements>
  BsonType document(const Elements& writeElements, BsonType type = BsonType::Document) {
    const std::size_t start = open();
    writeElements();
    close(start);
    return type;
  }

  template <typename Content>
  void element(std::string_view key, const Content& writeContent) {
    const std::size_t typeAt = openElement(key);
    const BsonType type = writeContent();
    out_.data()[typeAt] = static_cast<char>(type);
  }

  template <typename Content>
  void element(std::size_t index, const Content& writeContent) {
    std::array<char, 20> digits;
    element(std::string_view(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), index).ptr),
            writeContent);
  }

  // A list or map, with `writeItem` writing each of its values.
  template <typename Item>
  BsonType container(const Value& items, const Item& writeItem) {
    const std::size_t start = open();
    for (std::size_t i = 0; i < items.size(); ++i) {
      if (items.isList()) {
        element(i, [&] { return writeItem(items.elements()[i]); });
      } else {
        const Value& key = items.keyAt(i);
        element(key.isText() ? key.chars() : textOfKey(key), [&] { return writeItem(items.valueAt(i)); });
      }
    }
    close(start);
    return items.isList() ? BsonType::Array : BsonType::Document;
  }

 private:
  std::size_t open();
  void close(std::size_t start);
  std::size_t openElement(std::string_view key);
  std::string_view textOfKey(const Value& key);

  BsonType text(const Value& value);
  BsonType binary(std::string_view bytes, std::uint8_t subtype);
  BsonType decimal(const Value& number);
  BsonType wrapped(const Value& wrapper);

  Buffer& out_;
  const TimeZone& zone_;
  const Decimals decimals_;
  int depth_ = 0;
  Buffer scratch_;
};

}  // namespace scriptella::mongodb
