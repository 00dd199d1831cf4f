// A line of a text script or a field of a CSV script: substitution with the connection's formats and `null_string`.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "driver/format/formats.hpp"
#include "expr/expression.hpp"

namespace scriptella {

class OutputTemplate {
 public:
  // `formats` must outlive it. Throws Error for an expression that does not compile.
  OutputTemplate(std::string_view text, Compiler& compiler, const Formats& formats);

  [[nodiscard]] bool isConstant() const noexcept { return references_.empty(); }

  // Gives the kind of the value if the template is just one reference, and otherwise Kind::Text.
  // That is also the kind of a null that is written as `null_string`, and of a reference that stays as written.
  Kind append(Buffer& out, const Scope& scope) const;

 private:
  struct Reference {
    std::string before;  // The literal text.
    std::string written;
    Expression expression;
    const Format* format;  // Of its name. Null for any other expression, and where it would change nothing.
    const std::optional<std::string>* nullString;
  };

  static Kind appendValue(Buffer& out, const Reference& reference, const Scope& scope);

  std::vector<Reference> references_;
  std::string ending_;
  bool isOneReference_ = false;
};

}  // namespace scriptella
