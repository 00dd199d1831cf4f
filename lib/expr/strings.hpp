// Editing and comparing valid UTF-8 by code point, whatever the host's locale.
#pragma once

#include <string_view>

#include "scriptella/value.hpp"

namespace scriptella::expr {

// `part` of the string `whole`. It borrows if `whole` does, and is a copy otherwise.
inline Value partOf(const Value& whole, std::string_view part) {
  return whole.isOwner() ? Value::text(part) : Value::textView(part);
}

// Unicode's simple mappings, and `SS` for the sharp s.
Value upperCased(std::string_view text);
Value lowerCased(std::string_view text);
// Equal for texts that differ only in case.
Value caseFolded(std::string_view text);
// -1, 0 or 1, as the folded texts compare.
int compareIgnoringCase(std::string_view a, std::string_view b);

// Java's white space, which leaves out the spaces that do not break.
bool isWhiteSpace(char32_t c);
std::string_view stripLeading(std::string_view text, bool (*strips)(char32_t) = isWhiteSpace);
std::string_view stripTrailing(std::string_view text, bool (*strips)(char32_t) = isWhiteSpace);

// The string `whole` with `replacement` for each `target`. An empty `target` is found around every character.
Value replaced(const Value& whole, std::string_view target, std::string_view replacement);

}  // namespace scriptella::expr
