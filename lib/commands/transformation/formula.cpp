#include "commands/transformation/formula.hpp"

#include <algorithm>
#include <charconv>

#include "expr/strings.hpp"
#include "value/ascii.hpp"
#include "value/errors.hpp"

namespace scriptella::transformation {
namespace {

constexpr std::size_t npos = std::string_view::npos;
constexpr int kDeepestNesting = 100;

std::string nameOf(Term::Type type) {
  return type == Term::String ? "a string" : type == Term::Int ? "an int" : "a bool";
}

Term literalTerm(Term::Type type, Value value) {
  return {.evaluator = [](const Term& term, const Scope&) { return term.literal.borrowed(); },
          .type = type,
          .literal = std::move(value)};
}

Value fieldValue(const Term& term, const Scope& record) { return record.values[term.field->slot].borrowed(); }

Value mapValue(const Term& term, const Scope& record) {
  return term.map->valueOf(term.arguments.front().evaluate(record).chars(), term.mapField);
}

class FormulaParser {
 public:
  FormulaParser(std::string_view text, const std::string& user, const Parameters& parameters, FormulaContext& context)
      : rest_(trimmed(text)), user_(user), parameters_(parameters), context_(context) {}

  Term formula() {
    if (rest_.empty()) return literalTerm(Term::String, Value::textView(""));
    Term root = comparison();
    if (!rest_.empty()) failExpecting("'+', '=' or the end");
    return root;
  }

 private:
  std::string_view take(std::size_t length) {
    const std::string_view taken = rest_.substr(0, length);
    rest_ = trimmed(rest_.substr(taken.size()));
    return taken;
  }

  bool accept(char symbol) { return rest_.starts_with(symbol) && !take(1).empty(); }

  void expect(char symbol) {
    if (!accept(symbol)) failExpecting(inQuotes({&symbol, 1}));
  }

  [[noreturn]] void failExpecting(const std::string& wanted) const {
    throw Error("expected " + wanted + ", but found " + (rest_.empty() ? "the end" : inQuotes(excerpt(rest_, 40))));
  }

  // Each `=` of a chain nests the ones before it.
  Term comparison() {
    const int outerDepth = depth_;
    descend();
    Term left = concatenation();
    while (accept('=')) {
      descend();
      std::vector<Term> sides;
      sides.push_back(std::move(left));
      sides.push_back(concatenation());
      left = call(*operatorNamed("Equals"), std::move(sides));
    }
    depth_ = outerDepth;
    return left;
  }

  void descend() {
    if (++depth_ > kDeepestNesting) throw Error("operators are nested more than 100 deep");
  }

  Term concatenation() {
    Term first = operand();
    if (!rest_.starts_with('+')) return first;
    Term joined{operatorNamed("Concat")->evaluator};
    joined.arguments.push_back(asText(std::move(first)));
    while (accept('+')) joined.arguments.push_back(asText(operand()));
    return joined;
  }

  Term operand() {
    if (rest_.starts_with('$')) {
      return {.evaluator = fieldValue, .field = &context_.sourceFields.add(fieldName(), user_)};
    }
    if (rest_.starts_with('"')) return literalTerm(Term::String, Value::checkedText(stringLiteral()));
    if (rest_.starts_with('-') || (!rest_.empty() && isDigit(rest_.front()))) return integer();

    const std::string_view name = trimmed(rest_.substr(0, rest_.find_first_of("(),+=\"$")));
    if (name.empty()) failExpecting("a $field, a \"string\", an integer or an operator");
    take(name.size());
    if (!accept('('))
      throw Error(inQuotes(name) + " needs a $ to be a field, quotes to be a string, or ( to be a call");
    if (LookupMap* const map = context_.mapNamed(name)) return lookup(*map);
    const FormulaOperator* const found = operatorNamed(name);
    if (found == nullptr) failUnknown(name);
    return call(*found, arguments());
  }

  [[noreturn]] void failUnknown(std::string_view name) const {
    std::vector<std::string_view> known;
    for (const FormulaOperator& each : formulaOperators()) known.push_back(each.name);
    for (const LookupMap& map : context_.lookupMaps) known.push_back(map.name());
    throw Error("there is no operator or lookup map " + inQuotes(name) + didYouMean(name, known));
  }

  std::string_view fieldName() {
    if (!accept('$')) failExpecting("a $field");
    return trimmed(take(rest_.find_first_of(",)+=")));
  }

