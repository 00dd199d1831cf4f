// The operators of formulas. Each evaluates its own arguments, which have the types of its signature.
#include <array>
#include <charconv>

#include "commands/transformation/formula.hpp"
#include "expr/code_points.hpp"
#include "expr/scratch.hpp"
#include "expr/strings.hpp"
#include "flatten/columns.hpp"
#include "value/arithmetic.hpp"
#include "value/ascii.hpp"
#include "value/errors.hpp"
#include "value/text.hpp"
#include "value/utf8.hpp"

namespace scriptella::transformation {
namespace {

constexpr std::int64_t kWidestPadding = 1'000'000;

// One evaluation of a term.
struct Call {
  Value operator[](std::size_t index) const { return term.arguments[index].evaluate(record); }
  [[nodiscard]] std::int64_t integer(std::size_t index) const { return (*this)[index].asInteger(); }
  [[nodiscard]] bool truth(std::size_t index) const { return (*this)[index].asBoolean(); }

  const Term& term;
  const Scope& record;
};

Value valueOf(Value value) { return value; }
Value valueOf(bool truth) { return Value::boolean(truth); }
Value valueOf(std::int64_t number) { return Value::integer(number); }

template <auto function>
Value evaluator(const Term& term, const Scope& record) {
  return valueOf(function(Call{term, record}));
}

Value textIn(Value value, const Scope& record) {
  if (value.isText()) return value;
  expr::Scratch text;
  appendText(text, value, record.zone());
  return text.toText();
}

Value toText(Call call) { return textIn(call[0], call.record); }

std::int64_t lengthOf(std::string_view text) { return static_cast<std::int64_t>(countCodePoints(text)); }
std::int64_t length(Call call) { return lengthOf(call[0].chars()); }

Value concat(Call call) {
  expr::Scratch text;
  for (std::size_t i = 0; i < call.term.arguments.size(); ++i) text.append(call[i].chars());
  return text.toText();
}

bool isSpace(char32_t c) { return expr::isWhiteSpace(c) || c == 0x85 || c == 0xA0 || c == 0x2007 || c == 0x202F; }
std::string_view withoutSpace(std::string_view text) {
  return expr::stripTrailing(expr::stripLeading(text, isSpace), isSpace);
}

Value trim(Call call) {
  const Value text = call[0];
  return expr::partOf(text, withoutSpace(text.chars()));
}

Value lowerCase(Call call) { return expr::lowerCased(call[0].chars()); }
Value upperCase(Call call) { return expr::upperCased(call[0].chars()); }

Value replace(Call call) {
  const Value text = call[0];
  const Value old = call[1];
  if (old.chars().empty()) throw Error("Replace cannot look for empty text");
  return expr::replaced(text, old.chars(), call[2].chars());
}

Value substring(Call call) {
  const Value text = call[0];
  const std::int64_t start = call.integer(1);
  if (start < 0) throw Error("Substring cannot start at " + std::to_string(start));
  const std::string_view rest =
      text.chars().substr(expr::advanceCodePoints(text.chars(), 0, static_cast<std::uint64_t>(start)));
  // A negative length is a huge unsigned one, and so means the rest.
  return expr::partOf(text,
                      rest.substr(0, expr::advanceCodePoints(rest, 0, static_cast<std::uint64_t>(call.integer(2)))));
}

template <bool atLeft>
Value pad(Call call) {
  const std::string name = atLeft ? "PadLeft" : "PadRight";
  const Value text = call[0];
  const std::int64_t width = call.integer(1);
  const Value filler = call[2];
  if (lengthOf(filler.chars()) != 1) throw Error(name + " pads with one character, not " + inQuotes(filler.chars()));
  if (width > kWidestPadding) throw Error(name + " pads to a width of at most 1000000, not " + std::to_string(width));
  expr::Scratch out;
  if (!atLeft) out.append(text.chars());
  for (std::int64_t count = lengthOf(text.chars()); count < width; ++count) out.append(filler.chars());
  if (atLeft) out.append(text.chars());
  return out.toText();
}

Value convertUmlaut(Call call) {
  constexpr std::pair<std::string_view, std::string_view> kSpellings[] = {
      {"ä", "ae"}, {"ö", "oe"}, {"ü", "ue"}, {"ß", "ss"}, {"é", "e"}, {"è", "e"}, {"ì", "i"}, {"í", "i"}, {"å", "a"}};
  Value text = call[0];
  for (const auto& [letter, spelling] : kSpellings) {
    if (text.chars().find(letter) != std::string_view::npos) text = expr::replaced(text, letter, spelling);
  }
  return text;
}

Value choose(Call call) { return call[call.truth(0) ? 1 : 2]; }
Value fail(Call call) { throw Error(std::string(call[0].chars())); }

template <bool ignoreCase>
std::string patternOf(std::string_view text) {
  return (ignoreCase ? "(?iu)" : "") + std::string(text);
}

template <bool ignoreCase>
void compileLiteralPattern(Term& term, FormulaContext& /*context*/) {
  const Value& pattern = term.arguments.front().literal;
  if (pattern.isText()) term.regex.emplace(patternOf<ignoreCase>(pattern.chars()));
}

// Valid until the next argument is evaluated.
template <bool ignoreCase>
const Regex& regexOf(Call call) {
  return call.term.regex ? *call.term.regex : expr::cachedPattern<Regex>(patternOf<ignoreCase>(call[0].chars()));
}

Value regexCapture(Call call) {
  const Value text = call[1];
  Regex::Groups groups;
  if (!regexOf<false>(call).find(text.chars(), groups)) return Value::textView("");
  return expr::partOf(text, groups[groups.size() > 1 ? 1 : 0].value_or(""));
}

bool regexMatch(Call call) {
  const Value text = call[1];
  return !text.chars().empty() && regexOf<true>(call).isFoundIn(text.chars());
}

std::int64_t toInt(Call call) {
  const Value text = call[0];
  std::string_view digits = withoutSpace(text.chars());
  if (digits.empty()) return 0;
  if (digits.size() > 1 && digits[0] == '+' && isDigit(digits[1])) digits.remove_prefix(1);
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
  if (error == std::errc() && end == digits.data() + digits.size()) return number;
  throw Error("Int: " + inQuotes(text.chars()) + " is not an integer of 64 bits");
}

template <Value (*operation)(const Value&, const Value&)>
Value calculate(Call call) {
  const Value a = call[0];
  const Value b = call[1];
  Value result = operation(a, b);
  if (result.kind() == Kind::Integer) return result;
  throw Error("overflow: " + std::string(result.chars()) + " is not an integer of 64 bits");
}

std::int64_t modulo(Call call) {
  const std::int64_t dividend = call.integer(0);
  const std::int64_t divisor = call.integer(1);
  if (divisor == 0) throw Error("division by zero");
  return divisor == -1 ? 0 : dividend % divisor;
}

Value sourceRowNumber(Call call) { return call.record.rownum; }
std::int64_t targetRowNumber(Call call) { return static_cast<std::int64_t>(call.term.context->rowsWritten) + 1; }

void needOrder(Term& term, FormulaContext& context) {
  term.context = &context;
  context.dependsOnOrder = true;
}

bool equals(std::string_view a, std::string_view b) { return a == b; }
bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }
bool startsWith(std::string_view text, std::string_view part) { return text.starts_with(part); }
bool endsWith(std::string_view text, std::string_view part) { return text.ends_with(part); }

template <bool (*test)(std::string_view, std::string_view)>
bool withCase(Call call) {
  const Value text = call[0];
  return test(text.chars(), call[1].chars());
}

template <bool (*test)(std::string_view, std::string_view)>
bool withoutCase(Call call) {
  const Value text = expr::caseFolded(call[0].chars());
  return test(text.chars(), expr::caseFolded(call[1].chars()).chars());
}

std::strong_ordering order(Call call) {
  Value a = call[0];
  Value b = call[1];
  if (a.kind() == Kind::Integer && b.kind() == Kind::Integer) return a.asInteger() <=> b.asInteger();
  return compareNames(textIn(std::move(a), call.record).chars(), textIn(std::move(b), call.record).chars());
}

bool greater(Call call) { return order(call) > 0; }
bool greaterOrEqual(Call call) { return order(call) >= 0; }
bool less(Call call) { return order(call) < 0; }
bool lessOrEqual(Call call) { return order(call) <= 0; }

bool isEmpty(Call call) { return call[0].chars().empty(); }
bool both(Call call) { return call.truth(0) && call.truth(1); }
bool either(Call call) { return call.truth(0) || call.truth(1); }
bool opposite(Call call) { return !call.truth(0); }
template <bool truth>
bool always(Call /*call*/) {
  return truth;
}

void findMap(Term& term, FormulaContext& context) {
  const Value& name = term.arguments.front().literal;
  if (!name.isText()) throw Error("HasKey takes the name of a lookup map in quotes");
  term.map = context.mapNamed(name.chars());
  if (term.map == nullptr) throw Error("HasKey: there is no lookup map " + inQuotes(name.chars()));
}

bool hasKey(Call call) { return call.term.map->has(call[1].chars()); }

void rememberValues(Term& term, FormulaContext& context) {
  needOrder(term, context);
  term.seen = std::make_unique<std::unordered_set<std::string>>();
}

bool filterOnce(Call call) { return call.term.seen->emplace(expr::caseFolded(call[0].chars()).chars()).second; }

constexpr auto kOperators = std::to_array<FormulaOperator>({
    {"Concat", "xx", Term::String, evaluator<concat>},
    {"Trim", "x", Term::String, evaluator<trim>},
    {"LowerCase", "x", Term::String, evaluator<lowerCase>},
    {"UpperCase", "x", Term::String, evaluator<upperCase>},
    {"Replace", "xxx", Term::String, evaluator<replace>},
    {"Substring", "xii", Term::String, evaluator<substring>},
    {"PadLeft", "xix", Term::String, evaluator<pad<true>>},
    {"PadRight", "xix", Term::String, evaluator<pad<false>>},
    {"ConvertUmlaut", "s", Term::String, evaluator<convertUmlaut>},
    {"If", "bxx", Term::String, evaluator<choose>},
    {"Error", "x", Term::String, evaluator<fail>},
    {"RegexCapture", "sx", Term::String, evaluator<regexCapture>, compileLiteralPattern<false>},
    {"Int", "x", Term::Int, evaluator<toInt>},
    {"Add", "ii", Term::Int, evaluator<calculate<add>>},
    {"Subtract", "ii", Term::Int, evaluator<calculate<subtract>>},
    {"Multiply", "ii", Term::Int, evaluator<calculate<multiply>>},
    {"Divide", "ii", Term::Int, evaluator<calculate<divide>>},
    {"Modulo", "ii", Term::Int, evaluator<modulo>},
    {"Length", "x", Term::Int, evaluator<length>},
    {"SourceRowNum", "", Term::Int, evaluator<sourceRowNumber>},
    {"TargetRowNum", "", Term::Int, evaluator<targetRowNumber>, needOrder},
    {"Equals", "xx", Term::Bool, evaluator<withCase<equals>>},
    {"Contains", "xx", Term::Bool, evaluator<withCase<contains>>},
    {"IsEmpty", "s", Term::Bool, evaluator<isEmpty>},
    {"EqualsIgnoreCase", "xx", Term::Bool, evaluator<withoutCase<equals>>},
    {"ContainsIgnoreCase", "xx", Term::Bool, evaluator<withoutCase<contains>>},
    {"StartsWith", "xx", Term::Bool, evaluator<withoutCase<startsWith>>},
    {"EndsWith", "xx", Term::Bool, evaluator<withoutCase<endsWith>>},
    {"Greater", "vv", Term::Bool, evaluator<greater>},
    {"GreaterEqual", "vv", Term::Bool, evaluator<greaterOrEqual>},
    {"Less", "vv", Term::Bool, evaluator<less>},
    {"LessEqual", "vv", Term::Bool, evaluator<lessOrEqual>},
    {"And", "bb", Term::Bool, evaluator<both>},
    {"Or", "bb", Term::Bool, evaluator<either>},
    {"Not", "b", Term::Bool, evaluator<opposite>},
    {"True", "", Term::Bool, evaluator<always<true>>},
    {"False", "", Term::Bool, evaluator<always<false>>},
    {"RegexMatch", "sx", Term::Bool, evaluator<regexMatch>, compileLiteralPattern<true>},
    {"HasKey", "ss", Term::Bool, evaluator<hasKey>, findMap},
    {"FilterOnce", "x", Term::Bool, evaluator<filterOnce>, rememberValues},
});

}  // namespace

std::span<const FormulaOperator> formulaOperators() { return kOperators; }

Term asText(Term term) {
  if (term.type == Term::String) return term;
  Term text{evaluator<toText>};
  text.arguments.push_back(std::move(term));
  return text;
}

}  // namespace scriptella::transformation
