#include "expr/expression.hpp"

#include "expr/access_nodes.hpp"
#include "expr/call_nodes.hpp"
#include "expr/parser.hpp"
#include "value/ascii.hpp"
#include "value/errors.hpp"

namespace scriptella {
namespace {

using namespace expr;

class ComputedCondition final : public Node {
 public:
  explicit ComputedCondition(std::function<bool(const Scope&)> test) : test_(std::move(test)) {}
  Value evaluate(Frame& frame) const override { return Value::boolean(test_(frame.scope)); }

 private:
  const std::function<bool(const Scope&)> test_;
};

NodePtr parseWhole(std::string_view text, Symbols& symbols, Traits& traits) {
  Lexer tokens(text);
  Parser parser(tokens, symbols);
  NodePtr root = parser.expression();
  tokens.accept(";");
  if (tokens.current().type != Token::Type::End) tokens.failExpecting("an operator");
  traits |= parser.traits();
  return root;
}

// SQL's `?{file name}` and `?{textfile name}` hold an expression after their first word.
std::string_view withoutFileWord(std::string_view text) {
  text = trimmed(text);
  const std::string_view word = text.substr(0, text.find_first_of(" \t\r\n'\""));
  return word == "file" || word == "textfile" ? text.substr(word.size()) : std::string_view();
}

// False if `text` is not an expression.
bool survey(std::string_view text, Symbols& symbols, Traits& traits) {
  try {
    parseWhole(text, symbols, traits);
    return true;
  } catch (const NeedsJvm& refusal) {
    throw quoting(refusal, text);
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

struct Expression::Compiled {
  Value evaluate(Frame& frame) const {
    try {
      return root->evaluate(frame);
    } catch (...) {
      throw quoting(currentError(), text);
    }
  }

  std::string text;
  NodePtr root;
  Traits traits;
  bool isBareName = false;  // Written without braces.
};

Evaluated Expression::evaluate(const Scope& scope) const {
  Frame frame{scope, compiled_->traits.mutates};
  Evaluated result{compiled_->evaluate(frame)};
  result.unresolved = frame.lastUndefined != nullptr && result.value.isNull();
  result.rowData = frame.rowData;
  return result;
}

bool Expression::holds(const Scope& scope) const {
  Frame frame{scope, compiled_->traits.mutates};
  try {
    return compiled_->root->holds(frame);
  } catch (...) {
    throw quoting(currentError(), compiled_->text);
  }
}

Value Expression::bind(const Scope& scope) const {
  Frame frame{scope, compiled_->traits.mutates};
  Value value = compiled_->evaluate(frame);
  if (frame.lastUndefined != nullptr && value.isNull()) frame.lastUndefined->becameNull.raise();
  return value;
}

Evaluated Expression::substitute(const Scope& scope) const {
  Frame frame{scope, compiled_->traits.mutates};
  Evaluated result{compiled_->evaluate(frame)};
  result.rowData = frame.rowData;
  if (frame.lastUndefined == nullptr || !result.value.isNull()) return result;

  const std::string& name = compiled_->text;
  if (!scope.hasOptionalKeys() || (compiled_->isBareName && (isDigit(name.front()) || name.front() == '.'))) {
    result.unresolved = true;
  } else if (compiled_->isBareName) {
    throw typedError("$" + name + " is undefined in this record; write ${" + name +
                         "} if the key may be missing, or ${'$'}" + name + " for the text itself",
                     {kExpressionErrorType});
  } else {
    frame.lastUndefined->becameNull.raise();
    result.rowData = true;
  }
  return result;
}

const std::string& Expression::text() const { return compiled_->text; }
bool Expression::isName() const { return compiled_->root->isName(); }
const Traits& Expression::traits() const { return compiled_->traits; }

Expression Expression::condition(std::function<bool(const Scope&)> test, Traits traits) {
  Expression result;
  result.compiled_ =
      std::make_shared<Compiled>(Compiled{{}, std::make_unique<ComputedCondition>(std::move(test)), traits});
  return result;
}

struct Compiler::State {
  Symbols symbols;
};

Compiler::Compiler(const HostFunctions& functions) : state_(std::make_unique<State>(State{Symbols{functions}})) {}

Compiler::~Compiler() = default;

Expression Compiler::expression(std::string_view text) {
  auto compiled = std::make_shared<Expression::Compiled>();
  compiled->text = trimmed(text);
  try {
    compiled->root = parseWhole(text, state_->symbols, compiled->traits);
  } catch (const Error& error) {
    throw quoting(error, text);
  }
  Expression result;
  result.compiled_ = std::move(compiled);
  return result;
}

Expression Compiler::variable(std::string_view name) {
  auto compiled = std::make_shared<Expression::Compiled>();
  compiled->text = name;
  compiled->root = makeReference(compiled->text, state_->symbols);
  compiled->isBareName = !name.empty();
  Expression result;
  result.compiled_ = std::move(compiled);
  return result;
}

std::vector<std::string> Compiler::alwaysUndefined() const {
  std::vector<std::string> names;
  for (const auto& [name, use] : state_->symbols.uses) {
    if (use.becameNull.isRaised() && !use.wasDefined.isRaised()) names.push_back(name);
  }
  return names;
}

std::size_t findClosingBrace(std::string_view text, std::size_t open) noexcept {
  std::size_t depth = 0;
  for (std::size_t i = open; i < text.size(); ++i) {
    if (text[i] == '{') ++depth;
    if (text[i] == '}' && --depth == 0) return i;
    if (text[i] != '\'' && text[i] != '"') continue;
    const std::size_t length = stringLiteralLength(text.substr(i));
    if (length == std::string_view::npos) break;
    i += length - 1;
  }
  return std::string_view::npos;
}

Traits surveyText(std::string_view text, const HostFunctions& functions) {
  Symbols symbols{functions};
  Traits traits;
  for (std::size_t open = text.find('{', 1); open != std::string_view::npos; open = text.find('{', open + 1)) {
    if (text[open - 1] != '$' && text[open - 1] != '?') continue;
    const std::size_t close = findClosingBrace(text, open);
    if (close == std::string_view::npos) continue;
    const std::string_view inner = text.substr(open + 1, close - open - 1);
    if (survey(inner, symbols, traits) || survey(withoutFileWord(inner), symbols, traits)) open = close;
  }
  return traits;
}

}  // namespace scriptella
