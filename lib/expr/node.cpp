#include "expr/node.hpp"

#include <algorithm>

#include "value/ascii.hpp"
#include "value/errors.hpp"

namespace scriptella::expr {

NameUse& Symbols::useOf(const std::string& name) {
  NameUse& use = uses[name];
  if (use.name.empty()) use.name = name;
  return use;
}

int Symbols::localNumber(const std::string& name) {
  return inProgram ? locals.try_emplace(name, static_cast<int>(locals.size())).first->second : kNotLocal;
}

Error quoting(const Error& cause, std::string_view source) {
  constexpr std::size_t kLongestQuote = 300;
  Diagnostic diagnostic = cause.diagnostic();
  if (!trimmed(source).empty())
    diagnostic.message += " (in the expression " + excerpt(trimmed(source), kLongestQuote) + ")";
  std::erase(diagnostic.types, kExpressionErrorType);
  diagnostic.types.emplace(diagnostic.types.begin(), kExpressionErrorType);
  Error error(std::move(diagnostic));
  if (cause.isFatal()) error.markFatal();
  return error;
}

}  // namespace scriptella::expr
