// Runs a job.
//
// Threads: one thread uses an executor at a time; only `cancel` is safe from any. Executors are independent of each
// other. Callbacks run on the thread that executes the job.
// The library prints nothing of its own, and never changes the locale, `TZ`, the working directory or a signal handler.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "scriptella/driver.hpp"
#include "scriptella/errors.hpp"
#include "scriptella/export.hpp"
#include "scriptella/report.hpp"

namespace scriptella {

class JobSource;

// The library's version, such as "0.1.0".
SCRIPTELLA_EXPORT const char* version() noexcept;

using Properties = std::map<std::string, std::string>;

// Valid during the callback.
struct Progress {
  double fraction = 0;  // Of the job, from 0 to 1. It never falls, and is 1 only after a success.
  // Of the input of the top-level query that is running, where its size is known.
  std::optional<double> inputFraction;
  std::string_view message;  // What is running.
  std::uint64_t statements = 0, rows = 0;
  std::uint64_t elapsedNanos = 0;
  bool usesStandardOutput = false;  // The job has begun to write there.
};

// Called at most about 20 times a second, also during a long statement. To cancel, call EtlExecutor::cancel or throw
// Cancelled. Any other exception fails the job.
using ProgressIndicator = std::function<void(const Progress&)>;

enum class LogLevel { Debug, Info, Warning };
// The message is valid during the call. An exception fails the job.
using LogCallback = std::function<void(LogLevel, std::string_view message)>;

// How `execute` tells of a failure or a cancellation.
class SCRIPTELLA_EXPORT EtlExecutorException : public std::exception {
 public:
  explicit EtlExecutorException(ExecutionReport report);

  // The diagnostic's text.
  [[nodiscard]] const char* what() const noexcept override;
  [[nodiscard]] const ExecutionReport& getReport() const noexcept;
  [[nodiscard]] const Diagnostic& getDiagnostic() const noexcept;
  // The counts up to the failure; null if the job did not load. Valid while this exception is.
  [[nodiscard]] const ExecutionStatistics* getStatistics() const noexcept;

 private:
  struct Details;
  std::shared_ptr<const Details> details_;
};

// What `EtlExecutor::check` found. Each warning starts with `FILE:LINE`.
struct CheckResult {
  std::optional<Diagnostic> error;
  std::vector<std::string> warnings;
  // Running the job twice leaves what running it once does: it only replaces whole files that it does not read.
  bool repeatable = false;
};

class SCRIPTELLA_EXPORT EtlExecutor {
 public:
  // The job is loaded each time that it runs, so a job that does not load gets a report too.
  static EtlExecutor fromFile(const std::string& path, Properties properties = {});
  // Relative paths in the job start at `baseFolder`; by default, at the working directory.
  static EtlExecutor fromString(std::string xml, Properties properties = {}, const std::string& baseFolder = {});
  // For the commands of commands.hpp, which make their jobs.
  explicit EtlExecutor(std::unique_ptr<JobSource> source, Properties properties = {});

  EtlExecutor(EtlExecutor&&) noexcept;
  EtlExecutor& operator=(EtlExecutor&&) noexcept;
  ~EtlExecutor();

  // An external property, which wins over the job's own.
  void setProperty(const std::string& name, std::string value);
  // Replaces all the external properties.
  void setProperties(Properties properties);
  void setSuppressStatistics(bool suppress);
  // Runs the job and keeps nothing.
  void setDryRun(bool dryRun);
  // Receives messages from `level` up. Without a callback they are dropped.
  void setLog(LogCallback log, LogLevel level = LogLevel::Warning);
  // The drivers and functions of this executor, at first the built-in ones.
  [[nodiscard]] Registry& registry() noexcept;

  // Runs the job, and reports success, failure, cancellation and a failure to load alike.
  ExecutionReport executeReport(const ProgressIndicator& progress = {});
  // Runs the job. Throws EtlExecutorException unless it succeeds.
  ExecutionStatistics execute(const ProgressIndicator& progress = {});
  // Loads the job, but opens no connection and runs nothing.
  [[nodiscard]] CheckResult check();

  // Stops the run in progress or, if there is none, the next one. Safe from any thread and from a signal handler.
  void cancel() noexcept;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace scriptella
