// The one JSON writer.
#include <simdjson.h>

#include <cmath>

#include "value/arena.hpp"
#include "value/errors.hpp"
#include "value/json/json.hpp"
#include "value/json/tokens.hpp"
#include "value/number.hpp"
#include "value/storage.hpp"
#include "value/text.hpp"

namespace scriptella {
namespace {

// Copies the first and the last sizeof(Word) bytes of `text`, which between them cover it. True if none needs an
// escape.
template <typename Word>
bool copyEnds(char* to, std::string_view text) noexcept {
  std::array<Word, kLanes / sizeof(Word)> words;
  const std::size_t last = text.size() - sizeof(Word);
  std::memcpy(&words[0], text.data(), sizeof(Word));
  std::memcpy(&words[1], text.data() + last, sizeof(Word));
  for (std::size_t i = 2; i < words.size(); ++i) words[i] = words[0];
  std::memcpy(to, &words[0], sizeof(Word));
  std::memcpy(to + last, &words[1], sizeof(Word));
  return maskOf(needsEscape(std::bit_cast<Lanes>(words))) == 0;
}

// Copies `text` at least up to its first byte that needs an escape, and returns that byte's index or the size.
// It reads nothing beyond `text`, which has no padding.
std::size_t copyPlainText(char* to, std::string_view text) noexcept {
  const std::size_t size = text.size();
  if (size >= kLanes) {
    for (std::size_t at = 0;; at = std::min(at + kLanes, size - kLanes)) {
      const Lanes bytes = loadLanes(text.data() + at);
      std::memcpy(to + at, &bytes, kLanes);
      if (const std::uint32_t found = maskOf(needsEscape(bytes))) return at + std::countr_zero(found);
      if (at == size - kLanes) return size;
    }
  }
  if (size >= 8 ? copyEnds<std::uint64_t>(to, text) : size >= 4 && copyEnds<std::uint32_t>(to, text)) return size;
  std::size_t at = 0;
  for (; at < size && !needsEscape(text[at]); ++at) to[at] = text[at];
  return at;
}

inline void appendShortestEscape(Buffer& out, char byte) {
  constexpr std::string_view kControlLetters = "uuuuuuuubtnufruuuuuuuuuuuuuuuuuu";
  const auto code = static_cast<unsigned char>(byte);
  const char letter = code < kControlLetters.size() ? kControlLetters[code] : byte;
  if (letter == 'u') return appendJsonEscape(out, code);
  char* const at = out.room(2);
  at[0] = '\\';
  at[1] = letter;
  out.extendTo(at + 2);
}

inline void appendPlainString(Buffer& out, std::string_view text) {
  char* const at = out.room(text.size() + 2);
  at[0] = '"';
  at[text.copy(at + 1, text.size()) + 1] = '"';
  out.extendTo(at + text.size() + 2);
}

// `json` is valid and padded. False if simdjson cannot run here.
bool appendWithoutSpace(Buffer& out, std::string_view json) {
  char* const at = out.room(json.size() + kJsonPadding);
  std::size_t size = 0;
  if (simdjson::minify(json.data(), json.size(), at, size) != simdjson::SUCCESS) return false;
  out.extendTo(at + size);
  return true;
}

// Writes the scalars that most data consists of. False for any other value.
[[gnu::always_inline]] inline bool appendUsualScalar(Buffer& out, const Value& value) {
  if (value.form() == Form::Unescaped) {
    appendPlainString(out, value.chars());
  } else if (value.form() == Form::JsonNumber) {
    out.append(value.chars());
  } else if (value.kind() == Kind::Text && value.form() == Form::Plain) {
    appendJsonString(out, value.chars());
  } else if (value.kind() == Kind::Integer && value.form() != Form::NegativeZero) {
    appendInteger(out, value.asInteger());
  } else if (value.kind() == Kind::Boolean) {
    // Which of the two it is takes no branch.
    constexpr std::size_t kLongest = 5;
    const std::size_t truth = value.asBoolean() ? 1 : 0;
    char* const at = out.room(kLongest);
    std::memcpy(at, &"falsetrue"[kLongest * truth], kLongest);
    out.extendTo(at + kLongest - truth);
  } else if (value.isNull()) {
    out.append("null");
  } else {
    return false;
  }
  return true;
}

class Writer {
 public:
  Writer(Buffer& out, const TimeZone& zone) : out_(out), zone_(zone) {}

  void write(const Value& value, unsigned depth) {
    if (!appendUsualScalar(out_, value)) writeUnusual(value, depth);
  }

