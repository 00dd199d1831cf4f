// The nodes that call methods and functions. Each adds what the call may do to `traits`.
// An unknown name or a wrong number of arguments is an error once the call is reached.
#pragma once

#include <string>
#include <string_view>

#include "expr/node.hpp"
#include "scriptella/errors.hpp"

namespace scriptella::expr {

// Thrown while compiling, and fails the job before anything runs.
class NeedsJvm : public Error {
 public:
  NeedsJvm(std::string_view what, std::string_view instead);
};

NodePtr makeMethodCall(NodePtr receiver, std::string_view name, Nodes arguments, Traits& traits);
// A built-in function or one of the host's.
NodePtr makeFunctionCall(std::string_view name, Nodes arguments, const HostFunctions& hostFunctions, Traits& traits);
// `new('CLASS', ...)`.
NodePtr makeConstruction(Nodes arguments, Traits& traits);

}  // namespace scriptella::expr
