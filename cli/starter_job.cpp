// The text of the starter job, and finding free names for it.
#include "starter_job.hpp"

#include <cerrno>
#include <cstdio>
#include <cstring>

#include "scriptella/errors.hpp"

namespace scriptella::cli {
namespace {

constexpr const char* kProperties = R"(# Settings of the job. -Dname=value on the command line wins over these.
input=people.csv
database=sqlite:people.db
)";

std::string jobIncluding(const std::string& propertiesFile) {
  return R"(<?xml version="1.0" encoding="UTF-8"?>
<etl>
  <description>Loads a CSV file with the columns id and name into a table.</description>

  <properties>
    <include href=")" +
         propertiesFile + R"("/>
  </properties>

  <!-- Drivers: csv, json, text, sqlite, postgresql, mongodb, jexl. Most are told from the URL. -->
  <connection id="in" driver="csv" url="$input"/>
  <connection id="db" url="$database"/>

  <!-- Elements run in order. If anything fails, the database and any output file stay as they were. -->
  <script connection-id="db">
    CREATE TABLE IF NOT EXISTS person (id INTEGER PRIMARY KEY, name TEXT);
  </script>

  <!-- A query runs its children once for each row. ?name binds a column as a parameter. -->
  <query connection-id="in">
    <script connection-id="db" if="name != ''">
      INSERT INTO person (id, name) VALUES (?id, ?name);
    </script>
  </query>
</etl>
)";
}

// False if the name is taken.
bool create(const std::string& name, const std::string& text) {
  std::FILE* const file = std::fopen(name.c_str(), "wx");
  if (file == nullptr && errno == EEXIST) return false;
  const bool written = file != nullptr && std::fputs(text.c_str(), file) != EOF;
  if (file != nullptr && std::fclose(file) == 0 && written) return true;
  const std::string cause = std::strerror(errno);
  if (file != nullptr) std::remove(name.c_str());
  throw Error("cannot write " + name + ": " + cause);
}

}  // namespace

std::string writeStarterJob() {
  for (unsigned number = 0;; ++number) {
    const std::string stem = number == 0 ? "etl" : "etl[" + std::to_string(number) + "]";
    const std::string properties = stem + ".properties";
    if (!create(properties, kProperties)) continue;
    try {
      if (create(stem + ".xml", jobIncluding(properties))) return stem + ".xml";
    } catch (const Error&) {
      std::remove(properties.c_str());
      throw;
    }
    std::remove(properties.c_str());
  }
}

}  // namespace scriptella::cli
