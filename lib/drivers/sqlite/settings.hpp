// What a SQLite connection's URL and properties ask for.
#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "scriptella/driver.hpp"

namespace scriptella::sqlite {

// The database that a URL names.
struct Location {
  // Throws Error unless `isValid`.
  explicit Location(const ConnectionConfig& config);
  static bool isValid(const ConnectionConfig& config);

  std::string name;     // For sqlite3_open_v2.
  std::string path;     // Of the file, absolute and without links. Empty for a database in memory.
  std::string options;  // What follows the `?`.
  bool mayCreate = true;
};

struct Settings {
  // Throws an Error that names an option of the wrong kind.
  Settings(const ConnectionConfig& config, const Location& location);

  std::vector<std::string> pragmas;  // Statements to run on opening. In a dry run, none of them changes the file.
  std::chrono::milliseconds busyTimeout{3000};
  bool setsCacheSize = false;
  bool datesAsMillis = false;
};

}  // namespace scriptella::sqlite
