// A value of a row, a variable or an expression.
//
// Ownership: a value either owns its data (shared by reference count) or borrows it. The `...View` constructors
// borrow, and so do the values that a job hands to a host: they are valid until the callback returns. Call `owned()`
// to keep one. Lists and maps are shared, not copied: every copy of the Value sees a change.
// Threads: any number may read and copy a value. A change to a list or map needs exclusive use of it.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <utility>

#include "scriptella/export.hpp"

namespace scriptella {

enum class Kind : std::uint8_t {
  Null,
  Boolean,
  Integer,     // Fits 64 bits.
  Double,      // A binary float.
  BigInteger,  // Beyond 64 bits, held as its digits.
  Decimal,     // Exact, held as text in the syntax of a JSON number.
  Text,        // Valid UTF-8. May hold U+0000.
  Bytes,
  Instant,
  Timestamp,
  Date,  // A day, without a zone.
  Time,  // A time of day, without a zone.
  List,
  Map,
  Fault,  // A column that could not be read. Reading the variable fails with `chars()`, so a host never gets one.
};

// How a value was spelled at its source, so that it can reach a target unchanged. Computing with a value drops it.
enum class Form : std::uint8_t {
  Plain,
  JsonNumber,    // Decimal: as written in JSON input, perhaps with an exponent.
  NegativeZero,  // Integer: JSON's `-0`.
  Unescaped,     // Text: known to need no escape in JSON.
  JsonText,      // Text: a JSON document, which JSON targets receive as a value.
  TextWithJson,  // Text: JSON targets receive `jsonTwin()` as a value.
  Clock,         // Timestamp: `seconds()` is a clock reading without a zone. Dates and times always are.
  IsoText,       // Timestamp or Date: `chars()` is the stored ISO 8601 text; there is no `seconds()`.
  EpochMillis,   // Timestamp: was stored as an integer of milliseconds.
  BsonInt64,     // Integer.
  BsonDecimal,   // Decimal; or Double for a Decimal128 NaN or infinity.
  BsonObjectId,  // Text: 24 hex digits.
  BsonUuid,      // Text: a UUID in its usual spelling.
  BsonWrapper,   // Map: the canonical Extended JSON of a BSON type that has no kind here.
  ErrorText,     // Text: a handler's `error`, whose members are in `jsonTwin()`.
};

class Value;
class Arena;

// A map key with its hash, for names that are looked up many times. Borrows the text.
struct SCRIPTELLA_EXPORT Key {
  explicit Key(std::string_view keyText);
  std::string_view text;
  std::uint32_t hash;
};

namespace detail {

struct Storage;

// The body of a list or map. A map's items alternate between key and value.
struct Container {
  const Value* items;
  std::uint32_t size;          // Elements, or members.
  std::uint32_t jsonSize;      // Of `json`.
  const char* json;            // The compact JSON that this was read from, or null.
  const std::uint32_t* index;  // What finds a map's keys without comparing each, or null.
  Arena* arena;                // Null if the container is counted by reference.
  Storage* storage;            // Holds the items once they can change.
};

}  // namespace detail

class SCRIPTELLA_EXPORT Value {
 public:
  Value() noexcept = default;
  Value(const Value& other) noexcept : head_(other.head_), body_(other.body_) {
    if (isOwner()) retain();
  }
  Value(Value&& other) noexcept : head_(std::exchange(other.head_, 0)), body_(other.body_) {}
  Value& operator=(Value other) noexcept {
    std::swap(head_, other.head_);
    std::swap(body_, other.body_);
    return *this;
  }
  ~Value() {
    if (isOwner()) release();
  }

