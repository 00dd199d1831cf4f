#include "expr/operator_nodes.hpp"

#include <algorithm>

#include "expr/regex.hpp"
#include "expr/scratch.hpp"
#include "scriptella/errors.hpp"
#include "value/json/key_tags.hpp"
#include "value/storage.hpp"
#include "value/text.hpp"

namespace scriptella::expr {
namespace {

class Literal final : public Node {
 public:
  explicit Literal(Value value) : value_(std::move(value)) {}

  Value evaluate(Frame& /*frame*/) const override { return value_.borrowed(); }
  Value evaluateTerm(Frame& /*frame*/, bool& joins) const override {
    joins = joins || value_.isText();
    return value_.borrowed();
  }
  [[nodiscard]] const Value* constant() const override { return &value_; }

 private:
  const Value value_;
};

// `[a, b]` or `{k: v}`. Each evaluation makes a new container, since the job may change it.
class ContainerLiteral final : public Node {
 public:
  ContainerLiteral(Kind kind, Nodes items) : kind_(kind), items_(std::move(items)) {
    const auto isScalarLiteral = [](const NodePtr& item) {
      return item->constant() != nullptr && !item->constant()->isContainer();
    };
    if (!std::all_of(items_.begin(), items_.end(), isScalarLiteral)) return;
    constant_ = build([](const Node& item) { return *item.constant(); });
  }

  Value evaluate(Frame& frame) const override {
    return build([&](const Node& item) {
      Value value = item.evaluate(frame);
      if (frame.mutates) detail::Storage::share(value);
      return value;
    });
  }
  [[nodiscard]] const Value* constant() const override { return constant_.isNull() ? nullptr : &constant_; }

 private:
  template <typename ValueOf>
  [[nodiscard]] Value build(ValueOf valueOf) const {
    Value container = kind_ == Kind::List ? Value::list() : Value::map();
    for (std::size_t i = 0; i < items_.size(); ++i) {
      const Value item = valueOf(*items_[i]);
      if (kind_ == Kind::List) {
        container.append(item);
      } else {
        container.put(item, valueOf(*items_[++i]));
      }
    }
    return container;
  }

  const Kind kind_;
  const Nodes items_;
  Value constant_;
};

class Failure final : public Node {
 public:
  explicit Failure(std::string message) : message_(std::move(message)) {}
  Value evaluate(Frame& /*frame*/) const override { throw Error(message_); }

 private:
  const std::string message_;
};

// A node whose value is always a boolean. It implements `holds`.
class Test : public Node {
 public:
  Value evaluate(Frame& frame) const final { return Value::boolean(holds(frame)); }
  bool holds(Frame& frame) const override = 0;
};

class Not final : public Test {
 public:
  explicit Not(NodePtr operand) : operand_(std::move(operand)) {}
  bool holds(Frame& frame) const override { return !operand_->holds(frame); }

 private:
  const NodePtr operand_;
};

class Unary final : public Node {
 public:
  Unary(UnaryOperator operation, NodePtr operand) : operation_(operation), operand_(std::move(operand)) {}

  Value evaluate(Frame& frame) const override {
    const Value value = operand_->evaluate(frame);
    if (operation_ == UnaryOperator::Empty) return Value::boolean(isEmpty(value));
    if (operation_ == UnaryOperator::Size) return Value::integer(sizeOf(value));
    return operation_ == UnaryOperator::Negate ? negated(value) : complemented(value);
  }

 private:
  const UnaryOperator operation_;
  const NodePtr operand_;
};

// `||`, which a true operand decides, or `&&`, which a false one does.
class Logic final : public Test {
 public:
  Logic(bool decider, Nodes operands) : decider_(decider), operands_(std::move(operands)) {}

  bool holds(Frame& frame) const override {
    for (const NodePtr& operand : operands_) {
      if (operand->holds(frame) == decider_) return decider_;
    }
    return !decider_;
  }

