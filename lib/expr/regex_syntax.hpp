// From Java's syntax of regular expressions to PCRE2's.
#pragma once

#include <string>
#include <string_view>

namespace scriptella::expr {

// `pattern` is valid UTF-8. The result needs no option for case: it spells both cases of each ASCII letter, since
// PCRE2 would fold all of Unicode. Throws Error, with just the cause, for what the two would read differently.
// Other faults are left for PCRE2 to find.
std::string toPcreSyntax(std::string_view pattern, bool ignoreCase);

}  // namespace scriptella::expr
