// A connection's URL, attributes and properties as what libpq needs to connect.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "scriptella/driver.hpp"

namespace scriptella::postgresql {

struct Target {
  std::map<std::string, std::string, std::less<>> keywords;  // libpq's own. It has defaults for the others.
  std::optional<std::string> searchPath;
};

// Throws Error for a malformed URL or option, without quoting the URL: it may hold a password.
Target targetOf(const ConnectionConfig& config);

}  // namespace scriptella::postgresql
