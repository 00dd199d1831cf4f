#include "drivers/json/record_template.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <map>

#include "value/errors.hpp"
#include "value/json/extended.hpp"
#include "value/json/json.hpp"
#include "value/json/position.hpp"
#include "value/json/reader.hpp"

namespace scriptella {
namespace {

// Escapes the characters from `start` on that `encoding` lacks. Only strings can hold such.
void escapeMissing(Buffer& out, std::size_t start, const Encoding& encoding) {
  const std::string_view record = out.view().substr(start);
  const auto* const first = std::find_if(record.begin(), record.end(), [](char c) { return (c & 0x80) != 0; });
  const std::string rest(first, record.end());
  out.truncate(out.size() - rest.size());
  for (std::size_t at = 0; at < rest.size();) {
    utf8proc_int32_t codePoint = 0;
    const auto length =
        static_cast<std::size_t>(utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(&rest[at]),
                                                  static_cast<utf8proc_ssize_t>(rest.size() - at), &codePoint));
    if (length == 1 || encoding.has(static_cast<char32_t>(codePoint))) {
      out.append({&rest[at], length});
    } else {
      appendJsonEscape(out, static_cast<char32_t>(codePoint));
    }
    at += length;
  }
}

}  // namespace

// Masks each placeholder as a string of the same length, so that the JSON reader can check the template and place its
// faults. Those strings borrow from the masked text, and are known again by their addresses.
class RecordTemplate::Builder {
 public:
  Builder(RecordTemplate& target, Compiler& compiler) : target_(target), text_(target.source_), compiler_(compiler) {
    masked_.append(text_);
    padJson(masked_);
  }

  // Throws JsonFault.
  void build() {
    maskPlaceholders();
    Arena arena;
    JsonReader reader;
    reader.start(masked_.view(), arena, {});
    const char* const start = reader.skipSpace(masked_.data());
    if (offsetOf(start) == text_.size()) throw JsonFault{start, "the template is empty"};
    const Value root = reader.readAll();
    if (!root.isMap() && placeholderOf(root) == nullptr) {
      throw JsonFault{start, "a template is one JSON object, or one ?{expression}"};
    }
    add(root, {}, 0);
    if (target_.style_.endsLine) literal_.append('\n');
    target_.ending_ = Literal(literal_.view());
  }

  [[nodiscard]] std::size_t offsetOf(const char* at) const { return static_cast<std::size_t>(at - masked_.data()); }

 private:
  void maskPlaceholders() {
    bool inString = false;
    for (std::size_t at = 0; at < text_.size(); ++at) {
      if (text_[at] == '"') inString = !inString;
      if (inString && text_[at] == '\\') ++at;
      if (!inString && text_.substr(at, 2) == "?{") at = mask(at);
    }
  }

  // Returns the offset of the closing brace.
  std::size_t mask(std::size_t start) {
    char* const at = masked_.data() + start;
    const std::size_t close = findClosingBrace(text_, start + 1);
    if (close == std::string_view::npos) throw JsonFault{at, "the placeholder has no closing '}'"};
    if (trimmed(text_.substr(close + 1)).starts_with(':')) throw JsonFault{at, "a key cannot be a placeholder"};
    std::fill_n(at, close - start, '_');
    at[0] = at[close - start] = '"';
    placeholders_.emplace(at + 1, text_.substr(start + 2, close - start - 2));
    return close;
  }

  [[nodiscard]] const std::string_view* placeholderOf(const Value& value) const {
    const auto found = value.isText() ? placeholders_.find(value.chars().data()) : placeholders_.end();
    return found == placeholders_.end() ? nullptr : &found->second;
  }

  [[gnu::noinline]] void addScalar(const Value& value, std::string_view key, unsigned depth) {
    const std::string_view* const placeholder = placeholderOf(value);
    if (placeholder == nullptr) return appendJson(literal_, value, TimeZone());
    if (trimmed(*placeholder).empty()) throw JsonFault{value.chars().data() - 1, "the placeholder is empty"};
    target_.slots_.push_back({Literal(literal_.view()), compiler_.expression(*placeholder),
                              depth == 0 ? std::string() : inQuotes(key), depth});
    literal_.clear();
  }

  void add(const Value& value, std::string_view key, unsigned depth) {
    if (!value.isContainer()) return addScalar(value, key, depth);
    literal_.append(value.isMap() ? '{' : '[');
    for (std::size_t i = 0; i < value.size(); ++i) {
      if (i > 0) literal_.append(',');
      if (value.isMap()) {
        key = value.keyAt(i).chars();
        appendJsonString(literal_, key);
        literal_.append(':');
      }
      add(value.isMap() ? value.valueAt(i) : value.elements()[i], key, depth + 1);
    }
    literal_.append(value.isMap() ? '}' : ']');
  }

  RecordTemplate& target_;
  const std::string_view text_;
  Compiler& compiler_;
  Buffer masked_;
  std::map<const char*, std::string_view> placeholders_;
  Buffer literal_;
};

RecordTemplate::RecordTemplate(const SourceText& source, Compiler& compiler, RecordStyle style)
    : source_(source.text), style_(std::move(style)) {
  Builder builder(*this, compiler);
  try {
    builder.build();
  } catch (JsonFault& fault) {
    const std::size_t offset = builder.offsetOf(fault.at);
    if (source_[offset] == '?' ? source_[offset + 1] != '{' : source_[offset] == '$') {
      fault.cause += "; write a variable as ?{name}";
    }
    // The reader saw the placeholder's mask.
    if (source_.substr(offset, 2) == "?{" && fault.cause.ends_with("'\"'")) {
      fault.cause.replace(fault.cause.size() - 3, 3, "a placeholder");
    }
    const TextPosition position = TextPosition::after(std::string_view(source_).substr(0, offset));
    Error error("invalid JSON template at " + position.text() + ": " + fault.cause);
    error.diagnostic().statementOrigin = source.originOf(offset);
    throw std::move(error);
  }
}

inline void RecordTemplate::Literal::appendTo(Buffer& out) const {
  char* const at = out.room(size_ + kStroke);
  std::memcpy(at, padded_.data(), kStroke);
  if (size_ > kStroke) std::memcpy(at, padded_.data(), size_);
  out.extendTo(at + size_);
}

inline void RecordTemplate::appendValue(Buffer& out, const Slot& slot, const Value& value, const TimeZone& zone) const {
  try {
    if (style_.extended) return appendExtendedJson(out, value, zone);
    appendJson(out, value, zone, slot.depth);
  } catch (Error& error) {
    if (!slot.key.empty()) error.diagnostic().message.insert(0, "key " + slot.key + ": ");
    throw;
  }
}

void RecordTemplate::render(const Scope& scope, Payload& payload) const {
  Buffer& out = payload.bytes;
  const std::size_t start = out.size();
  for (const Slot& slot : slots_) {
    slot.before.appendTo(out);
    appendValue(out, slot, slot.expression.bind(scope), scope.zone());
  }
  ending_.appendTo(out);
  if (!style_.encoding.isUnicode()) escapeMissing(out, start, style_.encoding);
}

}  // namespace scriptella
