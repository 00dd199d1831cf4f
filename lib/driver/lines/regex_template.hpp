// A regex of a text or CSV query, which is substituted once for each run of the query.
// A variable of an enclosing row matches literally, since row data is never a pattern.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "expr/regex.hpp"
#include "expr/template.hpp"

namespace scriptella {

class RegexTemplate {
 public:
  struct Expanded {
    bool isEmpty = false;
    std::optional<Regex> regex;  // None if it is empty, or if it holds a null of a row and so matches nothing.
  };

  RegexTemplate(std::string_view text, Compiler& compiler, RegexOptions options)
      : template_(text, compiler), options_(options) {}

  // Compiles only if the text differs from the last run's. Throws Error for an invalid regex.
  Expanded expand(const Scope& scope);

 private:
  Template template_;
  RegexOptions options_;
  std::string lastPattern_;
  std::optional<Regex> lastRegex_;
};

}  // namespace scriptella
