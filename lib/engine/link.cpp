#include "engine/link.hpp"

#include <algorithm>

#include "driver/host_connection.hpp"
#include "engine/clock.hpp"
#include "value/errors.hpp"

namespace scriptella {

Link::Link(const ConnectionSpec& spec, RunContext& run) : spec_(spec), run_(run) {
  if (!spec.config.id.empty()) metrics_.id = spec.config.id;
}

std::string Link::name() const { return metrics_.id ? "connection " + inQuotes(*metrics_.id) : "the connection"; }

std::unique_ptr<CompiledConnection> Link::open() {
  ++metrics_.openAttempts;
  const std::uint64_t start = preciseNanos();
  std::unique_ptr<CompiledConnection> compiled;
  try {
    std::unique_ptr<Connection> connection = driver().open(spec_.config);
    if (!connection) throw Error("the driver gave no connection");
    if (dynamic_cast<CompiledConnection*>(connection.get()) != nullptr) {
      compiled.reset(static_cast<CompiledConnection*>(connection.release()));
    } else {
      compiled = adaptHostConnection(std::move(connection), spec_.config);
    }
  } catch (...) {
    ++metrics_.openFailures;
    metrics_.initializationNanos += preciseNanos() - start;
    throw;
  }
  ++metrics_.opened;
  metrics_.initializationNanos += preciseNanos() - start;
  return compiled;
}

CompiledConnection& Link::openShared() {
  shared_ = open();
  store_ = shared_->store();
  return *shared_;
}

CompiledConnection& Link::isolated() {
  if (!shared().isolatesBySession()) return *shared_;
  sessions_.reserve(sessions_.size() + 1);
  return *sessions_.emplace_back(open());
}

bool Link::mayUse(std::string_view store, const Driver& driverOfStore) const {
  // A sub-job may open any database.
  if (driver().changesVariables && !driver().runsPrograms) return true;
  return isOpen() ? store_ == store : &driver() == &driverOfStore;
}

bool Link::keepsChanges() const noexcept {
  if (spec_.config.dryRun || spec_.isInternal || driver().changesVariables) return false;
  return hasScripts_ || spec_.config.find("rejects") != nullptr;
}

void Link::prepareCommit() {
  for (const auto& session : sessions_) session->prepareCommit();
  if (shared_) shared_->prepareCommit();
}

void Link::commit() {
  if (!shared_) return;
  for (; committedSessions_ < sessions_.size(); ++committedSessions_) sessions_[committedSessions_]->commit();
  shared_->commit();
  committed_ = true;
}

void Link::close() {
  for (std::size_t i = 0; i < sessions_.size(); ++i) close(std::move(sessions_[i]), i < committedSessions_);
  sessions_.clear();
  if (shared_) close(std::move(shared_), committed_);
}

void Link::close(std::unique_ptr<CompiledConnection> connection, bool committed) {
  const auto succeeds = [&](void (Connection::*step)(), const char* what) {
    try {
      ((*connection).*step)();
      return true;
    } catch (const Cancelled&) {
      return false;
    } catch (...) {
      run_.warn(name() + " could not be " + what + ": " + currentError().what());
      return false;
    }
  };
  if (!committed) succeeds(&Connection::rollback, "rolled back");
  ++metrics_.closeAttempts;
  ++(succeeds(&Connection::close, "closed") ? metrics_.closed : metrics_.closeFailures);
}

void addTypesOf(const Driver& driver, Error& error) {
  std::vector<std::string>& types = error.diagnostic().types;
  if (!types.empty() && types.front() == kExpressionErrorType) return;
  for (const std::string& type : driver.errorTypes) {
    if (std::ranges::find(types, type) == types.end()) types.push_back(type);
  }
  if (types.empty()) types.emplace_back("scriptella.spi.ProviderException");
}

}  // namespace scriptella
