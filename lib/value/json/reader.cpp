#include "value/json/reader.hpp"

#include <algorithm>

#include "value/json/digit_words.hpp"
#include "value/number.hpp"
#include "value/storage.hpp"

namespace scriptella {
namespace {

using detail::Storage;

std::size_t distance(const char* from, const char* to) noexcept { return static_cast<std::size_t>(to - from); }

bool startsWith(const char* at, std::string_view word) noexcept {
  return std::memcmp(at, word.data(), word.size()) == 0;
}

[[noreturn]] void throwTooLarge(const char* at, std::string_view what, std::string_view property, std::size_t most) {
  const std::string limit = std::string(property) + " (" + std::to_string(most) + " bytes)";
  throw JsonFault{at, std::string(what) + " is larger than " + limit, true};
}

bool hasKeysOf(const Value& model, std::span<const Value> items) noexcept {
  if (model.isNull() || 2 * model.size() != items.size()) return false;
  for (std::size_t member = 0; member < model.size(); ++member) {
    if (!sameText(model.keyAt(member).chars(), items[2 * member].chars())) return false;
  }
  return true;
}

[[gnu::noinline]] bool occursBefore(const Value* latest, const Value* key) {
  while (key != latest && !sameText(key->chars(), latest->chars())) key += 2;
  return key != latest;
}

// Whether the text at `at` is the key of an earlier object, with its quotes.
inline bool startsWithKey(const char* at, const char* end, const Value& key) noexcept {
  if (key.form() != Form::Unescaped) return false;
  const char* const quoted = key.chars().data() - 1;
  const std::size_t size = key.chars().size() + 2;
  if (size > kLanes) [[unlikely]]
    return distance(at, end) >= size && std::memcmp(at, quoted, size) == 0;
  return firstLane(~maskOf(loadLanes(at) == loadLanes(quoted))) >= size;
}

const Value kNoModel;

struct TaggedMap {
  detail::Container body;
  std::array<unsigned char, kLargestScannedMap> tags;
};
static_assert(kLargestScannedMap == kLanes);

}  // namespace

void JsonReader::start(std::string_view text, Arena& arena, const Options& options) {
  options_ = options;
  arena_ = &arena;
  begin_ = text.data();
  end_ = begin_ + text.size();
  outermost_ = {.depth = options.depth};
  model_ = Value();
  values_ = poorModels_ = 0;
  usesModels_ = true;
  largeMaps_.fill(Value());
  stops_.mark(text, arena);
}

inline JsonReader::Level& JsonReader::innerLevel(Level& outer, const char* bracket) {
  return outer.inner != nullptr ? *outer.inner : addLevel(outer, bracket);
}

[[gnu::noinline]] JsonReader::Level& JsonReader::addLevel(Level& outer, const char* bracket) {
  if (outer.depth >= kMostJsonDepth) throwTooDeep(bracket);
  outer.inner = new (arena_->allocate<Level>(1)) Level{.depth = outer.depth + 1};
  return *outer.inner;
}

// Moves the open container's items, and returns their new end.
[[gnu::noinline]] Value* JsonReader::moveToMoreRoom(Level& level, const Value* end, std::size_t more, const char* at) {
  constexpr std::size_t kLeast = 16;
  constexpr std::size_t kUsual = 512;
  checkRecordSize({record_, at}, options_.limits);
  if (options_.onlyChecks && level.capacity > 0) return level.first;
  const auto used = static_cast<std::size_t>(end - level.first);
  level.capacity = std::max(2 * used + more, std::clamp(2 * level.capacity, kLeast, kUsual));
  auto* const room = arena_->allocate<Value>(level.capacity);
  for (std::size_t i = 0; i < used; ++i) new (room + i) Value(level.first[i].borrowed());
  level.first = room;
  level.limit = room + level.capacity;
  return room + used;
}

[[gnu::noinline]] const char* JsonReader::skipSomeSpace(const char* at) noexcept {
  const unsigned char lineFeed = options_.oneLine ? ' ' : '\n';
  for (;; at += kLanes) {
    const Lanes bytes = loadLanes(at);
    const std::uint32_t spaces = maskOf((bytes == ' ') | (bytes == lineFeed) | (bytes == '\r') | (bytes == '\t'));
    if (spaces != 0xFFFF) return at + firstLane(~spaces);
  }
}

[[gnu::always_inline]] inline const char* JsonReader::readString(const char* at, Value* slot) {
  const char* const close = stops_.next(at + 1);
  const std::size_t size = distance(at + 1, close);
  if (*close != '"' || size > options_.limits.maxStringSize) [[unlikely]]
    return readUnusualString(at, close, slot);
  new (slot) Value(Value::view(Kind::Text, {at + 1, size}, Form::Unescaped));
  return close + 1;
}

[[gnu::noinline]] const char* JsonReader::readUnusualString(const char* quote, const char* at, Value* slot) {
  constexpr std::size_t kStride = 32;
  const std::size_t most = options_.limits.maxStringSize;
  unescaped_.clear();
  for (const char* plain = quote + 1;; at = stops_.next(plain)) {
    const std::size_t size = distance(plain, at);
    if (unescaped_.size() + size > most) throwTooLarge(quote, "a string", "max_string_size", most);
    char* const to = unescaped_.room(size + kStride);
    std::memcpy(to, plain, kStride);
    if (size > kStride) std::memcpy(to, plain, size);
    unescaped_.extendTo(to + size);
    if (*at == '"') break;
    if (*at != '\\') throwBrokenString(at, end_);
    lastOddEscape_ = at[1] == 'u' || at[1] == '/' ? at : lastOddEscape_;
    plain = appendEscapedCharacter(unescaped_, at, end_);
  }
  new (slot) Value(Value::textView(arena_->copy(unescaped_.view())));
  return at + 1;
}

// Short numbers without an exponent; all others, and all faults, are unusual. Up to seven digits take no branch.
[[gnu::always_inline]] inline const char* JsonReader::readNumber(const char* at, Value* slot) {
  constexpr std::size_t kSafeDigits = 18;
  const bool negative = *at == '-';
  const char* const first = at + (negative ? 1 : 0);
  const std::uint64_t head = digitsAt(first);
  const std::size_t count = leadingDigits(head);
  if (count == 0 || (*first == '0' && count > 1)) [[unlikely]]
    return readUnusualNumber(at, slot);
  const char* next = first + count;
  std::uint64_t magnitude = numberOfDigits(head, count);
  if (isDigit(*next)) {
    for (; isDigit(*next); ++next) magnitude = magnitude * 10 + static_cast<std::uint64_t>(*next - '0');
    if (distance(first, next) > kSafeDigits) return readUnusualNumber(at, slot);
  }
  if (*next == '.') {
    const char* const fraction = next + 1;
    next = fraction + leadingDigits(digitsAt(fraction));
    while (isDigit(*next)) next += leadingDigits(digitsAt(next));
    if (next == fraction || (*next | 0x20) == 'e' || distance(at, next) > kLongestJsonNumber) [[unlikely]]
      return readUnusualNumber(at, slot);
    new (slot) Value(Value::view(Kind::Decimal, {at, next}, Form::JsonNumber));
    return next;
  }
  if ((*next | 0x20) == 'e' || (negative && magnitude == 0)) [[unlikely]]
    return readUnusualNumber(at, slot);
  const auto number = static_cast<std::int64_t>(magnitude);
  new (slot) Value(Value::integer(negative ? -number : number));
  return next;
}

[[gnu::noinline]] const char* JsonReader::readUnusualNumber(const char* at, Value* slot) {
  const char* const next = endOfNumber(at, end_);
  new (slot) Value(parseJsonNumber({at, next}).value_or(Value()));
  return next;
}

[[gnu::always_inline]] inline const char* JsonReader::readLiteral(const char* at, Value* slot) {
  if (startsWith(at, "null")) {
    new (slot) Value();
    return at + 4;
  }
  // Which of the two it is takes no branch.
  const std::size_t isFalse = *at == 'f' ? 1 : 0;
  static constexpr std::array<std::string_view, 2> kEndings{"true", "alse"};
  if (std::memcmp(at + isFalse, kEndings[isFalse].data(), 4) != 0) [[unlikely]]
    return endOfLiteral(at, end_);
  new (slot) Value(Value::boolean(isFalse == 0));
  return at + 4 + isFalse;
}

[[gnu::always_inline]] inline const char* JsonReader::readValue(const char* at, Value* slot, Level& level,
                                                                const Value& model) {
  if (*at == '"') return readString(at, slot);
  if (*at <= '9') return isDigit(*at) || *at == '-' ? readNumber(at, slot) : endOfLiteral(at, end_);
  if (*at == '{') return readObject(at, slot, level, model);
  if (*at == '[') return readArray(at, slot, level, model);
  return readLiteral(at, slot);
}

inline detail::Container JsonReader::bodyOf(const Value* items, std::size_t size,
                                            std::string_view text) const noexcept {
  const bool isKept = lastOddEscape_ <= text.data() && text.size() < detail::kSpacedJson;
  const std::uint32_t jsonSize =
      static_cast<std::uint32_t>(text.size()) | (lastSpace_ > text.data() ? detail::kSpacedJson : 0);
  return {items, static_cast<std::uint32_t>(size), isKept ? jsonSize : 0, text.data(), nullptr, arena_, nullptr};
}

// Large maps usually have the keys of an earlier one, which spares hashing them.
[[gnu::noinline]] const std::uint32_t* JsonReader::indexOfLargeMap(Level& level, std::span<const Value> items,
                                                                   const char* brace) {
  Value& known = largeMaps_[items.size() / 2 % largeMaps_.size()];
  if (hasKeysOf(known, items)) return Storage::bodyOf(known).index;
  const Value map = arena_->map(items);
  if (const Value* const key = repeatedKey(map))
    throwRepeated(level, static_cast<std::size_t>(key - &map.keyAt(0)) / 2, brace);
  known = map;
  return Storage::bodyOf(map).index;
}

// Of the open container's items. The keys of a small map are compared only if their sketches clash.
[[gnu::noinline]] Value JsonReader::newMap(Level& level, Value* end, std::string_view json) {
  if (options_.onlyChecks) return {};
  const std::span<const Value> items(level.first, end);
  auto* const map = new (arena_->allocate<TaggedMap>(1)) TaggedMap{bodyOf(items.data(), items.size() / 2, json), {}};
  const bool isLarge = items.size() > 2 * kLargestScannedMap;
  unsigned char* tag = map->tags.data();
  map->body.index = isLarge ? indexOfLargeMap(level, items, json.data()) : reinterpret_cast<const std::uint32_t*>(tag);
  seenKeys_.startObject();
  for (const Value* key = level.first; !isLarge && key != end; key += 2) {
    // An empty key lies between its quotes, as its sketch expects.
    const std::string_view text = key->chars();
    const std::uint32_t sketch = sketchOfKey(text.size(), *text.data(), *(text.data() + text.size() - 1));
    *tag++ = tagOfSketch(sketch);
    if (seenKeys_.mayHave(sketch) && occursBefore(key, items.data())) [[unlikely]]
      throwRepeated(level, static_cast<std::size_t>(key - items.data()) / 2, json.data());
  }
  level.first = end;
  return Storage::containerAt(Kind::Map, map->body);
}

// From the end of the key on.
[[gnu::always_inline]] inline const char* JsonReader::readMemberValue(const char* at, Value* slot, Level& level,
                                                                      const Value& model) {
  if (*at != ':') {
    at = skipSpace(at);
    if (*at != ':') [[unlikely]]
      throwExpected(at, end_, "':'");
  }
  return readValue(skipSpace(at + 1), slot, level, model);
}

// Moves from the end of a member to the next one; or to the closing brace, and returns false.
[[gnu::always_inline]] inline bool JsonReader::passComma(const char*& at) {
  if (*at != ',') {
    at = skipSpace(at);
    if (*at == '}') return false;
    if (*at != ',') [[unlikely]]
      throwExpected(at, end_, "',' or '}'");
  }
  at = skipSpace(at + 1);
  return true;
}

// Reads the object again up to that member, to find its place.
[[gnu::cold]] void JsonReader::throwRepeated(Level& level, std::size_t member, const char* brace) {
  const char* at = skipSpace(brace + 1);
  Value passed;
  for (std::size_t i = 0; i < member; ++i) {
    at = readMemberValue(readString(at, &passed), &passed, level, kNoModel);
    passComma(at);
  }
  throwRepeatedKey(at, level.first[2 * member].chars());
}

// Those for which there is no model. Returns the closing brace.
[[gnu::noinline]] const char* JsonReader::readOtherMembers(const char* at, Level& level, Value*& end) {
  Value* item = end;
  do {
    if (*at != '"') [[unlikely]]
      throwExpected(at, end_, "a key in double quotes");
    if (level.limit - item < 2) [[unlikely]]
      item = moveToMoreRoom(level, item, 2, at);
    at = readMemberValue(readString(at, item), item + 1, level, kNoModel);
    item += 2;
  } while (passComma(at));
  end = item;
  return at;
}

const char* JsonReader::readObject(const char* at, Value* slot, Level& outer, const Value& model) {
  const char* const open = at;
  Level& level = innerLevel(outer, open);
  at = skipSpace(at + 1);
  bool more = *at != '}';
  Value* item = level.first;
  if (model.isMap()) {
    const detail::Container& earlier = Storage::bodyOf(model);
    const std::size_t room = 2 * std::size_t{earlier.size};
    if (static_cast<std::size_t>(level.limit - item) < room) [[unlikely]]
      item = moveToMoreRoom(level, item, room, at);
    const Value* expected = earlier.items;
    const Value* const last = expected + room;
    for (; more && expected != last && startsWithKey(at, end_, *expected); expected += 2, item += 2) {
      new (item) Value(expected->borrowed());
      at = readMemberValue(at + expected->chars().size() + 2, item + 1, level, expected[1]);
      more = passComma(at);
    }
    if (!more && expected == last) {
      auto* const body = new (arena_->allocate<detail::Container>(1))
          detail::Container(bodyOf(std::exchange(level.first, item), earlier.size, {open, at + 1}));
      body->index = earlier.index;
      new (slot) Value(Storage::containerAt(Kind::Map, *body));
      return at + 1;
    }
    if (2 * (expected - earlier.items) < last - earlier.items) ++poorModels_;
  }
  Value* end = item;
  if (more) at = readOtherMembers(at, level, end);
  new (slot) Value(newMap(level, end, {open, at + 1}));
  return at + 1;
}

const char* JsonReader::readArray(const char* at, Value* slot, Level& outer, const Value& model) {
  const char* const open = at;
  Level& level = innerLevel(outer, open);
  const Value* elementModel = model.isList() && model.size() > 0 ? model.elements().data() : &kNoModel;
  Value* item = level.first;
  at = skipSpace(at + 1);
  for (bool more = *at != ']'; more; ++item) {
    if (item == level.limit) [[unlikely]]
      item = moveToMoreRoom(level, item, 1, at);
    at = skipSpace(readValue(at, item, level, *elementModel));
    if (usesModels_) elementModel = item;
    more = *at == ',';
    if (more)
      at = skipSpace(at + 1);
    else if (*at != ']') [[unlikely]]
      throwExpected(at, end_, "',' or ']'");
  }
  if (options_.onlyChecks) {
    new (slot) Value();
    return at + 1;
  }
  const Value* const first = std::exchange(level.first, item);
  auto* const body = new (arena_->allocate<detail::Container>(1))
      detail::Container(bodyOf(first, static_cast<std::size_t>(item - first), {open, at + 1}));
  new (slot) Value(Storage::containerAt(Kind::List, *body));
  return at + 1;
}

void throwRecordTooLarge(const char* record, const JsonLimits& limits) {
  throwTooLarge(record, "the record", "max_record_size", limits.maxRecordSize);
}

Value JsonReader::read(const char*& at) {
  record_ = lastSpace_ = lastOddEscape_ = at;
  Value value;
  try {
    at = readValue(at, &value, outermost_, model_);
  } catch (const JsonFault& fault) {
    checkRecordSize({record_, fault.at}, options_.limits);  // The limit was passed first.
    throw;
  }
  checkRecordSize({record_, at}, options_.limits);
  // Where keys come in any order, a guess costs more than it saves.
  constexpr std::size_t kTrial = 16;
  if (2 * poorModels_ > ++values_ + kTrial) usesModels_ = false;
  new (&model_) Value(usesModels_ ? value.borrowed() : Value());
  return value;
}

Value JsonReader::readAll() {
  const char* at = skipSpace(begin_);
  Value value = read(at);
  at = skipSpace(at);
  if (at != end_) throwExpected(at, end_, "nothing after the value");
  return value;
}

}  // namespace scriptella