 private:
  const bool decider_;
  const Nodes operands_;
};

// A test of two values that it only reads, so a literal on the right is used where it lies.
template <typename Relation>
class Comparison final : public Test {
 public:
  Comparison(Relation relation, NodePtr left, NodePtr right)
      : relation_(std::move(relation)),
        left_(std::move(left)),
        right_(std::move(right)),
        constant_(right_->constant()) {}

  bool holds(Frame& frame) const override {
    const Value left = left_->evaluate(frame);
    if (constant_ != nullptr) return relation_(left, *constant_, frame.scope.zone());
    return relation_(left, right_->evaluate(frame), frame.scope.zone());
  }

 private:
  const Relation relation_;
  const NodePtr left_, right_;
  const Value* const constant_;
};

struct Equality {
  bool operator()(const Value& a, const Value& b, const TimeZone& zone) const {
    if (a.kind() == Kind::Integer && b.kind() == Kind::Integer) return (a.asInteger() == b.asInteger()) == wanted;
    if (a.isText() && b.isText()) return sameText(a.chars(), b.chars()) == wanted;
    return looselyEqual(a, b, zone) == wanted;
  }
  bool wanted;
};

struct Order {
  bool operator()(const Value& a, const Value& b, const TimeZone& zone) const {
    const bool integers = a.kind() == Kind::Integer && b.kind() == Kind::Integer;
    const std::partial_ordering order = integers ? a.asInteger() <=> b.asInteger() : looseOrder(a, b, zone);
    if (operation == Operator::Less) return order < 0;
    if (operation == Operator::Greater) return order > 0;
    return operation == Operator::LessOrEqual ? order <= 0 : order >= 0;
  }
  Operator operation;
};

struct Match {
  bool operator()(const Value& a, const Value& b, const TimeZone& zone) const { return matches(a, b, zone) == wanted; }

  [[nodiscard]] bool matches(const Value& a, const Value& b, const TimeZone& zone) const {
    if (a.isNull() || b.isNull()) return a.isNull() && b.isNull();
    if (b.isMap()) return b.findKey(a) != nullptr;
    if (b.isList()) {
      const auto elements = b.elements();
      return std::any_of(elements.begin(), elements.end(), [&](const Value& x) { return looselyEqual(x, a, zone); });
    }
    const Regex& regex = compiled     ? *compiled
                         : b.isText() ? cachedPattern<Regex>(b.chars())
                                      : cachedPattern<Regex>(textOf(b, zone));
    return a.isText() ? regex.matchesWhole(a.chars()) : regex.matchesWhole(textOf(a, zone));
  }

  bool wanted;
  std::optional<Regex> compiled;
};

NodePtr makeMatch(bool wanted, NodePtr left, NodePtr right) {
  Match match{wanted, std::nullopt};
  if (const Value* const pattern = right->constant(); pattern != nullptr && pattern->isText()) {
    try {
      match.compiled.emplace(pattern->chars());
    } catch (const Error& error) {
      return makeFailure(error.what());
    }
  }
  return std::make_unique<Comparison<Match>>(std::move(match), std::move(left), std::move(right));
}

// A chain of arithmetic or bitwise operators, from left to right.
class Calculation final : public Node {
 public:
  Calculation(Nodes operands, std::vector<Operator> operators)
      : operands_(std::move(operands)), operators_(std::move(operators)) {}

  Value evaluate(Frame& frame) const override {
    bool joins = false;
    return evaluateTerm(frame, joins);
  }

  Value evaluateTerm(Frame& frame, bool& joined) const override {
    bool joins = false;
    Value result = operands_.front()->evaluateTerm(frame, joins);
    for (std::size_t next = 0; next < operators_.size();) {
      const Operator operation = operators_[next];
      const Value operand = operands_[++next]->evaluateTerm(frame, joins);
      if (operation != Operator::Add) {
        result = calculate(operation, result, operand);
        joins = false;
      } else if (std::optional<Value> sum = joins ? std::nullopt : sumOf(result, operand)) {
        result = std::move(*sum);
      } else {
        result = join(frame, result, operand, next);
        joins = true;
      }
    }
    joined = joined || joins;
    return result;
  }

