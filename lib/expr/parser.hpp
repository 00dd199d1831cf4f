// Compiles the tokens of an expression to nodes. Throws Error for bad syntax, and NeedsJvm.
// Nesting is limited, which bounds the stack that parsing, evaluating and destroying the nodes take.
#pragma once

#include <string>

#include "expr/lexer.hpp"
#include "expr/node.hpp"

namespace scriptella::expr {

class Parser {
 public:
  // One level of nesting, for as long as it lives.
  class Level {
   public:
    explicit Level(Parser& parser);
    Level(const Level&) = delete;
    Level& operator=(const Level&) = delete;
    ~Level();

    // Call it when what has been parsed within this level becomes the operand of a further node.
    void wrap();

   private:
    Parser& parser_;
    const int deepestOutside_;
  };

  // `inQuery`: the tokens are the program of a query, where `query` has methods.
  Parser(Lexer& tokens, Symbols& symbols, bool inQuery = false)
      : tokens_(tokens), symbols_(symbols), inQuery_(inQuery) {}

  NodePtr expression();
  // Of everything parsed so far.
  [[nodiscard]] const Traits& traits() const noexcept { return traits_; }

 private:
  NodePtr choice();
  NodePtr binary(int loosest);
  NodePtr unary();
  NodePtr postfix();
  NodePtr primary();
  NodePtr literal();
  NodePtr mapLiteral();
  NodePtr afterName(std::string name);
  NodePtr afterEtl();
  NodePtr afterEnv();
  NodePtr afterDot(NodePtr owner, std::string_view name);
  NodePtr queryCall(std::string_view method);
  std::string_view memberName();
  Nodes arguments();
  Nodes expressionsUpTo(std::string_view closer);
  void checkNesting() const;

  Lexer& tokens_;
  Symbols& symbols_;
  const bool inQuery_;
  Traits traits_;
  int depth_ = 0;    // Open levels.
  int deepest_ = 0;  // The depth of the deepest node within the innermost open level.
};

}  // namespace scriptella::expr