  static Value boolean(bool truth) noexcept { return {Kind::Boolean, Form::Plain, 0, truth ? 1U : 0U}; }
  static Value integer(std::int64_t number, Form form = Form::Plain) noexcept {
    return {Kind::Integer, form, 0, static_cast<std::uint64_t>(number)};
  }
  static Value real(double number, Form form = Form::Plain) noexcept {
    return {Kind::Double, form, 0, std::bit_cast<std::uint64_t>(number)};
  }
  // An exact number from text in JSON's syntax. Throws Error for other text.
  static Value number(std::string_view digits);
  // A copy of `utf8`. Throws Error if it is not valid UTF-8.
  static Value checkedText(std::string_view utf8);
  // A copy of, or a view of, text that is known to be valid UTF-8.
  static Value text(std::string_view utf8) { return copy(Kind::Text, utf8); }
  static Value textView(std::string_view utf8) noexcept { return view(Kind::Text, utf8); }
  static Value textWithJson(std::string_view utf8, std::string_view json);
  static Value bytes(std::string_view data) { return copy(Kind::Bytes, data); }
  static Value bytesView(std::string_view data, std::uint8_t bsonSubtype = 0) noexcept {
    Value value = view(Kind::Bytes, data);
    value.head_ |= std::uint64_t{bsonSubtype} << kSubtypeShift;
    return value;
  }
  // Any kind that is held as characters, unchecked. They must be fewer than 2^32.
  static Value view(Kind kind, std::string_view chars, Form form = Form::Plain) noexcept {
    return {kind, form, static_cast<std::uint32_t>(chars.size()), reinterpret_cast<std::uintptr_t>(chars.data())};
  }
  static Value copy(Kind kind, std::string_view chars, Form form = Form::Plain);

  // Seconds since 1970-01-01 00:00:00, in UTC or, for Form::Clock, dates and times, on the clock.
  static Value instant(std::int64_t seconds, std::uint32_t nanos) noexcept {
    return {Kind::Instant, Form::Plain, nanos, static_cast<std::uint64_t>(seconds)};
  }
  static Value timestamp(std::int64_t seconds, std::uint32_t nanos, Form form = Form::Plain) noexcept {
    return {Kind::Timestamp, form, nanos, static_cast<std::uint64_t>(seconds)};
  }
  static Value date(std::int64_t daysSince1970) noexcept {
    return {Kind::Date, Form::Clock, 0, static_cast<std::uint64_t>(daysSince1970 * 86400)};
  }
  static Value time(std::int64_t secondsOfDay, std::uint32_t nanos) noexcept {
    return {Kind::Time, Form::Clock, nanos, static_cast<std::uint64_t>(secondsOfDay)};
  }

  // A new, empty list or map.
  static Value list();
  static Value map();

  [[nodiscard]] Kind kind() const noexcept { return static_cast<Kind>(head_ & 0xFF); }
  [[nodiscard]] Form form() const noexcept { return static_cast<Form>((head_ >> kFormShift) & 0xFF); }
  [[nodiscard]] bool isNull() const noexcept { return kind() == Kind::Null; }
  [[nodiscard]] bool isText() const noexcept { return kind() == Kind::Text; }
  [[nodiscard]] bool isNumber() const noexcept { return kind() >= Kind::Integer && kind() <= Kind::Decimal; }
  [[nodiscard]] bool isDate() const noexcept { return kind() >= Kind::Instant && kind() <= Kind::Time; }
  [[nodiscard]] bool isList() const noexcept { return kind() == Kind::List; }
  [[nodiscard]] bool isMap() const noexcept { return kind() == Kind::Map; }
  [[nodiscard]] bool isContainer() const noexcept { return isList() || isMap(); }

  // Each accessor requires a value of its kind. What it returns lives as long as the value's data.
  [[nodiscard]] bool asBoolean() const noexcept { return body_ != 0; }
  [[nodiscard]] std::int64_t asInteger() const noexcept { return static_cast<std::int64_t>(body_); }
  [[nodiscard]] double asDouble() const noexcept { return std::bit_cast<double>(body_); }
  // Text, bytes, the digits of a big integer or decimal.
  [[nodiscard]] std::string_view chars() const noexcept { return {pointer<const char>(), extent()}; }
  [[nodiscard]] std::string_view jsonTwin() const noexcept;
  [[nodiscard]] std::uint8_t bsonSubtype() const noexcept { return static_cast<std::uint8_t>(head_ >> kSubtypeShift); }
  [[nodiscard]] std::int64_t seconds() const noexcept { return static_cast<std::int64_t>(body_); }
  [[nodiscard]] std::uint32_t nanos() const noexcept { return extent(); }

