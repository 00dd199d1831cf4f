// Properties, expanded: the outermost scope of a job, with the environment that goes with it.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "expr/expression.hpp"
#include "job/property_text.hpp"

namespace scriptella {

class JobProperties {
 public:
  // A name has the first of: the value that `caller` gives it, its external value, its definition, its built-in value.
  // Definitions may refer to each other in any order. Throws Error for one that cannot be evaluated.
  JobProperties(const Scope* caller, const std::map<std::string, std::string>& external,
                const PropertyList& definitions, const HostFunctions& functions);
  JobProperties(const JobProperties&) = delete;
  JobProperties& operator=(const JobProperties&) = delete;
  ~JobProperties();

  [[nodiscard]] const Scope& scope() const noexcept { return scope_; }
  [[nodiscard]] Environment& environment() noexcept { return environment_; }
  // The property's text, or nothing.
  [[nodiscard]] std::optional<std::string> text(const std::string& name) const;
  // Whether the property has a value other than its built-in one.
  [[nodiscard]] bool isGiven(const std::string& name) const;

  // An attribute's text, expanded.
  [[nodiscard]] std::string expand(const std::string& text) const;
  // A connection's properties, expanded with these and then with each other.
  [[nodiscard]] PropertyList expand(const PropertyList& definitions) const;

 private:
  class Table;

  const HostFunctions& functions_;
  Environment environment_;
  std::unique_ptr<Table> table_;
  Scope scope_;
};

}  // namespace scriptella
