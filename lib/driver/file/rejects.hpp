// A connection's `rejects` file: the records that it could not read, as JSON Lines.
// Connections that name the same file write to it together, and the last of them to commit publishes it.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>

#include "driver/file/file_connection.hpp"

namespace scriptella {

constexpr const char* kTooManyRejectsType = "scriptella.io.TooManyRejectsException";

class Rejects {
 public:
  // `config` has the property. Touches no file.
  explicit Rejects(const ConnectionConfig& config);

  [[nodiscard]] const std::string& path() const noexcept { return path_; }

  // A query has started, so the file will be published.
  void open();
  // Throws Error for one more than `max_rejects`, after publishing the records so far.
  void add(const UnreadableRecord& record);
  void prepareCommit();
  void commit();

 private:
  struct SharedFile;
  struct SharedFiles;

  RunContext& run_;
  const std::string path_;
  const std::uint64_t limit_;
  std::uint64_t count_ = 0;
  std::map<std::string, std::uint64_t> lastLines_;  // By file. Every run meets a file's records in the same order.
  std::shared_ptr<SharedFile> file_;
};

}  // namespace scriptella
