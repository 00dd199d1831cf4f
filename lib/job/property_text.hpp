// The syntax of Java's `.properties` files.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace scriptella {

using PropertyList = std::vector<std::pair<std::string, std::string>>;

// The first definition of each name, in order. Throws Error for a malformed `\u` escape.
PropertyList parseProperties(std::string_view text);

}  // namespace scriptella
