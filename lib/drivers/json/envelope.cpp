#include "drivers/json/envelope.hpp"

#include "value/errors.hpp"
#include "value/json/tokens.hpp"
#include "value/utf8.hpp"

namespace scriptella {
namespace {

constexpr std::size_t kLongestCharacter = 4;
constexpr std::size_t kDescribedBytes = 32;
constexpr std::size_t kLongestRootKey = std::size_t{1} << 20;
constexpr std::size_t kMostKeysNamed = 20;

std::string_view kindOfValueAt(char first) {
  if (first == '{') return "an object";
  if (first == '[') return "an array";
  if (first == '"') return "a string";
  if (first == 'n') return "null";
  return first == 't' || first == 'f' ? "a boolean" : "a number";
}

}  // namespace

char Envelope::peek() {
  for (;;) {
    const char* at = window_.begin();
    while (isJsonSpace(*at)) ++at;
    window_.skipTo(at);
    if (at != window_.end() || !window_.readMore(*waiter_)) return *window_.begin();
  }
}

void Envelope::expected(std::string_view what) {
  while (window_.text().size() < kDescribedBytes && window_.readMore(*waiter_)) continue;
  if (!window_.text().empty() && validUtf8Prefix(window_.text().substr(0, kLongestCharacter)) == 0) {
    throw JsonFault{window_.begin(), encoding_.invalidBytesMessage()};
  }
  throwExpected(window_.begin(), window_.end(), what);
}

// Reads more until the token is certainly whole.
template <typename EndOf>
void Envelope::readToken(const EndOf& endOf) {
  for (;; window_.readMore(*waiter_)) {
    try {
      const char* const next = endOf(window_.begin(), window_.end());
      if (next != window_.end() || window_.atEnd()) return window_.skipTo(next);
    } catch (const JsonFault& fault) {
      // Near the end of the window, the word that the message quotes may not be whole.
      if (static_cast<std::size_t>(window_.end() - fault.at) >= kDescribedBytes || window_.atEnd()) throw;
    }
  }
}

void Envelope::readPlainText(std::size_t keptBytes) {
  for (;; window_.readMore(*waiter_)) {
    const std::string_view plain(window_.begin(), endOfPlainText(window_.begin()));
    const std::size_t valid = validUtf8Prefix(plain);
    if (key_.size() < keptBytes) key_.append(plain.substr(0, valid));
    window_.skipTo(plain.data() + valid);
    const bool goesOn = plain.data() + plain.size() == window_.end() && !window_.atEnd();
    if (goesOn && plain.size() - valid < kLongestCharacter) continue;
    if (valid < plain.size()) throw JsonFault{window_.begin(), encoding_.invalidBytesMessage()};
    return;
  }
}

void Envelope::readString(std::size_t keptBytes) {
  key_.clear();
  window_.skipTo(window_.begin() + 1);
  for (readPlainText(keptBytes); *window_.begin() != '"'; readPlainText(keptBytes)) {
    if (*window_.begin() != '\\') throwBrokenString(window_.begin(), window_.end());
    char32_t codePoint = 0;
    readToken([&](const char* at, const char* end) { return readEscapeOrPair(at, end, codePoint); });
    // Half a pair is no error outside records.
    if (key_.size() < keptBytes) appendCodePoint(key_, isSurrogate(codePoint) ? U'\uFFFD' : codePoint);
  }
  window_.skipTo(window_.begin() + 1);
}

void Envelope::skipScalar() {
  const char first = peek();
  if (first == '"') return readString(0);
  if (first == '-' || isDigit(first)) return readToken(endOfNumber);
  try {
    readToken(endOfLiteral);
  } catch (const JsonFault& fault) {
    if (fault.at != window_.begin()) throw;
    expected("a value");
  }
}

void Envelope::open() {
  if (levels_.size() >= kMostJsonDepth) throwTooDeep(window_.begin());
  levels_.push_back({*window_.begin() == '{' ? '}' : ']'});
  window_.skipTo(window_.begin() + 1);
}

bool Envelope::nextItem(std::size_t keyBytes) {
  Level& level = levels_.back();
  const bool inObject = level.closer == '}';
  const auto pass = [&](char wanted) {
    if (peek() != wanted) return false;
    window_.skipTo(window_.begin() + 1);
    return true;
  };
  if (pass(level.closer)) {
    levels_.pop_back();
    return false;
  }
  if (std::exchange(level.hasItems, true) && !pass(',')) expected(inObject ? "',' or '}'" : "',' or ']'");
  if (!inObject) return true;
  if (peek() != '"') expected("a key in double quotes");
  readString(keyBytes);
  if (level.takenKey == key_.view()) throwRepeatedKey(window_.begin() - 1, key_.view());
  if (!pass(':')) expected("':'");
  return true;
}

void Envelope::skipValue() {
  const std::size_t outer = levels_.size();
  do {
    const char first = peek();
    if (first == '{' || first == '[') {
      open();
    } else {
      skipScalar();
    }
    while (levels_.size() > outer && !nextItem(0)) continue;
  } while (levels_.size() > outer);
}

void Envelope::failPath(const JsonPath& path, const std::string& cause) {
  throw JsonFault{window_.begin(), "the path " + inQuotes(path.text) + " " + cause};
}

void Envelope::takeStep(const JsonPath& path, const JsonPath::Step& step) {
  const std::string wanted = step.index ? "index " + std::to_string(*step.index) : "key " + inQuotes(step.key);
  if (const char first = peek(); first != (step.index ? '[' : '{')) {
    if (first != '{' && first != '[') skipScalar();
    failPath(path, "looks for the " + wanted + " in " + std::string(kindOfValueAt(first)));
  }
  open();
  for (std::uint64_t index = 0; nextItem(step.key.size() + 1); ++index) {
    if (step.index == index) return;
    if (!step.index && key_.view() == step.key) {
      levels_.back().takenKey = step.key;
      return;
    }
    skipValue();
  }
  failPath(path, "finds no " + wanted);
}

void Envelope::enterArray(const JsonPath& path) {
  for (const JsonPath::Step& step : path.steps) takeStep(path, step);
  const char first = peek();
  if (first == '[') return open();
  if (first != '{') skipScalar();
  const std::string found(kindOfValueAt(first));
  if (!path.steps.empty()) failPath(path, "leads to " + found + ", not to an array");
  throw JsonFault{window_.begin(), "the document is " + found + ", not an array or an object; " +
                                       "for a series of values, set format=jsonl or format=stream"};
}

void Envelope::noteOtherKey() {
  if (++otherKeyCount_ <= kMostKeysNamed) otherKeys_.push_back(inQuotes(key_.view()));
}

std::optional<std::string> Envelope::enterFirstArray() {
  open();
  while (nextItem(kLongestRootKey)) {
    if (peek() == '[') {
      levels_.back().takenKey = key_.str();
      open();
      return key_.str();
    }
    noteOtherKey();
    skipValue();
  }
  return std::nullopt;
}

void Envelope::finish() {
  if (!levels_.empty()) levels_.pop_back();
  while (!levels_.empty()) {
    const std::optional<std::string>& takenKey = levels_.back().takenKey;
    if (!nextItem(kLongestRootKey + (takenKey ? takenKey->size() : 0))) continue;
    if (levels_.size() == 1) noteOtherKey();
    skipValue();
  }
  peek();
  if (window_.text().empty()) return;
  try {
    expected("the end of the input after the root value");
  } catch (JsonFault& fault) {
    fault.cause += "; for a value on each line set format=jsonl, and for any series of values format=stream";
    throw;
  }
}

std::string Envelope::otherKeys() const {
  std::string text;
  for (const std::string& key : otherKeys_) text += (text.empty() ? "" : ", ") + key;
  if (otherKeyCount_ > otherKeys_.size())
    text += " and " + std::to_string(otherKeyCount_ - otherKeys_.size()) + " more";
  return text;
}

}  // namespace scriptella
