// What a built-in driver may ask of the running job. Only the thread that executes the job uses it.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <typeindex>
#include <vector>

#include "driver/block.hpp"
#include "expr/expression.hpp"
#include "io/files.hpp"
#include "value/waiter.hpp"

namespace scriptella {

struct ConnectionConfig;

// This run is share `index` of `count`.
struct Partition {
  std::uint64_t index = 0;
  std::uint64_t count = 1;
};

class RunContext : public Waiter {
 public:
  [[nodiscard]] virtual const Scope& properties() const = 0;
  [[nodiscard]] virtual const HostFunctions& functions() const = 0;
  [[nodiscard]] virtual Files& files() = 0;
  [[nodiscard]] virtual Partition partition() const = 0;
  // The most threads that the job may keep busy, its own included.
  [[nodiscard]] virtual unsigned threads() const = 0;
  // The job's connections of that driver that open only when they are used, and are not open now.
  [[nodiscard]] virtual std::vector<const ConnectionConfig*> lazyConnections(std::string_view driver) const = 0;

  // Passwords are removed from these, as from errors.
  virtual void warn(std::string_view message) = 0;
  virtual void inform(std::string_view message) = 0;
  virtual void debug(std::string_view message) = 0;
  [[nodiscard]] virtual bool isDebugging() const = 0;

  // Adds to the report's `rejectedRows`.
  virtual void countRejected() = 0;
  // Runs the job file at `path` with the variables of `caller`. Throws its error.
  virtual void runSubJob(const std::string& path, const Scope& caller) = 0;
  // Fills and decodes blocks on all cores and hands them to `visit` in order, without running any element or
  // reporting any fault: for a driver's own first pass over its input.
  virtual void scan(BlockSource& source, const std::function<void(Block&)>& visit) = 0;

  // One T for the job and its sub-jobs, made on first use: how a driver's connections know of each other.
  template <typename T>
  T& shared() {
    std::shared_ptr<void>& slot = sharedObjects()[typeid(T)];
    if (!slot) slot = std::make_shared<T>();
    return *static_cast<T*>(slot.get());
  }

 protected:
  using SharedObjects = std::map<std::type_index, std::shared_ptr<void>>;
  ~RunContext() = default;
  virtual SharedObjects& sharedObjects() = 0;
};

}  // namespace scriptella
