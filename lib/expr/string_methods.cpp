// The methods of strings. Positions and lengths count code points.
#include <algorithm>
#include <array>

#include "expr/builtins.hpp"
#include "expr/code_points.hpp"
#include "expr/operators.hpp"
#include "expr/regex.hpp"
#include "expr/scratch.hpp"
#include "expr/strings.hpp"
#include "value/ascii.hpp"
#include "value/errors.hpp"
#include "value/utf8.hpp"

namespace scriptella::expr {
namespace {

constexpr std::size_t npos = std::string_view::npos;
constexpr std::size_t kLongestRepetition = std::size_t{1} << 30;

// The offset of a position that is moved into the text.
std::size_t offsetOf(std::string_view text, std::int64_t position) {
  return advanceCodePoints(text, 0, static_cast<std::uint64_t>(std::max<std::int64_t>(position, 0)));
}

Value positionOf(std::string_view text, std::size_t offset) {
  return offset == npos ? Value::integer(-1) : integerValue(countCodePoints(text.substr(0, offset)));
}

std::string_view characterAt(const Invocation& call) {
  const std::string_view rest = call.self.chars().substr(offsetOf(call.self.chars(), call.integer(0)));
  if (call.integer(0) < 0 || rest.empty()) {
    throw Error("position " + std::to_string(call.integer(0)) + " is out of range in " + describe(call.self));
  }
  return rest.substr(0, advanceCodePoints(rest, 0, 1));
}

Value codePointAt(const Invocation& call) {
  std::string_view character = characterAt(call);
  return Value::integer(takeCodePoint(character));
}

Value substring(const Invocation& call) {
  const std::int64_t from = call.integer(0);
  const std::int64_t to = call.integer(1, INT64_MAX);
  if (from < 0 || from > to) {
    throw Error(describe(call.self) + " has no part from " + std::to_string(from) +
                (call.has(1) ? " to " + std::to_string(to) : ""));
  }
  const std::string_view rest = call.self.chars().substr(offsetOf(call.self.chars(), from));
  return partOf(call.self, call.has(1) ? rest.substr(0, offsetOf(rest, to - from)) : rest);
}

Value indexOf(const Invocation& call) {
  const std::string_view text = call.self.chars();
  return positionOf(text, text.find(call.text(0), offsetOf(text, call.integer(1))));
}

Value lastIndexOf(const Invocation& call) {
  const std::string_view text = call.self.chars();
  if (call.integer(1) < 0) return Value::integer(-1);
  return positionOf(text, text.rfind(call.text(0), call.has(1) ? offsetOf(text, call.integer(1)) : npos));
}

Value startsWith(const Invocation& call) {
  const std::string_view text = call.self.chars();
  const std::int64_t at = call.integer(1);
  if (at != 0 && (at < 0 || at > sizeOf(call.self))) return Value::boolean(false);
  return Value::boolean(text.substr(offsetOf(text, at)).starts_with(call.text(0)));
}

Value equalsIgnoreCase(const Invocation& call) {
  if (call[0].isNull()) return Value::boolean(false);
  return Value::boolean(compareIgnoringCase(call.self.chars(), call.text(0)) == 0);
}

Value concat(const Invocation& call) {
  Scratch out;
  out.append(call.self.chars());
  out.append(call.text(0));
  return out.toText();
}

Value repeat(const Invocation& call) {
  const std::string_view text = call.self.chars();
  if (call.integer(0) < 0) throw Error("the count " + std::to_string(call.integer(0)) + " is negative");
  const auto count = text.empty() ? 0 : static_cast<std::size_t>(call.integer(0));
  if (count > 0 && count > kLongestRepetition / text.size()) throw Error("the result would be larger than 1 GiB");
  Scratch out;
  out.room(count * text.size());
  for (std::size_t i = 0; i < count; ++i) out.append(text);
  return out.toText();
}

// The successive matches in a text. After an empty one, the search goes on one character later.
class Matches {
 public:
  Matches(const Regex& regex, std::string_view text) : regex_(regex), text_(text) {}

  bool next() {
    if (from_ > text_.size() || !regex_.find(text_, groups_, from_)) return false;
    const std::string_view match = group(0);
    start_ = static_cast<std::size_t>(match.data() - text_.data());
    end_ = start_ + match.size();
    from_ = match.empty() ? std::max(end_ + 1, advanceCodePoints(text_, end_, 1)) : end_;
    return true;
  }
  [[nodiscard]] std::size_t start() const { return start_; }
  [[nodiscard]] std::size_t end() const { return end_; }
  [[nodiscard]] std::string_view group(std::size_t number) const { return groups_[number].value_or(""); }

 private:
  static Regex::Groups& groupsOfThread() {
    thread_local Regex::Groups groups;
    return groups;
  }

