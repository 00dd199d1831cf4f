// Writes the value of a `$` reference into SQL, so that row data cannot change the statement's shape.
#pragma once

#include <cstdint>
#include <string>

#include "drivers/sql/options.hpp"
#include "expr/expression.hpp"
#include "value/buffer.hpp"

namespace scriptella::sql {

// Where a reference stands.
struct Place {
  enum class Kind : std::uint8_t { Bare, String, EscapeString, QuotedName, DollarString };

  Kind kind = Kind::Bare;
  // The opening quote: `'`, `E'`, `"`, `[`, `$tag$`...
  std::string opening;
  bool isWholeLiteral = false;  // Nothing else stands between the quotes, which `paste` then writes too.
  bool inNestedQuotes = false;  // In quotes within a dollar-quoted string.
};

// Appends to `sql` what stands for the reference `written`. Throws Error for row data that is not safe there.
// Gives false if the reference is unresolved, and so stays as written.
bool paste(Buffer& sql, const Expression& reference, std::string_view written, const Place& place, const Syntax& syntax,
           const Scope& scope);

}  // namespace scriptella::sql
