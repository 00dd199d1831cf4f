// The little that `copy` must know of database URLs. The drivers read them in full.
#pragma once

#include <string>
#include <string_view>

#include "scriptella/executor.hpp"

namespace scriptella::copy {

struct Credentials {
  std::string url;   // Without the rest.
  std::string user;  // If it stood before a password.
  Properties passwords;
};

// Moves every password out of a server's URL.
Credentials takeCredentials(std::string_view url);

// The database of a MongoDB URL.
std::string mongodbDatabaseIn(std::string_view url);

// The file that the part of a SQLite URL after `sqlite:` names; empty for a database in memory.
std::string sqlitePathIn(std::string_view location, const std::string& folder);
std::string sqliteUrlOf(const std::string& path);

}  // namespace scriptella::copy