  std::string stringLiteral() {
    std::string text;
    for (std::size_t i = 1; i < rest_.size(); ++i) {
      if (rest_[i] == '"') {
        take(i + 1);
        return withParameters(text, parameters_);
      }
      const bool escaped = rest_[i] == '\\' && i + 1 < rest_.size();
      const char c = rest_[escaped ? ++i : i];
      const std::size_t control = escaped ? std::string_view("tnr").find(c) : npos;
      text += control == npos ? c : "\t\n\r"[control];
    }
    throw Error("the string " + excerpt(rest_, 40) + " never closes");
  }

  Term integer() {
    std::int64_t number = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), number);
    if (error != std::errc()) failExpecting("an integer of 64 bits");
    take(static_cast<std::size_t>(end - rest_.data()));
    return literalTerm(Term::Int, Value::integer(number));
  }

  std::vector<Term> arguments() {
    std::vector<Term> terms;
    if (accept(')')) return terms;
    do {
      terms.push_back(comparison());
    } while (accept(','));
    expect(')');
    return terms;
  }

  Term lookup(LookupMap& map) {
    Term term{.evaluator = mapValue, .map = &map};
    term.arguments.push_back(asText(comparison()));
    if (!accept(',')) throw Error("the lookup map " + inQuotes(map.name()) + " takes a key and a $field");
    term.mapField = map.keep(fieldName(), user_);
    expect(')');
    return term;
  }

  Term call(const FormulaOperator& called, std::vector<Term> given) {
    checkArguments(called, given);
    Term term{called.evaluator, called.result, std::move(given)};
    for (std::size_t i = 0; i < term.arguments.size(); ++i) {
      if (called.parameters[i] == Term::Any) term.arguments[i] = asText(std::move(term.arguments[i]));
    }
    if (called.prepare != nullptr) called.prepare(term, context_);
    return term;
  }

  static void checkArguments(const FormulaOperator& called, const std::vector<Term>& given) {
    const std::string name(called.name);
    const std::size_t count = called.parameters.size();
    if (given.size() != count) {
      throw Error(name + " takes " + std::to_string(count) + (count == 1 ? " argument" : " arguments") + ", not " +
                  std::to_string(given.size()));
    }
    for (std::size_t i = 0; i < count; ++i) {
      const auto wanted = static_cast<Term::Type>(called.parameters[i]);
      if (wanted == Term::Any || wanted == Term::AnyAsIs || wanted == given[i].type) continue;
      throw Error("argument " + std::to_string(i + 1) + " of " + name + " must be " + nameOf(wanted) + ", not " +
                  nameOf(given[i].type) + (wanted == Term::Int ? "; convert it with Int(...)" : ""));
    }
  }

  std::string_view rest_;
  const std::string& user_;
  const Parameters& parameters_;
  FormulaContext& context_;
  int depth_ = 0;
};

}  // namespace

const FormulaOperator* operatorNamed(std::string_view name) {
  for (const FormulaOperator& candidate : formulaOperators()) {
    if (equalsIgnoringCase(candidate.name, name)) return &candidate;
  }
  return nullptr;
}

std::string withParameters(std::string_view text, const Parameters& parameters) {
  constexpr std::string_view kMark = "\u00A7";
  std::string result;
  for (std::size_t open = 0; (open = text.find(kMark)) != npos;) {
    const std::size_t start = open + kMark.size();
    const std::size_t close = text.find(kMark, start);
    if (close == npos) break;
    const std::string name(text.substr(start, close - start));
    const auto found = parameters.find(name);
    if (found == parameters.end())
      throw Error("the parameter " + inQuotes(name) + " has no value; give -D" + name + "=...");
    result.append(text.substr(0, open)).append(found->second);
    text.remove_prefix(close + kMark.size());
  }
  return result.append(text);
}

LookupMap* FormulaContext::mapNamed(std::string_view name) {
  for (LookupMap& map : lookupMaps) {
    if (expr::compareIgnoringCase(map.name(), name) == 0) return &map;
  }
  return nullptr;
}

Formula::Formula(std::string_view text, Term::Type type, std::string user, const Parameters& parameters,
                 FormulaContext& context)
    : user_(std::move(user)) {
  try {
    root_ = FormulaParser(text, user_, parameters, context).formula();
    if (type == Term::Any) root_ = asText(std::move(root_));
    if (type != Term::Any && root_.type != type)
      throw Error("it must be " + nameOf(type) + ", not " + nameOf(root_.type));
  } catch (const Error& error) {
    throw Error(user_ + ": " + error.what());
  }
}

Value Formula::evaluate(const Scope& record) const {
  try {
    return root_.evaluate(record);
  } catch (const Error& error) {
    throw typedError(user_ + ": " + error.what(), {kExpressionErrorType});
  }
}

}  // namespace scriptella::transformation