  const Regex& regex_;
  const std::string_view text_;
  Regex::Groups& groups_ = groupsOfThread();
  std::size_t from_ = 0, start_ = 0, end_ = 0;
};

// Reads what follows the `$` of `$1` or `${name}`. A number has as many digits as still name a group.
std::size_t takeGroupNumber(std::string_view& rest, const Regex& regex) {
  if (const std::size_t close = rest.starts_with('{') ? rest.find('}') : npos; close != npos) {
    const std::string name(rest.substr(1, close - 1));
    rest.remove_prefix(close + 1);
    if (const std::optional<std::size_t> number = regex.groupNamed(name)) return *number;
    throw Error("there is no group " + inQuotes(name));
  }
  if (rest.empty() || !isDigit(rest.front())) throw Error("$ must name a group; write \\$ for the sign itself");
  const auto digit = [&] { return static_cast<std::size_t>(rest.front() - '0'); };
  std::size_t number = 0;
  do {
    number = number * 10 + digit();
    rest.remove_prefix(1);
  } while (!rest.empty() && isDigit(rest.front()) && number * 10 + digit() <= regex.groupCount());
  if (number > regex.groupCount()) throw Error("there is no group " + std::to_string(number));
  return number;
}

void appendReplacement(Buffer& out, std::string_view rest, const Regex& regex, const Matches& match) {
  while (!rest.empty()) {
    const char c = rest.front();
    rest.remove_prefix(1);
    if (c == '$') {
      out.append(match.group(takeGroupNumber(rest, regex)));
    } else if (c != '\\') {
      out.append(c);
    } else if (rest.empty()) {
      throw Error("the replacement ends with a backslash");
    } else {
      out.append(rest.front());
      rest.remove_prefix(1);
    }
  }
}

template <bool all>
Value replaceMatches(const Invocation& call) {
  const std::string_view text = call.self.chars();
  Matches matches(*call.regex, text);
  if (!matches.next()) return partOf(call.self, text);
  Scratch out;
  std::size_t copied = 0;
  do {
    out.append(text.substr(copied, matches.start() - copied));
    appendReplacement(out, call.text(1), *call.regex, matches);
    copied = matches.end();
  } while (all && matches.next());
  out.append(text.substr(copied));
  return out.toText();
}

Value split(const Invocation& call) {
  const std::string_view text = call.self.chars();
  const std::int64_t limit = call.integer(1);
  Value parts = Value::list();
  std::size_t start = 0;
  Matches matches(*call.regex, text);
  while ((limit <= 0 || sizeOf(parts) + 1 < limit) && matches.next()) {
    if (matches.end() == 0) continue;
    parts.append(Value::textView(text.substr(start, matches.start() - start)));
    start = matches.end();
  }
  parts.append(Value::textView(text.substr(start)));
  if (limit != 0 || start == 0) return parts;
  while (parts.size() > 0 && parts.elements().back().chars().empty()) parts.removeAt(parts.size() - 1);
  return parts;
}

using Call = const Invocation&;

Value length(Call call) { return Value::integer(sizeOf(call.self)); }

constexpr auto kMethods = std::to_array<Builtin>({
    {"length", "", length},
    {"size", "", length},
    {"isEmpty", "", [](Call c) { return Value::boolean(c.self.chars().empty()); }},
    {"isBlank", "", [](Call c) { return Value::boolean(stripLeading(c.self.chars()).empty()); }},
    {"charAt", "i", [](Call c) { return partOf(c.self, characterAt(c)); }},
    {"codePointAt", "i", codePointAt},
    {"substring", "i|i", substring},
    {"indexOf", "s|i", indexOf},
    {"lastIndexOf", "s|i", lastIndexOf},
    {"contains", "s", [](Call c) { return Value::boolean(c.self.chars().find(c.text(0)) != npos); }},
    {"startsWith", "s|i", startsWith},
    {"endsWith", "s", [](Call c) { return Value::boolean(c.self.chars().ends_with(c.text(0))); }},
    {"equalsIgnoreCase", "S", equalsIgnoreCase},
    {"compareToIgnoreCase", "s", [](Call c) { return Value::integer(compareIgnoringCase(c.self.chars(), c.text(0))); }},
    {"concat", "s", concat},
    {"repeat", "i", repeat},
    {"replace", "ss", [](Call c) { return replaced(c.self, c.text(0), c.text(1)); }},
    {"toUpperCase", "", [](Call c) { return upperCased(c.self.chars()); }},
    {"toLowerCase", "", [](Call c) { return lowerCased(c.self.chars()); }},
    {"trim", "", [](Call c) { return partOf(c.self, trimmed(c.self.chars())); }},
    {"strip", "", [](Call c) { return partOf(c.self, stripTrailing(stripLeading(c.self.chars()))); }},
    {"stripLeading", "", [](Call c) { return partOf(c.self, stripLeading(c.self.chars())); }},
    {"stripTrailing", "", [](Call c) { return partOf(c.self, stripTrailing(c.self.chars())); }},
    {"matches", "r", [](Call c) { return Value::boolean(c.regex->matchesWhole(c.self.chars())); }},
    {"replaceAll", "rs", replaceMatches<true>},
    {"replaceFirst", "rs", replaceMatches<false>},
    {"split", "r|i", split},
});

}  // namespace

std::span<const Builtin> stringMethods() { return kMethods; }

}  // namespace scriptella::expr
