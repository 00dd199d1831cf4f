// A temporary folder in which a test writes files and runs jobs.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "scriptella/executor.hpp"

namespace scriptella::testing {

class Sandbox {
 public:
  Sandbox();
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;
  ~Sandbox();

  [[nodiscard]] std::string path(std::string_view name = {}) const;
  void write(std::string_view name, std::string_view bytes) const;
  // Throws if there is no such file.
  [[nodiscard]] std::string read(std::string_view name) const;
  [[nodiscard]] bool exists(std::string_view name) const;
  // Every file and folder in it, sorted.
  [[nodiscard]] std::vector<std::string> list() const;
  // Runs `statements` with SQLite itself. Gives a line for each row, with `|` between its columns.
  std::string sqlite(std::string_view database, const std::string& statements) const;

  // A job in this folder whose `<etl>` element holds `body`. Its warnings go to `warnings`.
  EtlExecutor job(const std::string& body, Properties properties = {});
  // Runs it, and throws unless it succeeds.
  ExecutionStatistics run(const std::string& body, Properties properties = {});
  // Runs it and gives the text of its diagnostic. Throws if it succeeds.
  std::string failure(const std::string& body, Properties properties = {});

  std::vector<std::string> warnings;

 private:
  std::string folder_;
};

// The counts of a report as one text, without times: equal for runs that did the same.
std::string countsOf(const ExecutionStatistics& statistics);

}  // namespace scriptella::testing
