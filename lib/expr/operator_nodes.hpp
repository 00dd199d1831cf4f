// The nodes of literals and operators. A chain of operators is one node, so its length costs no stack.
#pragma once

#include <string>
#include <vector>

#include "expr/node.hpp"

namespace scriptella::expr {

NodePtr makeLiteral(Value value);
NodePtr makeList(Nodes elements);
NodePtr makeMap(Nodes keysAndValues);
// Fails when it is reached, and no sooner: a job may hold a bad call that it never makes.
NodePtr makeFailure(std::string message);

enum class UnaryOperator { Negate, Not, Complement, Empty, Size };
NodePtr makeUnary(UnaryOperator operation, NodePtr operand);

// `operators[i]` stands between `operands[i]` and the next. All have one precedence, and a comparison is alone.
NodePtr makeChain(Nodes operands, std::vector<Operator> operators);

// `condition ? result : ...`, or without a result `condition ?: ...`.
struct Branch {
  NodePtr condition;
  NodePtr result;
};
NodePtr makeChoice(std::vector<Branch> branches, NodePtr otherwise);

NodePtr makeAssignment(NodePtr target, NodePtr value);

}  // namespace scriptella::expr
