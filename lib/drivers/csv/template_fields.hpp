// The fields of a line of a CSV script or query, which always uses `,` and `"` whatever the file does.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace scriptella {

// In a field without quotes, commas and quotes inside `${...}` belong to the expression. `trim` holds for quoted
// fields too. Throws Error for a quote that does not close, or that text follows.
std::vector<std::string> templateFieldsOf(std::string_view line, bool trim);

}  // namespace scriptella
