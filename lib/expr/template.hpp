// Text with `$name` and `${expression}` in it, compiled once. The rules of expression.hpp hold for it.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "expr/expression.hpp"

namespace scriptella {

// The length of the `$name` or `${...}` that starts at `text[dollar]`, or 0 if that `$` is just itself.
std::size_t referenceLength(std::string_view text, std::size_t dollar) noexcept;

class Template {
 public:
  struct Part {
    std::string text;                     // Literal text, or the reference as written.
    std::optional<Expression> reference;  // Evaluate it with `substitute`.
  };

  Template() = default;
  // Throws Error for an expression that does not compile.
  Template(std::string_view text, Compiler& compiler);

  [[nodiscard]] const std::vector<Part>& parts() const noexcept { return parts_; }

  // As in attributes and properties: a reference that is unresolved or null stays as written.
  // Sets `*rowData`, if given, when row data went into the result.
  [[nodiscard]] std::string expand(const Scope& scope, bool* rowData = nullptr) const;

 private:
  std::vector<Part> parts_;
};

}  // namespace scriptella
