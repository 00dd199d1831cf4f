// The nodes that read variables, members and elements.
#pragma once

#include <string>
#include <string_view>

#include "expr/node.hpp"

namespace scriptella::expr {

// `a` or `a.b.c` in an expression: members of `a` first, and else a variable with dots in its name.
NodePtr makePath(const std::string& dottedName, Symbols& symbols);
// `$a.b.c`: the variable of that name first. It never sees a program's own variables.
NodePtr makeReference(const std::string& name, Symbols& symbols);
// `etl.getParameter(name)`.
NodePtr makeParameter(NodePtr name, Symbols& symbols);

NodePtr makeMember(NodePtr owner, std::string_view name);
NodePtr makeElement(NodePtr owner, NodePtr index);

NodePtr makeGlobals();
NodePtr makeSource();
// `env.NAME`, where `name` gives NAME.
NodePtr makeEnvironmentVariable(NodePtr name);

}  // namespace scriptella::expr
