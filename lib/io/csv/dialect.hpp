// The characters that give a CSV file its structure.
#pragma once

#include <string>
#include <string_view>

namespace scriptella {

// Each is one character, in UTF-8, and none is a line break.
struct CsvDialect {
  std::string separator = ",";
  std::string quote = "\"";  // Empty turns quoting off.
  std::string escape;        // Empty if a quote is only ever doubled. Never the quote.
};

// The one character of a property's value: `\t` is a tab, and blanks after the character are ignored.
// Empty for an empty value. Throws an Error that names `property` for a longer one, and for a line break.
std::string csvCharacter(std::string_view property, std::string_view value);

}  // namespace scriptella
