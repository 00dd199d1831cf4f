#include "expr/parser.hpp"

#include <algorithm>
#include <array>

#include "expr/access_nodes.hpp"
#include "expr/call_nodes.hpp"
#include "expr/operator_nodes.hpp"
#include "expr/statement_nodes.hpp"
#include "value/arithmetic.hpp"
#include "value/ascii.hpp"
#include "value/errors.hpp"

namespace scriptella::expr {
namespace {

// A pair of brackets takes three levels.
constexpr int kMostLevels = 400;

struct BinaryOperator {
  std::string_view symbol, word;
  Operator operation;
  int precedence;
};

constexpr int kEquality = 6;
constexpr int kRelation = 7;
constexpr auto kBinaryOperators = std::to_array<BinaryOperator>({
    {"||", "or", Operator::Or, 1},
    {"&&", "and", Operator::And, 2},
    {"|", "", Operator::BitOr, 3},
    {"^", "", Operator::BitXor, 4},
    {"&", "", Operator::BitAnd, 5},
    {"==", "eq", Operator::Equal, kEquality},
    {"!=", "ne", Operator::NotEqual, kEquality},
    {"<", "lt", Operator::Less, kRelation},
    {"<=", "le", Operator::LessOrEqual, kRelation},
    {">", "gt", Operator::Greater, kRelation},
    {">=", "ge", Operator::GreaterOrEqual, kRelation},
    {"=~", "", Operator::Matches, kRelation},
    {"!~", "", Operator::NotMatches, kRelation},
    {"+", "", Operator::Add, 8},
    {"-", "", Operator::Subtract, 8},
    {"*", "", Operator::Multiply, 9},
    {"/", "div", Operator::Divide, 9},
    {"%", "mod", Operator::Remainder, 9},
});

// The operator that the current token is; one of precedence 0 if it is none.
BinaryOperator binaryOperatorAt(const Lexer& tokens) {
  for (const BinaryOperator& candidate : kBinaryOperators) {
    if (tokens.at(candidate.symbol) || tokens.at(candidate.word)) return candidate;
  }
  return {};
}

std::optional<UnaryOperator> unaryOperatorAt(const Lexer& tokens) {
  if (tokens.at("-")) return UnaryOperator::Negate;
  if (tokens.at("!") || tokens.at("not")) return UnaryOperator::Not;
  if (tokens.at("~")) return UnaryOperator::Complement;
  if (tokens.at("empty")) return UnaryOperator::Empty;
  return std::nullopt;
}

void refuseJvmMemberOfEtl(std::string_view name) {
  if (name == "clazz" || name == "getClazz" || name == "loadClass" || name == "getClass") {
    throw NeedsJvm("etl." + std::string(name), "use a built-in method, or register a host function");
  }
  if (name == "getConnection" || name == "connection") {
    throw NeedsJvm("etl." + std::string(name), "use a <script> or <query> with that connection-id");
  }
}

NodePtr unknownMethodOfEtl(std::string_view name, const Nodes& arguments) {
  if (name == "getParameter")
    return makeFailure("etl.getParameter() takes one argument, not " + std::to_string(arguments.size()));
  constexpr auto kKnown = std::to_array<std::string_view>({"getParameter"});
  return makeFailure("etl has no method " + std::string(name) + "()" + didYouMean(name, kKnown));
}

}  // namespace

Parser::Level::Level(Parser& parser) : parser_(parser), deepestOutside_(parser.deepest_) {
  parser_.deepest_ = ++parser_.depth_;
  parser_.checkNesting();
}

Parser::Level::~Level() {
  --parser_.depth_;
  parser_.deepest_ = std::max(parser_.deepest_, deepestOutside_);
}

void Parser::Level::wrap() {
  ++parser_.deepest_;
  parser_.checkNesting();
}

void Parser::checkNesting() const {
  if (deepest_ > kMostLevels) tokens_.fail("brackets, operators and calls are nested too deeply");
}

NodePtr Parser::expression() {
  const Level level(*this);
  const Token first = tokens_.current();
  NodePtr target = choice();
  if (!tokens_.at("=")) return target;
  if (!target->isAssignable()) tokens_.fail("only a variable, member or element can be assigned; to compare, use ==");
  if (!symbols_.inProgram && target->isName() && tokens_.textFrom(first).find('.') == std::string_view::npos) {
    tokens_.fail("a variable can be assigned only in the jexl driver; to compare, use ==");
  }
  tokens_.take();
  traits_.mutates = true;
  return makeAssignment(std::move(target), expression());
}

NodePtr Parser::choice() {
  std::vector<Branch> branches;
  NodePtr last = binary(1);
  while (tokens_.accept("?")) {
    NodePtr result = tokens_.at(":") ? nullptr : expression();
    tokens_.expect(":");
    branches.push_back({std::move(last), std::move(result)});
    last = binary(1);
  }
  if (branches.empty()) return last;
  return makeChoice(std::move(branches), std::move(last));
}

NodePtr Parser::binary(int loosest) {
  Level level(*this);
  NodePtr left = unary();
  for (int precedence = 0; (precedence = binaryOperatorAt(tokens_).precedence) >= loosest;) {
    level.wrap();
    Nodes operands;
    std::vector<Operator> operators;
    operands.push_back(std::move(left));
    while (binaryOperatorAt(tokens_).precedence == precedence) {
      if (!operators.empty() && (precedence == kEquality || precedence == kRelation)) {
        tokens_.fail("comparisons do not chain; join them with &&");
      }
      operators.push_back(binaryOperatorAt(tokens_).operation);
      tokens_.take();
      operands.push_back(binary(precedence + 1));
    }
    left = makeChain(std::move(operands), std::move(operators));
  }
  return left;
}

NodePtr Parser::unary() {
  const std::optional<UnaryOperator> operation = unaryOperatorAt(tokens_);
  if (!operation) return postfix();
  const Level level(*this);
  tokens_.take();
  return makeUnary(*operation, unary());
}

NodePtr Parser::postfix() {
  Level level(*this);
  NodePtr value = primary();
  while (tokens_.at(".") || tokens_.at("[")) {
    level.wrap();
    if (tokens_.take().text == ".") {
      value = afterDot(std::move(value), memberName());
    } else {
      NodePtr index = expression();
      tokens_.expect("]");
      value = makeElement(std::move(value), std::move(index));
    }
  }
  return value;
}

NodePtr Parser::primary() {
  // `in` is a keyword only in a loop's head, and a common name for a job's input.
  if (tokens_.current().type == Token::Type::Name || tokens_.at("in")) {
    return afterName(std::string(tokens_.take().text));
  }
  if (tokens_.current().type == Token::Type::FunctionName) {
    const std::string_view name = tokens_.take().text;
    return makeFunctionCall(name, arguments(), symbols_.functions, traits_);
  }
  if (tokens_.accept("[")) return makeList(expressionsUpTo("]"));
  if (tokens_.accept("{")) return mapLiteral();
  if (tokens_.accept("new")) return makeConstruction(arguments(), traits_);
  const bool isSize = tokens_.accept("size");
  if (isSize && !tokens_.at("(")) tokens_.fail("size is a reserved word; read a variable by etl.getParameter('size')");
  if (!tokens_.accept("(")) return literal();
  NodePtr inner = expression();
  tokens_.expect(")");
  if (isSize) return makeUnary(UnaryOperator::Size, std::move(inner));
  return inner;
}

NodePtr Parser::literal() {
  if (tokens_.current().type == Token::Type::Number) {
    return makeLiteral(parseNumericText(tokens_.take().text).value_or(Value()).owned());
  }
  if (tokens_.current().type == Token::Type::String) {
    return makeLiteral(Value::checkedText(stringLiteralValue(tokens_.take().text)));
  }
  if (tokens_.accept("null")) return makeLiteral({});
  if (tokens_.at("true") || tokens_.at("false")) return makeLiteral(Value::boolean(tokens_.take().text == "true"));
  tokens_.failExpecting("a value");
}

NodePtr Parser::mapLiteral() {
  Nodes items;
  if (!tokens_.accept(":") && !tokens_.at("}")) {
    do {
      items.push_back(expression());
      tokens_.expect(":");
      items.push_back(expression());
    } while (tokens_.accept(","));
  }
  tokens_.expect("}");
  return makeMap(std::move(items));
}

NodePtr Parser::afterName(std::string name) {
  if (tokens_.at("(")) return makeFunctionCall(name, arguments(), symbols_.functions, traits_);
  if (name == "etl") return afterEtl();
  if (name == "env" && (tokens_.at(".") || tokens_.at("["))) return afterEnv();
  while (tokens_.accept(".")) {
    const std::string_view member = memberName();
    if (tokens_.at("(")) {
      if (name == "query" && (inQuery_ || member == "next")) return queryCall(member);
      return afterDot(makePath(name, symbols_), member);
    }
    name.append(".").append(member);
  }
  return makePath(name, symbols_);
}

NodePtr Parser::afterEtl() {
  tokens_.expect(".");
  const std::string_view name = memberName();
  refuseJvmMemberOfEtl(name);
  if (tokens_.at("(")) {
    Nodes given = arguments();
    if (name == "getParameter" && given.size() == 1) return makeParameter(std::move(given.front()), symbols_);
    if (name != "getGlobals" || !given.empty()) return unknownMethodOfEtl(name, given);
  }
  if (name == "globals" || name == "getGlobals") {
    traits_.usesGlobals = true;
    return makeGlobals();
  }
  if (name == "source") return makeSource();
  if (name != "date" && name != "text") return makeLiteral({});
  tokens_.expect(".");
  const std::string function = std::string(name).append(":").append(memberName());
  return makeFunctionCall(function, arguments(), symbols_.functions, traits_);
}

NodePtr Parser::afterEnv() {
  if (tokens_.take().text == "[") {
    NodePtr name = expression();
    tokens_.expect("]");
    return makeEnvironmentVariable(std::move(name));
  }
  const std::string_view name = memberName();
  // A column may be called `env`, and have methods.
  if (tokens_.at("(")) return afterDot(makePath("env", symbols_), name);
  return makeEnvironmentVariable(makeLiteral(Value::text(name)));
}

NodePtr Parser::afterDot(NodePtr owner, std::string_view name) {
  if (!tokens_.at("(")) return makeMember(std::move(owner), name);
  return makeMethodCall(std::move(owner), name, arguments(), traits_);
}

NodePtr Parser::queryCall(std::string_view method) {
  Nodes given = arguments();
  if (!inQuery_) return makeFailure("query.next() works only in a <query> of the jexl driver");
  return makeQueryCall(method, std::move(given));
}

std::string_view Parser::memberName() {
  if (tokens_.current().type != Token::Type::Name) tokens_.failExpecting("a name after '.'");
  return tokens_.take().text;
}

Nodes Parser::arguments() {
  tokens_.expect("(");
  return expressionsUpTo(")");
}

Nodes Parser::expressionsUpTo(std::string_view closer) {
  Nodes nodes;
  if (tokens_.accept(closer)) return nodes;
  do {
    nodes.push_back(expression());
  } while (tokens_.accept(","));
  tokens_.expect(closer);
  return nodes;
}

}  // namespace scriptella::expr
