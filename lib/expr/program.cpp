#include "expr/program.hpp"

#include "expr/call_nodes.hpp"
#include "expr/locals.hpp"
#include "expr/parser.hpp"
#include "expr/statement_nodes.hpp"
#include "value/errors.hpp"

namespace scriptella::expr {
namespace {

class ProgramParser {
 public:
  ProgramParser(Lexer& tokens, Symbols& symbols, Program::Role role)
      : tokens_(tokens), symbols_(symbols), expressions_(tokens, symbols, role == Program::Role::Query) {}

  NodePtr program() {
    NodePtr body = statements();
    if (!atEnd()) tokens_.failExpecting("a statement");
    return body;
  }
  [[nodiscard]] const Traits& traits() const { return expressions_.traits(); }

 private:
  [[nodiscard]] bool atEnd() const { return tokens_.current().type == Token::Type::End; }

  NodePtr statements() {
    Nodes nodes;
    while (!atEnd() && !tokens_.at("}")) {
      if (!tokens_.accept(";")) nodes.push_back(statement());
    }
    return makeBlock(std::move(nodes));
  }

  NodePtr statement() {
    const Parser::Level level(expressions_);
    if (tokens_.accept(";")) return makeBlock({});
    if (tokens_.accept("if")) return ifStatement();
    if (tokens_.accept("for")) return forStatement(":");
    if (tokens_.accept("foreach")) return forStatement("in");
    if (tokens_.accept("while")) {
      NodePtr test = condition();
      return makeWhile(std::move(test), statement());
    }
    if (tokens_.accept("{")) {
      NodePtr block = statements();
      tokens_.expect("}");
      return block;
    }
    return expressionStatement();
  }

  NodePtr expressionStatement() {
    const Token first = tokens_.current();
    NodePtr node = expression();
    const std::string_view text = tokens_.textFrom(first);
    const bool ended = atEnd() || tokens_.at("}") || tokens_.accept(";");
    // Java takes a lone `break` for a variable, and so goes on with the loop.
    if (text == "break" || text == "continue" || text == "return" || (!ended && text == "var")) {
      tokens_.fail("there is no " + inQuotes(text) + " in this language");
    }
    if (!ended) tokens_.failExpecting("';'");
    return node;
  }

  NodePtr ifStatement() {
    std::vector<Branch> branches;
    do {
      NodePtr test = condition();
      branches.push_back({std::move(test), statement()});
      if (!tokens_.accept("else")) return makeChoice(std::move(branches), makeBlock({}));
    } while (tokens_.accept("if"));
    return makeChoice(std::move(branches), statement());
  }

  NodePtr forStatement(std::string_view separator) {
    tokens_.expect("(");
    if (tokens_.current().type != Token::Type::Name) tokens_.failExpecting("a variable's name");
    const int variable = symbols_.localNumber(std::string(tokens_.take().text));
    tokens_.expect(separator);
    const Token first = tokens_.current();
    NodePtr items = expression();
    const std::string_view source = tokens_.textFrom(first);
    tokens_.expect(")");
    return makeFor(variable, std::move(items), source, statement());
  }

  NodePtr condition() {
    tokens_.expect("(");
    NodePtr test = expression();
    tokens_.expect(")");
    return test;
  }

  NodePtr expression() {
    const Token first = tokens_.current();
    NodePtr node = expressions_.expression();
    return makeQuoted(std::move(node), tokens_.textFrom(first));
  }

  Lexer& tokens_;
  Symbols& symbols_;
  Parser expressions_;
};

NodePtr compile(std::string_view source, Program::Role role, Symbols& symbols) {
  std::optional<Lexer> tokens;
  try {
    return ProgramParser(tokens.emplace(source), symbols, role).program();
  } catch (const Error& error) {
    throw quoting(error, tokens ? tokens->currentLine() : source);
  }
}

}  // namespace

struct Program::Compiled {
  Compiled(std::string_view source, Role role, const HostFunctions& functions)
      : symbols{functions, true}, body(compile(source, role, symbols)), locals(symbols) {}

  Symbols symbols;
  const NodePtr body;
  Locals locals;
};

Program::Program(std::string_view source, Role role, const HostFunctions& functions)
    : compiled_(std::make_unique<Compiled>(source, role, functions)) {}

Program::~Program() = default;

void Program::run(const Scope& scope, const RowHandler& rows) {
  Frame frame{scope, true, &compiled_->locals};
  compiled_->locals.start(rows);
  compiled_->body->evaluate(frame);
}

}  // namespace scriptella::expr

namespace scriptella {

Traits surveyProgram(std::string_view program, const HostFunctions& functions) {
  using namespace expr;
  Symbols symbols{functions, true};
  try {
    Lexer tokens(program);
    ProgramParser parser(tokens, symbols, Program::Role::Query);
    parser.program();
    return parser.traits();
  } catch (const NeedsJvm& refusal) {
    throw typedError(refusal.what(), {kExpressionErrorType});
  } catch (const Error&) {
    return {};
  }
}

}  // namespace scriptella