  // Reading lists and maps. References last until the container changes.
  [[nodiscard]] std::size_t size() const noexcept { return container().size; }
  [[nodiscard]] std::span<const Value> elements() const noexcept { return {container().items, size()}; }
  [[nodiscard]] const Value& keyAt(std::size_t member) const noexcept { return container().items[2 * member]; }
  [[nodiscard]] const Value& valueAt(std::size_t member) const noexcept { return container().items[2 * member + 1]; }
  // The member's value, or null if the key is missing. Number keys match by value, and never match text.
  [[nodiscard]] const Value* find(const Key& key) const noexcept {
    return container().index != nullptr ? findIndexed(key) : scan(key.text);
  }
  [[nodiscard]] const Value* find(std::string_view key) const noexcept {
    return container().index != nullptr ? findIndexed(Key(key)) : scan(key);
  }
  [[nodiscard]] const Value* findKey(const Value& key) const;
  // The container as compact JSON, if it is still just as it was read. Otherwise empty.
  [[nodiscard]] std::string_view sourceJson() const noexcept;
  [[nodiscard]] bool sharesContainerWith(const Value& other) const noexcept { return body_ == other.body_; }

  // Changing lists and maps. They keep an owned copy of what they are given, and positions must be in range.
  // Putting a container inside itself throws Error. Those that return a value return the earlier one, or null.
  void append(const Value& element) const { insert(size(), element); }
  void insert(std::size_t position, const Value& element) const;
  Value set(std::size_t position, const Value& element) const;
  Value removeAt(std::size_t position) const;
  Value put(const Value& key, const Value& value) const;
  Value removeKey(const Value& key) const;
  void clear() const;

  // This value, independent of whatever it borrowed from.
  [[nodiscard]] Value owned() const;
  // A view that is valid while this value is, and costs nothing to copy.
  [[nodiscard]] Value borrowed() const noexcept { return {head_ & ~kOwnerBit, body_}; }
  [[nodiscard]] bool isOwner() const noexcept { return (head_ & kOwnerBit) != 0; }
  [[nodiscard]] Value withForm(Form form) const noexcept {
    Value value = *this;
    value.head_ = (head_ & ~(std::uint64_t{0xFF} << kFormShift)) | (static_cast<std::uint64_t>(form) << kFormShift);
    return value;
  }

 private:
  friend class Arena;
  friend struct detail::Storage;

  static constexpr int kFormShift = 8;
  static constexpr int kSubtypeShift = 16;
  static constexpr std::uint64_t kOwnerBit = std::uint64_t{1} << 24;
  static constexpr int kExtentShift = 32;

  Value(std::uint64_t head, std::uint64_t body) noexcept : head_(head), body_(body) {}
  Value(Kind kind, Form form, std::uint32_t extent, std::uint64_t body) noexcept
      : head_(static_cast<std::uint64_t>(kind) | (static_cast<std::uint64_t>(form) << kFormShift) |
              (std::uint64_t{extent} << kExtentShift)),
        body_(body) {}

  template <typename T>
  [[nodiscard]] T* pointer() const noexcept {
    return reinterpret_cast<T*>(static_cast<std::uintptr_t>(body_));  // NOLINT(performance-no-int-to-ptr)
  }
  [[nodiscard]] std::uint32_t extent() const noexcept { return static_cast<std::uint32_t>(head_ >> kExtentShift); }
  [[nodiscard]] detail::Container& container() const noexcept { return *pointer<detail::Container>(); }
  [[nodiscard]] const Value* scan(std::string_view key) const noexcept {
    const Value* const end = container().items + 2 * size();
    for (const Value* item = container().items; item != end; item += 2) {
      if (item->extent() == key.size() && item->isText() && item->chars() == key) return item + 1;
    }
    return nullptr;
  }
  [[nodiscard]] const Value* findIndexed(const Key& key) const noexcept;
  void retain() const noexcept;
  void release() noexcept;

  // One word for kind, form, subtype, ownership and extent: the processor copies it without a stall.
  std::uint64_t head_ = 0;
  std::uint64_t body_ = 0;
};

}  // namespace scriptella