  void writeUnusual(const Value& value, unsigned depth) {
    if (value.isContainer()) return writeContainer(value, depth);
    if (!value.isText()) return writeOther(value);
    if (value.form() == Form::JsonText) return writeDocument(value.chars(), depth);
    if (value.form() == Form::TextWithJson) return writeDocument(value.jsonTwin(), depth);
    appendJsonString(out_, value.chars());
  }

 private:
  // It may hold white space, and escapes of any spelling.
  [[gnu::noinline]] void writeDocument(std::string_view json, unsigned depth) {
    Arena arena;
    write(parseJson(json, arena), depth);
  }

  void writeContainer(const Value& container, unsigned depth) {
    if (depth >= kMostJsonDepth) fail("its depth is over the limit of " + std::to_string(kMostJsonDepth));
    // The reader allowed its depth at the top. Further down, it must be too short to pass the limit.
    const auto fits = [&](std::string_view json) {
      return !json.empty() && (depth == 0 || json.size() / 2 <= kMostJsonDepth - depth);
    };
    if (const std::string_view compact = container.sourceJson(); fits(compact)) return out_.append(compact);
    const std::string_view spaced = detail::Storage::spacedJsonOf(container);
    if (fits(spaced) && appendWithoutSpace(out_, spaced)) return;
    const Value* const outerKey = key_;
    const bool isMap = container.isMap();
    out_.append(isMap ? '{' : '[');
    for (std::size_t i = 0; i < container.size(); ++i) {
      if (i > 0) out_.append(',');
      if (isMap) writeKey(container, container.keyAt(i));
      write(isMap ? container.valueAt(i) : container.elements()[i], depth + 1);
    }
    out_.append(isMap ? '}' : ']');
    key_ = outerKey;
  }

  void writeKey(const Value& map, const Value& key) {
    key_ = &key;
    if (key.form() == Form::Unescaped) {
      appendPlainString(out_, key.chars());
    } else if (key.isText()) {
      appendJsonString(out_, key.chars());
    } else {
      writeKeyAsText(map, key);
    }
    out_.append(':');
  }

  [[gnu::noinline]] void writeKeyAsText(const Value& map, const Value& key) {
    const std::string text = key.isNull() ? "null" : textOf(key, zone_);
    if (map.find(text) != nullptr) fail("the map has a string key with the same text");
    appendJsonString(out_, text);
  }

  [[gnu::noinline]] void writeOther(const Value& value) {
    if (value.kind() == Kind::Fault) throw Error(std::string(value.chars()));
    if (value.kind() == Kind::Double && !std::isfinite(value.asDouble())) fail("JSON has no " + textOf(value, zone_));
    if (value.isNumber()) return appendText(out_, value, zone_);
    out_.append('"');
    if (value.kind() == Kind::Instant || value.kind() == Kind::Timestamp) {
      appendIsoMoment(out_, momentOf(value, zone_));
    } else {
      appendText(out_, value, zone_);
    }
    out_.append('"');
  }

  [[noreturn, gnu::noinline]] void fail(const std::string& cause) const {
    const std::string what = key_ == nullptr ? "the value" : "the value of " + inQuotes(textOf(*key_, zone_));
    throw Error("cannot write " + what + " as JSON: " + cause);
  }

  Buffer& out_;
  const TimeZone& zone_;
  const Value* key_ = nullptr;  // Of the innermost member that is being written.
};

}  // namespace

void appendJson(Buffer& out, const Value& value, const TimeZone& zone, unsigned depth) {
  if (!appendUsualScalar(out, value)) Writer(out, zone).writeUnusual(value, depth);
}

void appendJsonString(Buffer& out, std::string_view utf8) {
  out.append('"');
  for (;;) {
    char* const at = out.room(utf8.size());
    const std::size_t plain = copyPlainText(at, utf8);
    out.extendTo(at + plain);
    if (plain == utf8.size()) break;
    appendShortestEscape(out, utf8[plain]);
    utf8.remove_prefix(plain + 1);
  }
  out.append('"');
}

void appendJsonEscape(Buffer& out, char32_t codePoint) {
  if (codePoint > 0xFFFF) {
    appendJsonEscape(out, 0xD800 + ((codePoint - 0x10000) >> 10));
    return appendJsonEscape(out, 0xDC00 + (codePoint & 0x3FF));
  }
  out.append("\\u");
  for (int shift = 12; shift >= 0; shift -= 4) out.append("0123456789ABCDEF"[(codePoint >> shift) & 0xF]);
}

}  // namespace scriptella
