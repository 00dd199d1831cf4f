#include "support/sandbox.hpp"

#include <sqlite3.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace scriptella::testing {

namespace fs = std::filesystem;

Sandbox::Sandbox() : folder_(fs::temp_directory_path() / "scriptella-test-XXXXXX") {
  if (mkdtemp(folder_.data()) == nullptr) throw std::runtime_error("cannot make a temporary folder");
}

Sandbox::~Sandbox() {
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
}

std::string Sandbox::path(std::string_view name) const {
  return name.empty() ? folder_ : folder_ + "/" + std::string(name);
}

void Sandbox::write(std::string_view name, std::string_view bytes) const {
  fs::create_directories(fs::path(path(name)).parent_path());
  std::ofstream(path(name), std::ios::binary) << bytes;
}

std::string Sandbox::read(std::string_view name) const {
  const std::ifstream file(path(name), std::ios::binary);
  if (!file) throw std::runtime_error("there is no file " + std::string(name));
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return bytes.str();
}

bool Sandbox::exists(std::string_view name) const { return fs::exists(path(name)); }

std::vector<std::string> Sandbox::list() const {
  std::vector<std::string> names;
  for (const auto& entry : fs::recursive_directory_iterator(folder_)) {
    names.push_back(entry.path().lexically_relative(folder_));
  }
  std::ranges::sort(names);
  return names;
}

std::string Sandbox::sqlite(std::string_view database, const std::string& statements) const {
  sqlite3* handle = nullptr;
  sqlite3_open(path(database).c_str(), &handle);
  const std::unique_ptr<sqlite3, int (*)(sqlite3*)> db(handle, sqlite3_close);
  const auto addRow = [](void* out, int count, char** values, char** /*names*/) {
    for (int i = 0; i < count; ++i) {
      *static_cast<std::string*>(out) +=
          std::string(values[i] != nullptr ? values[i] : "") + (i + 1 < count ? "|" : "\n");
    }
    return 0;
  };
  std::string rows;
  if (sqlite3_exec(handle, statements.c_str(), addRow, &rows, nullptr) != SQLITE_OK) {
    throw std::runtime_error(sqlite3_errmsg(handle));
  }
  return rows;
}

EtlExecutor Sandbox::job(const std::string& body, Properties properties) {
  EtlExecutor executor = EtlExecutor::fromString("<etl>" + body + "</etl>", std::move(properties), folder_);
  executor.setLog([this](LogLevel /*level*/, std::string_view message) { warnings.emplace_back(message); });
  return executor;
}

ExecutionStatistics Sandbox::run(const std::string& body, Properties properties) {
  return job(body, std::move(properties)).execute();
}

std::string Sandbox::failure(const std::string& body, Properties properties) {
  const ExecutionReport report = job(body, std::move(properties)).executeReport();
  if (!report.diagnostic) throw std::runtime_error("the job succeeded");
  return report.diagnostic->text();
}

std::string countsOf(const ExecutionStatistics& statistics) {
  const auto known = [](const std::optional<std::uint64_t>& count) { return count ? std::to_string(*count) : "null"; };
  std::ostringstream out;
  if (const auto& metrics = statistics.metrics) {
    out << "statements " << known(metrics->executedStatements) << ", affected " << known(metrics->affectedRowsReported)
        << ", rows " << metrics->queryRowsEmitted << ", rejected " << known(metrics->rejectedRows) << "\n";
  }
  for (const ElementMetrics& element : statistics.elements) {
    out << element.location << ": ok " << element.successfulExecutions << ", failed " << element.failedExecutions
        << ", statements " << known(element.statements) << ", rows " << element.queryRowsEmitted << "\n";
  }
  return out.str();
}

}  // namespace scriptella::testing
