#include "driver/format/choice_pattern.hpp"

#include <limits>

#include "value/arithmetic.hpp"
#include "value/ascii.hpp"
#include "value/errors.hpp"
#include "value/number.hpp"

namespace scriptella {
namespace {

std::optional<double> limitOf(std::string_view text) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  if (text == "\u221E") return kInfinity;
  if (text == "-\u221E") return -kInfinity;
  const std::optional<Value> number = parseNumericText(text);
  return number ? std::optional(nearestDouble(*number)) : std::nullopt;
}

}  // namespace

ChoicePattern::ChoicePattern(std::string_view pattern, const Locale& locale)
    : text_(pattern), numbers_(kDefaultNumberPattern, locale) {
  do {
    Choice choice = takeChoice(pattern);
    if (!choices_.empty() &&
        std::pair(choice.limit, choice.mustPass) <= std::pair(choices_.back().limit, choices_.back().mustPass)) {
      fail("its limits must rise");
    }
    choices_.push_back(std::move(choice));
  } while (!pattern.empty());
}

ChoicePattern::Choice ChoicePattern::takeChoice(std::string_view& rest) const {
  const std::size_t sign = rest.find_first_of("#<");
  const std::optional<double> limit = limitOf(trimmed(rest.substr(0, sign)));
  if (sign == std::string_view::npos || !limit) fail("each choice must start with a number and # or <");
  Choice choice{*limit, rest[sign] == '<'};
  bool quoted = false;
  std::size_t at = sign + 1;
  for (; at < rest.size() && (quoted || rest[at] != '|'); ++at) {
    if (rest[at] != '\'') {
      choice.text += rest[at];
    } else if (rest.substr(at).starts_with("''")) {
      choice.text += rest[++at];
    } else {
      quoted = !quoted;
    }
  }
  if (quoted) fail("a quote never closes; write '' for an apostrophe");
  rest.remove_prefix(std::min(at + 1, rest.size()));
  return choice;
}

void ChoicePattern::format(Buffer& out, const Value& number) const {
  std::string_view text = choices_.front().text;
  for (const Choice& choice : choices_) {
    const std::partial_ordering order = compareNumbers(number, Value::real(choice.limit));
    if (choice.mustPass ? order > 0 : order >= 0) text = choice.text;
  }
  constexpr std::string_view kNumber = "{0}";
  for (std::size_t at = 0; (at = text.find(kNumber)) != std::string_view::npos;
       text.remove_prefix(at + kNumber.size())) {
    out.append(text.substr(0, at));
    numbers_.format(out, number);
  }
  out.append(text);
}

Value ChoicePattern::parse(std::string_view text) const {
  for (const Choice& choice : choices_) {
    if (choice.text == text) return Value::real(choice.limit);
  }
  throw Error(inQuotes(text) + " is none of the choices " + inQuotes(text_));
}

void ChoicePattern::fail(const std::string& cause) const {
  throw Error("the choice pattern " + inQuotes(text_) + " is invalid: " + cause);
}

}  // namespace scriptella
