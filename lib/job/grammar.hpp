// Which elements and attributes a job file may have, and where.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "job/xml.hpp"

namespace scriptella {

struct ElementRule {
  std::string_view name;
  std::vector<std::string_view> attributes, children;
};

std::span<const ElementRule> jobGrammar();

// Throws a load error for an unknown, misplaced or repeated element. Warns of an unknown attribute.
void checkGrammar(const XmlNode& root, const std::string& file, const std::function<void(const std::string&)>& warn);

}  // namespace scriptella
