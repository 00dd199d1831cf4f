#include "io/csv/dialect.hpp"

#include "io/byte_scan.hpp"
#include "value/errors.hpp"
#include "value/utf8.hpp"

namespace scriptella {

std::string csvCharacter(std::string_view property, std::string_view value) {
  std::string_view character = value;
  while (character.size() > 1 && (character.back() == ' ' || character.back() == '\t')) character.remove_suffix(1);
  if (character == "\\t") return "\t";
  if (countCodePoints(character) > 1 || (!character.empty() && isLineBreak(character.front()))) {
    throw Error("the property " + inQuotes(property) + " must be one character other than a line break, not " +
                inQuotes(value));
  }
  return std::string(character);
}

}  // namespace scriptella
