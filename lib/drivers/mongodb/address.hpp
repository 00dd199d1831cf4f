// Where a connection leads: its URL, credentials and options as one connection string.
#pragma once

#include <string>

#include "drivers/mongodb/handles.hpp"
#include "scriptella/driver.hpp"

namespace scriptella::mongodb {

struct Address {
  UriHandle uri;
  std::string database;
  std::string hosts;  // For messages.
};

// Contacts nobody. Throws Error for a malformed URL; no message holds any part of a password.
Address addressOf(const ConnectionConfig& config);

}  // namespace scriptella::mongodb
