#include "value/json/reader.hpp"

#include <algorithm>

#include "value/errors.hpp"
#include "value/json/json.hpp"
#include "value/json/position.hpp"
#include "value/number.hpp"
#include "value/utf8.hpp"

namespace scriptella {
namespace {

std::size_t distance(const char* from, const char* to) noexcept { return static_cast<std::size_t>(to - from); }

bool startsWith(const char* at, std::string_view word) noexcept {
  return std::memcmp(at, word.data(), word.size()) == 0;
}

[[noreturn]] void throwTooLarge(const char* at, std::string_view what, std::string_view property, std::size_t most) {
  const std::string limit = std::string(property) + " (" + std::to_string(most) + " bytes)";
  throw JsonFault{at, std::string(what) + " is larger than " + limit, true};
}

// One of 64 bits that depends on the key. Keys with different bits differ.
std::uint64_t fingerprint(std::string_view key) noexcept {
  // An empty key is followed and preceded by its quotes.
  const std::size_t first = static_cast<unsigned char>(*key.data());
  const std::size_t last = static_cast<unsigned char>(*(key.data() + key.size() - 1));
  return std::uint64_t{1} << ((key.size() * 11 + first * 5 + last) % 64);
}

bool hasKeysOf(const Value& model, std::span<const Value> items) noexcept {
  if (model.isNull() || 2 * model.size() != items.size()) return false;
  for (std::size_t member = 0; member < model.size(); ++member) {
    if (model.keyAt(member).chars() != items[2 * member].chars()) return false;
  }
  return true;
}

}  // namespace

void JsonReader::start(std::string_view text, Arena& arena, const Options& options) noexcept {
  options_ = options;
  arena_ = &arena;
  begin_ = text.data();
  end_ = begin_ + text.size();
  largeMaps_.fill(Value());
}

// Where to construct the next item.
inline void* JsonReader::push() {
  if (top_ == stackEnd_) [[unlikely]]
    growStack();
  return top_++;
}

void JsonReader::growStack() {
  const std::size_t used = stack_.size();
  if (used > 0) checkRecordSize({record_, used}, options_.limits);  // Each item took a byte at least.
  stack_.resize(std::max<std::size_t>(2 * used, 32));
  top_ = stack_.data() + used;
  stackEnd_ = stack_.data() + stack_.size();
}

const char* JsonReader::skipSomeSpace(const char* at) noexcept {
  lastLoose_ = at;
  if (*at == ' ' && static_cast<unsigned char>(at[1]) > ' ') return at + 1;
  const unsigned char lineFeed = options_.oneLine ? ' ' : '\n';
  for (;; at += kLanes) {
    const Lanes bytes = loadLanes(at);
    const std::uint32_t spaces = maskOf((bytes == ' ') | (bytes == lineFeed) | (bytes == '\r') | (bytes == '\t'));
    if (spaces != 0xFFFF) return at + std::countr_one(spaces);
  }
}

[[gnu::always_inline]] inline const char* JsonReader::finishString(const char* at, const char* close) {
  const std::size_t size = distance(at + 1, close);
  if (*close != '"' || size > options_.limits.maxStringSize) [[unlikely]]
    return readUnusualString(at, close);
  new (push()) Value(Value::view(Kind::Text, {at + 1, size}, Form::Unescaped));
  return close + 1;
}

const char* JsonReader::readUnusualString(const char* quote, const char* at) {
  const std::size_t most = options_.limits.maxStringSize;
  unescaped_.clear();
  for (const char* plain = quote + 1;; at = endOfPlainText(plain)) {
    if (unescaped_.size() + distance(plain, at) > most) throwTooLarge(quote, "a string", "max_string_size", most);
    unescaped_.append({plain, at});
    if (*at == '"') break;
    if (*at != '\\') throwBrokenString(at, end_);
    if (at[1] == 'u' || at[1] == '/') lastLoose_ = at;
    char32_t codePoint = 0;
    plain = readEscapedCharacter(at, end_, codePoint);
    appendCodePoint(unescaped_, codePoint);
  }
  new (push()) Value(Value::textView(arena_->copy(unescaped_.view())));
  return at + 1;
}

// Short numbers without an exponent; all others, and all faults, are unusual.
[[gnu::always_inline]] inline const char* JsonReader::readNumber(const char* at) {
  constexpr std::size_t kSafeDigits = 18;
  const bool negative = *at == '-';
  const char* const first = at + (negative ? 1 : 0);
  const char* next = first;
  std::uint64_t magnitude = 0;
  for (; isDigit(*next); ++next) magnitude = magnitude * 10 + static_cast<std::uint64_t>(*next - '0');
  const std::size_t digits = distance(first, next);
  if (digits == 0 || digits > kSafeDigits || (*first == '0' && digits > 1)) [[unlikely]]
    return readUnusualNumber(at);
  if (*next == '.') {
    const char* const fraction = ++next;
    while (isDigit(*next)) ++next;
    if (next == fraction || lowerAscii(*next) == 'e' || distance(at, next) > kLongestJsonNumber) [[unlikely]] {
      return readUnusualNumber(at);
    }
    new (push()) Value(Value::view(Kind::Decimal, {at, next}, Form::JsonNumber));
    return next;
  }
  if (*next == 'e' || *next == 'E' || (negative && magnitude == 0)) [[unlikely]]
    return readUnusualNumber(at);
  const auto number = static_cast<std::int64_t>(magnitude);
  new (push()) Value(Value::integer(negative ? -number : number));
  return next;
}

const char* JsonReader::readUnusualNumber(const char* at) {
  const char* const next = endOfNumber(at, end_);
  new (push()) Value(parseJsonNumber({at, next}).value_or(Value()));
  return next;
}

[[gnu::always_inline]] inline const char* JsonReader::readValue(const char* at) {
  if (*at == '"') return finishString(at, endOfPlainText(at + 1));
  if (isDigit(*at) || *at == '-') return readNumber(at);
  if (*at == '{') return readObject(at);
  if (*at == '[') return readArray(at);
  const bool isNull = startsWith(at, "null");
  const bool isTrue = startsWith(at, "true");
  const bool isFalse = startsWith(at, "false");
  if (!isNull && !isTrue && !isFalse) [[unlikely]]
    return endOfLiteral(at, end_);
  new (push()) Value(isNull ? Value() : Value::boolean(isTrue));
  return at + (isFalse ? 5 : 4);
}

// Keeps a place on the stack for the container, and returns the index at which its items start.
inline std::size_t JsonReader::openContainer(const char* bracket) {
  if (++depth_ > kMostJsonDepth) [[unlikely]]
    throwTooDeep(bracket);
  push();
  return static_cast<std::size_t>(top_ - stack_.data());
}

// Takes the items off the stack, which leaves the container's place on top. They last until the next `push`.
inline std::span<const Value> JsonReader::closeContainer(std::size_t first) noexcept {
  --depth_;
  Value* const items = stack_.data() + first;
  return {items, std::exchange(top_, items)};
}

inline std::string_view JsonReader::compactText(const char* from, const char* to) const noexcept {
  return {from, lastLoose_ <= from ? distance(from, to) : 0};
}

// Keys of a small map are compared only if their fingerprints clash. A large one is checked when it is whole.
[[gnu::always_inline]] inline const char* JsonReader::readKey(const char* at, std::size_t first,
                                                              std::uint64_t& fingerprints) {
  if (*at != '"') [[unlikely]]
    throwExpected(at, end_, "a key in double quotes");
  const char* const close = endOfPlainText(at + 1);
  const char* const next = finishString(at, close);
  const std::uint64_t bit = fingerprint(next == close + 1 ? std::string_view(at + 1, close) : top_[-1].chars());
  if ((fingerprints & bit) != 0) checkLatestKey(at, first);
  fingerprints |= bit;
  return next;
}

inline void JsonReader::checkLatestKey(const char* at, std::size_t first) const {
  const Value* const latest = top_ - 1;
  const Value* key = stack_.data() + first;
  if (static_cast<std::size_t>(latest - key) >= 2 * kLargestScannedMap) return;
  for (; key != latest; key += 2) {
    if (key->chars() == latest->chars()) throwRepeatedKey(at, key->chars());
  }
}

// Large maps usually have the keys of an earlier one, which spares hashing them.
Value JsonReader::largeMap(std::span<const Value> items, std::string_view json) {
  Value& model = largeMaps_[items.size() / 2 % largeMaps_.size()];
  if (hasKeysOf(model, items)) return arena_->mapLike(model, items, json);
  model = arena_->map(items, json);
  if (const Value* const key = repeatedKey(model)) {
    model = Value();
    // A key with escapes has lost its place in the text.
    throwRepeatedKey(key->form() == Form::Unescaped ? key->chars().data() - 1 : json.data(), key->chars());
  }
  return model;
}

const char* JsonReader::readObject(const char* at) {
  const char* const open = at;
  const std::size_t first = openContainer(open);
  std::uint64_t fingerprints = 0;
  at = skipSpace(at + 1);
  for (const bool isEmpty = *at == '}'; !isEmpty;) {
    at = readKey(at, first, fingerprints);
    if (*at != ':') [[unlikely]] {
      at = skipSpace(at);
      if (*at != ':') throwExpected(at, end_, "':'");
    }
    at = readValue(skipSpace(at + 1));
    if (*at != ',') {
      at = skipSpace(at);
      if (*at == '}') break;
      if (*at != ',') [[unlikely]]
        throwExpected(at, end_, "',' or '}'");
    }
    at = skipSpace(at + 1);
  }
  const std::span<const Value> items = closeContainer(first);
  const std::string_view json = compactText(open, at + 1);
  if (items.size() > 2 * kLargestScannedMap) {
    new (top_ - 1) Value(largeMap(items, json));
  } else {
    new (top_ - 1) Value(arena_->smallMap(items, json));
  }
  return at + 1;
}

const char* JsonReader::readArray(const char* at) {
  const char* const open = at;
  const std::size_t first = openContainer(open);
  at = skipSpace(at + 1);
  for (bool more = *at != ']'; more;) {
    at = skipSpace(readValue(at));
    more = *at == ',';
    if (more)
      at = skipSpace(at + 1);
    else if (*at != ']') [[unlikely]]
      throwExpected(at, end_, "',' or ']'");
  }
  const std::span<const Value> items = closeContainer(first);
  new (top_ - 1) Value(arena_->list(items, compactText(open, at + 1)));
  return at + 1;
}

void throwRecordTooLarge(const char* record, const JsonLimits& limits) {
  throwTooLarge(record, "the record", "max_record_size", limits.maxRecordSize);
}

Value JsonReader::read(const char*& at) {
  record_ = lastLoose_ = at;
  depth_ = options_.depth;
  top_ = stack_.data();
  try {
    at = readValue(at);
  } catch (const JsonFault& fault) {
    checkRecordSize({record_, fault.at}, options_.limits);  // The limit was passed first.
    throw;
  }
  checkRecordSize({record_, at}, options_.limits);
  return stack_.front().borrowed();
}

Value JsonReader::readAll() {
  const char* at = skipSpace(begin_);
  Value value = read(at);
  at = skipSpace(at);
  if (at != end_) throwExpected(at, end_, "nothing after the value");
  return value;
}

Value parseJson(std::string_view text, Arena& arena) {
  char* const copy = arena.allocate<char>(text.size() + kJsonPadding);
  std::fill_n(copy + text.copy(copy, text.size()), kJsonPadding, '\0');
  try {
    if (const std::size_t valid = validUtf8Prefix(text); valid < text.size()) {
      throw JsonFault{copy + valid, "the text is not valid UTF-8"};
    }
    JsonReader reader;
    reader.start({copy, text.size()}, arena, {});
    return reader.readAll();
  } catch (const JsonFault& fault) {
    throw Error("invalid JSON at " + TextPosition::after({copy, fault.at}).text() + ": " + fault.cause);
  }
}

Value parseJson(std::string_view text) {
  Arena arena;
  return parseJson(text, arena).owned();
}

}  // namespace scriptella