 private:
  // The texts of `a`, `b` and of every operand that is added straight after them. Moves `next` past those.
  Value join(Frame& frame, const Value& a, const Value& b, std::size_t& next) const {
    Scratch text;
    appendText(text, a, frame.scope.zone());
    appendText(text, b, frame.scope.zone());
    while (next < operators_.size() && operators_[next] == Operator::Add) {
      appendText(text, operands_[++next]->evaluate(frame), frame.scope.zone());
    }
    return text.toText();
  }

  const Nodes operands_;
  const std::vector<Operator> operators_;
};

class Choice final : public Node {
 public:
  Choice(std::vector<Branch> branches, NodePtr otherwise)
      : branches_(std::move(branches)), otherwise_(std::move(otherwise)) {}

  Value evaluate(Frame& frame) const override {
    for (const Branch& branch : branches_) {
      if (branch.result) {
        if (branch.condition->holds(frame)) return branch.result->evaluate(frame);
        continue;
      }
      Value value = branch.condition->evaluate(frame);
      if (!value.isNull() && (value.kind() != Kind::Boolean || value.asBoolean())) return value;
    }
    return otherwise_->evaluate(frame);
  }

 private:
  const std::vector<Branch> branches_;
  const NodePtr otherwise_;
};

class Assignment final : public Node {
 public:
  Assignment(NodePtr target, NodePtr value) : target_(std::move(target)), value_(std::move(value)) {}

  Value evaluate(Frame& frame) const override {
    Value value = value_->evaluate(frame);
    target_->assign(frame, value);
    return value;
  }

 private:
  const NodePtr target_, value_;
};

}  // namespace

NodePtr makeLiteral(Value value) { return std::make_unique<Literal>(std::move(value)); }
NodePtr makeList(Nodes elements) { return std::make_unique<ContainerLiteral>(Kind::List, std::move(elements)); }
NodePtr makeMap(Nodes keysAndValues) { return std::make_unique<ContainerLiteral>(Kind::Map, std::move(keysAndValues)); }
NodePtr makeFailure(std::string message) { return std::make_unique<Failure>(std::move(message)); }

NodePtr makeUnary(UnaryOperator operation, NodePtr operand) {
  if (operation == UnaryOperator::Not) return std::make_unique<Not>(std::move(operand));
  const Value* const constant = operand->constant();
  if (operation == UnaryOperator::Negate && constant != nullptr && constant->isNumber()) {
    return makeLiteral(negated(*constant));
  }
  return std::make_unique<Unary>(operation, std::move(operand));
}

NodePtr makeChain(Nodes operands, std::vector<Operator> operators) {
  const Operator operation = operators.front();
  switch (operation) {
    case Operator::Or:
    case Operator::And:
      return std::make_unique<Logic>(operation == Operator::Or, std::move(operands));
    case Operator::Equal:
    case Operator::NotEqual:
      return std::make_unique<Comparison<Equality>>(Equality{operation == Operator::Equal}, std::move(operands[0]),
                                                    std::move(operands[1]));
    case Operator::Less:
    case Operator::LessOrEqual:
    case Operator::Greater:
    case Operator::GreaterOrEqual:
      return std::make_unique<Comparison<Order>>(Order{operation}, std::move(operands[0]), std::move(operands[1]));
    case Operator::Matches:
    case Operator::NotMatches:
      return makeMatch(operation == Operator::Matches, std::move(operands[0]), std::move(operands[1]));
    default:
      return std::make_unique<Calculation>(std::move(operands), std::move(operators));
  }
}

NodePtr makeChoice(std::vector<Branch> branches, NodePtr otherwise) {
  return std::make_unique<Choice>(std::move(branches), std::move(otherwise));
}

NodePtr makeAssignment(NodePtr target, NodePtr value) {
  return std::make_unique<Assignment>(std::move(target), std::move(value));
}

}  // namespace scriptella::expr
