// The nodes of a program's statements. Their value is null.
#pragma once

#include <string_view>
#include <vector>

#include "expr/node.hpp"
#include "expr/operator_nodes.hpp"

namespace scriptella::expr {

// An expression of a program, whose errors quote `source`.
NodePtr makeQuoted(NodePtr expression, std::string_view source);
NodePtr makeBlock(Nodes statements);
NodePtr makeWhile(NodePtr condition, NodePtr body);
// `source` is the text of `items`.
NodePtr makeFor(int variable, NodePtr items, std::string_view source, NodePtr body);
// `query.next()`, `query.put(name, value)` or `query.get(name)`.
NodePtr makeQueryCall(std::string_view method, Nodes arguments);

}  // namespace scriptella::expr
