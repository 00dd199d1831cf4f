#include "io/csv/parser.hpp"

#include <algorithm>

#include "io/byte_scan.hpp"
#include "value/ascii.hpp"
#include "value/utf8.hpp"

namespace scriptella {

std::optional<std::string_view> separatorOfSepLine(std::string_view line) {
  constexpr std::string_view kStart = "sep=";
  if (!startsWithIgnoringCase(line, kStart)) return std::nullopt;
  line.remove_prefix(kStart.size());
  return countCodePoints(line) == 1 && isValidUtf8(line) ? std::optional(line) : std::nullopt;
}

// The reading of one record. A decision that the end of the text cuts short does no harm: the record then has no line
// end, so it is incomplete and will be read again.
class CsvParser::Cursor {
 public:
  Cursor(const CsvParser& parser, std::string_view text, bool endsInput, std::vector<Value>& fields, Arena& arena)
      : separator_(parser.dialect_.separator),
        quote_(parser.dialect_.quote),
        escape_(parser.dialect_.escape),
        trim_(parser.trim_),
        endsInput_(endsInput),
        at_(text.data()),
        end_(text.data() + text.size()),
        fields_(fields),
        arena_(arena) {}

  ParsedRecord read() {
    if (const char* const first = afterBlanks(at_); first == end_ || isLineBreak(*first)) {
      return finishAt(first, Status::BlankLine);
    }
    for (;; at_ += separator_.size()) {
      const char* const first = afterBlanks(at_);
      if (!has(first, quote_)) {
        quote_.empty() && !escape_.empty() ? readEscaped() : readPlain();
      } else if (!readQuoted(first)) {
        record_.openedAt = first;
        return finishAt(end_, Status::OpenQuote);
      } else if (at_ != end_ && !isLineBreak(*at_) && !has(at_, separator_)) {
        record_.openedAt = first;
        return finishAt(findAnyOf(at_, end_, '\n', '\r'), Status::TextAfterQuote);
      }
      if (at_ == end_ || isLineBreak(*at_)) return finishAt(at_, Status::Record);
    }
  }

 private:
  using Status = ParsedRecord::Status;

  [[nodiscard]] bool has(const char* at, std::string_view character) const {
    if (character.empty() || at == end_ || *at != character[0]) return false;
    return character.size() == 1 || std::string_view(at, end_).starts_with(character);
  }

  [[nodiscard]] const char* afterBlanks(const char* at) const {
    while (at != end_ && (*at == ' ' || *at == '\t') && *at != separator_[0]) ++at;
    return at;
  }

  ParsedRecord finishAt(const char* lineEnd, Status status) {
    record_.end = lineEnd;
    record_.next = afterLineBreak(lineEnd, end_, endsInput_);
    record_.status = record_.next == nullptr ? Status::Incomplete : status;
    return record_;
  }

  void readPlain() {
    const char* const start = at_;
    for (;; ++at_) {
      at_ = findAnyOf(at_, end_, separator_[0], '\n', '\r');
      if (separator_.size() == 1 || at_ == end_ || isLineBreak(*at_) || has(at_, separator_)) break;
    }
    const std::string_view text(start, at_);
    fields_.push_back(Value::textView(trim_ ? trimmed(text) : text));
  }

  // If a character at `at` protects the next one, its length and that of what it protects. Otherwise zeros.
  struct Protection {
    std::size_t mark = 0;
    std::size_t data = 0;
  };

  [[nodiscard]] Protection protectionAt(const char* at) const {
    if (has(at, quote_) && has(at + quote_.size(), quote_)) return {quote_.size(), quote_.size()};
    if (!has(at, escape_)) return {};
    const char* const next = at + escape_.size();
    if (has(next, escape_)) return {escape_.size(), escape_.size()};
    const std::string_view other = quote_.empty() ? separator_ : quote_;
    if (has(next, other)) return {escape_.size(), other.size()};
    if (!quote_.empty() || next == end_ || !isLineBreak(*next)) return {};
    return {escape_.size(), static_cast<std::size_t>(afterLineBreak(next, end_, true) - next)};
  }

  std::string_view unescaped(const char* at, const char* end) {
    char* const start = arena_.allocate<char>(static_cast<std::size_t>(end - at));
    char* out = start;
    while (at < end) {
      const Protection protection = protectionAt(at);
      const std::size_t length = std::max<std::size_t>(protection.data, 1);
      for (std::size_t i = 0; i < length; ++i) *out++ = at[protection.mark + i];
      at += protection.mark + length;
    }
    return {start, out};
  }

  // Leaves `at_` after the closing quote and any blanks. False if there is none.
  bool readQuoted(const char* opening) {
    const char* const start = opening + quote_.size();
    const char escape = escape_.empty() ? quote_[0] : escape_[0];
    bool escapes = false;
    for (at_ = start; (at_ = findAnyOf(at_, end_, quote_[0], escape, '\n', '\r')) != end_;) {
      if (const Protection protection = protectionAt(at_); protection.mark != 0) {
        escapes = true;
        at_ += protection.mark + protection.data;
      } else if (has(at_, quote_)) {
        fields_.push_back(Value::textView(escapes ? unescaped(start, at_) : std::string_view(start, at_)));
        at_ = afterBlanks(at_ + quote_.size());
        return true;
      } else if (isLineBreak(*at_++)) {
        record_.spansLines = true;
      }
    }
    return false;
  }

  // A field of a dialect that has an escape character and no quotes. What is protected is never trimmed.
  void readEscaped() {
    const char* start = at_;
    const char* protectedEnd = nullptr;
    while ((at_ = findAnyOf(at_, end_, separator_[0], escape_[0], '\n', '\r')) != end_) {
      if (isLineBreak(*at_) || has(at_, separator_)) break;
      const Protection protection = protectionAt(at_);
      at_ += std::max<std::size_t>(protection.mark + protection.data, 1);
      if (protection.mark == 0) continue;
      protectedEnd = at_;
      record_.spansLines = record_.spansLines || isLineBreak(at_[-1]);
    }
    std::string_view text(start, at_);
    if (trim_) text = trimmed(text);
    if (protectedEnd != nullptr) text = unescaped(text.data(), std::max(text.data() + text.size(), protectedEnd));
    fields_.push_back(Value::textView(text));
  }

  const std::string_view separator_, quote_, escape_;
  const bool trim_, endsInput_;
  const char* at_;
  const char* const end_;
  std::vector<Value>& fields_;
  Arena& arena_;
  ParsedRecord record_;
};

CsvParser::CsvParser(CsvDialect dialect, bool trim) : dialect_(std::move(dialect)), trim_(trim) {}

[[gnu::flatten]] ParsedRecord CsvParser::parse(std::string_view text, bool endsInput, std::vector<Value>& fields,
                                               Arena& arena) const {
  const std::size_t before = fields.size();
  const ParsedRecord record = Cursor(*this, text, endsInput, fields, arena).read();
  if (record.status != ParsedRecord::Status::Record) fields.resize(before);
  return record;
}

}  // namespace scriptella
