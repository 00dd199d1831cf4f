#include "expr/statement_nodes.hpp"

#include "expr/locals.hpp"
#include "value/errors.hpp"
#include "value/text.hpp"

namespace scriptella::expr {
namespace {

void checkpoint(const Frame& frame) {
  if (Waiter* const waiter = frame.scope.environment->waiter) waiter->checkpoint();
}

class Quoted final : public Node {
 public:
  Quoted(NodePtr expression, std::string_view source) : expression_(std::move(expression)), source_(source) {}

  Value evaluate(Frame& frame) const override {
    try {
      return expression_->evaluate(frame);
    } catch (...) {
      if (frame.locals->isInRow()) throw;
      throw quoting(currentError(), source_);
    }
  }

 private:
  const NodePtr expression_;
  const std::string source_;
};

class Block final : public Node {
 public:
  explicit Block(Nodes statements) : statements_(std::move(statements)) {}

  Value evaluate(Frame& frame) const override {
    for (const NodePtr& statement : statements_) statement->evaluate(frame);
    return {};
  }

 private:
  const Nodes statements_;
};

class While final : public Node {
 public:
  While(NodePtr condition, NodePtr body) : condition_(std::move(condition)), body_(std::move(body)) {}

  Value evaluate(Frame& frame) const override {
    while (condition_->holds(frame)) {
      body_->evaluate(frame);
      checkpoint(frame);
    }
    return {};
  }

 private:
  const NodePtr condition_, body_;
};

class For final : public Node {
 public:
  For(int variable, NodePtr items, std::string_view source, NodePtr body)
      : variable_(variable), items_(std::move(items)), source_(source), body_(std::move(body)) {}

  Value evaluate(Frame& frame) const override {
    const Value items = items_->evaluate(frame);
    if (items.isNull()) return {};
    if (!items.isContainer()) fail("for visits a list or map, not " + describe(items));
    const std::size_t count = items.size();
    for (std::size_t i = 0; i < count; ++i) {
      if (items.size() != count) fail("the list or map changed its size while for was visiting it");
      frame.locals->set(variable_, items.isList() ? items.elements()[i] : items.valueAt(i));
      body_->evaluate(frame);
      checkpoint(frame);
    }
    return {};
  }

 private:
  [[noreturn]] void fail(std::string message) const { throw quoting(Error(std::move(message)), source_); }

  const int variable_;
  const NodePtr items_;
  const std::string source_;
  const NodePtr body_;
};

class NextRow final : public Node {
 public:
  Value evaluate(Frame& frame) const override {
    frame.locals->emitRow();
    return {};
  }
};

// `query.get(name)`, or with a value `query.put(name, value)`.
class ComputedVariable final : public Node {
 public:
  explicit ComputedVariable(Nodes arguments) : arguments_(std::move(arguments)) {}

  Value evaluate(Frame& frame) const override {
    const Value given = arguments_.front()->evaluate(frame);
    if (!given.isText() && !given.isNumber()) throw Error("a variable's name is a string, not " + describe(given));
    const std::string name = textOf(given, frame.scope.zone());
    if (arguments_.size() > 1) {
      frame.locals->set(name, arguments_.back()->evaluate(frame));
      return {};
    }
    if (const Value* const own = frame.locals->find(name)) return *own;
    const Value* const outer = frame.scope.find(Name(name)).value;
    return outer != nullptr ? *outer : Value();
  }

 private:
  const Nodes arguments_;
};

}  // namespace

NodePtr makeQuoted(NodePtr expression, std::string_view source) {
  return std::make_unique<Quoted>(std::move(expression), source);
}

NodePtr makeBlock(Nodes statements) {
  if (statements.size() == 1) return std::move(statements.front());
  return std::make_unique<Block>(std::move(statements));
}

NodePtr makeWhile(NodePtr condition, NodePtr body) {
  return std::make_unique<While>(std::move(condition), std::move(body));
}

NodePtr makeFor(int variable, NodePtr items, std::string_view source, NodePtr body) {
  return std::make_unique<For>(variable, std::move(items), source, std::move(body));
}

NodePtr makeQueryCall(std::string_view method, Nodes arguments) {
  if (method == "next" && arguments.empty()) return std::make_unique<NextRow>();
  if ((method == "get" && arguments.size() == 1) || (method == "put" && arguments.size() == 2)) {
    return std::make_unique<ComputedVariable>(std::move(arguments));
  }
  return makeFailure("query has the methods next(), put(name, value) and get(name), and no other");
}

}  // namespace scriptella::expr
