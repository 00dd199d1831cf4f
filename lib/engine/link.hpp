// One `<connection>` during a run: the shared connection, its `new-tx` sessions, and their counts.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "driver/connection.hpp"
#include "job/job.hpp"
#include "scriptella/report.hpp"

namespace scriptella {

class Link {
 public:
  Link(const ConnectionSpec& spec, RunContext& run);

  [[nodiscard]] const ConnectionSpec& spec() const noexcept { return spec_; }
  [[nodiscard]] const Driver& driver() const noexcept { return *spec_.driver; }
  [[nodiscard]] const ConnectionMetrics& metrics() const noexcept { return metrics_; }
  [[nodiscard]] bool isOpen() const noexcept { return shared_ != nullptr; }
  [[nodiscard]] bool isCommitted() const noexcept { return committed_; }
  // For a message: "connection 'db'".
  [[nodiscard]] std::string name() const;

  // Opens it on first use.
  CompiledConnection& shared() { return shared_ ? *shared_ : openShared(); }
  // What a `new-tx` element should keep using.
  CompiledConnection& isolated();
  // Whether using it may read or change that CompiledConnection::store.
  [[nodiscard]] bool mayUse(std::string_view store, const Driver& driverOfStore) const;

  // Whether a commit may keep something, which a later failure then has to tell of.
  [[nodiscard]] bool keepsChanges() const noexcept;
  void noteScript() noexcept { hasScripts_ = true; }

  void prepareCommit();
  void commit();
  // Rolls back what is not committed, and closes. Failures are only warnings by then.
  void close();

 private:
  CompiledConnection& openShared();
  std::unique_ptr<CompiledConnection> open();
  void close(std::unique_ptr<CompiledConnection> connection, bool committed);

  const ConnectionSpec& spec_;
  RunContext& run_;
  ConnectionMetrics metrics_;
  std::unique_ptr<CompiledConnection> shared_;
  std::vector<std::unique_ptr<CompiledConnection>> sessions_;
  std::size_t committedSessions_ = 0;
  bool committed_ = false, hasScripts_ = false;
  std::string store_;
};

// Gives `error` the type names of the driver that it came from.
void addTypesOf(const Driver& driver, Error& error);

}  // namespace scriptella
