#include "drivers/json/path.hpp"

#include "value/ascii.hpp"
#include "value/errors.hpp"
#include "value/json/tokens.hpp"
#include "value/utf8.hpp"

namespace scriptella {
namespace {

class PathParser {
 public:
  PathParser(const char* at, const char* end) : at_(at), end_(end) {}

  std::vector<JsonPath::Step> steps() {
    std::vector<JsonPath::Step> steps;
    while (at_ != end_) {
      if (*at_ == '[') {
        ++at_;
        steps.push_back(*at_ == '\'' || *at_ == '"' ? quotedKey() : index());
        expect(']', "']'");
      } else {
        if (!steps.empty()) expect('.', "'.' or '['");
        steps.push_back(name());
      }
    }
    return steps;
  }

 private:
  [[noreturn]] void fail(std::string_view what) const { throw JsonFault{at_, "expected " + std::string(what)}; }

  void expect(char wanted, std::string_view what) {
    if (*at_ != wanted) fail(what);
    ++at_;
  }

  JsonPath::Step name() {
    const char* const start = at_;
    if (!isLetter(*at_) && *at_ != '_') fail("a name");
    while (isLetter(*at_) || isDigit(*at_) || *at_ == '_') ++at_;
    return {std::string(start, at_)};
  }

  JsonPath::Step index() {
    const char* const start = at_;
    while (isDigit(*at_)) ++at_;
    const std::optional<std::uint64_t> number = parseCount({start, at_});
    if (number && (*start != '0' || at_ == start + 1)) return {{}, number};
    at_ = start;
    fail("a quoted key, or an index without sign or leading zeros,");
  }

  JsonPath::Step quotedKey() {
    const char quote = *at_++;
    Buffer key;
    while (*at_ != quote) {
      if (static_cast<unsigned char>(*at_) < ' ') fail("the closing quote");
      if (*at_ != '\\') {
        key.append(*at_++);
      } else if (quote == '\'' && at_[1] == '\'') {
        key.append('\'');
        at_ += 2;
      } else {
        at_ = appendEscapedCharacter(key, at_, end_);
      }
    }
    ++at_;
    return {key.str()};
  }

  const char* at_;
  const char* const end_;
};

}  // namespace

JsonPath JsonPath::parse(std::string_view text) {
  JsonPath path{std::string(text)};
  Buffer padded;
  padded.append(text);
  padJson(padded);
  const char* const begin = padded.data();
  try {
    path.steps = PathParser(begin, begin + text.size()).steps();
  } catch (const JsonFault& fault) {
    throw Error("invalid path " + inQuotes(text) + ": " + fault.cause + " at character " +
                std::to_string(countCodePoints({begin, fault.at}) + 1) +
                "; a path has only steps such as result.stores[0]['a b'], and nothing in it is substituted");
  }
  return path;
}

}  // namespace scriptella
