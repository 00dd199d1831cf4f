// What a run of a job did. A report is a plain value that refers to nothing: keep it and pass it between threads.
// docs/report.md defines every field.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "scriptella/errors.hpp"
#include "scriptella/export.hpp"

namespace scriptella {

enum class Outcome { Success, Failed, Cancelled };
enum class ErrorCategory { Setup, Execution, Cancellation };

struct ReportError {
  ErrorCategory category = ErrorCategory::Execution;
  std::optional<std::string> location;
  std::string exceptionType;
  std::optional<std::string> sqlState;
  std::optional<int> vendorCode;
};

struct ConnectionMetrics {
  std::optional<std::string> id;
  std::uint64_t openAttempts = 0, opened = 0, openFailures = 0, initializationNanos = 0;
  std::uint64_t closeAttempts = 0, closed = 0, closeFailures = 0;
};

struct Metrics {
  std::optional<std::uint64_t> executedStatements;    // Nothing: unknown.
  std::optional<std::uint64_t> affectedRowsReported;  // Nothing: none were reported.
  std::uint64_t queryRowsEmitted = 0;
  std::vector<ConnectionMetrics> connections;
  std::optional<std::uint64_t> rejectedRows;  // Only if a connection has `rejects`.
};

struct ElementMetrics {
  std::string location;
  std::uint64_t successfulExecutions = 0, failedExecutions = 0;
  std::optional<std::uint64_t> statements;  // Nothing: unknown.
  std::uint64_t queryRowsEmitted = 0, workingNanos = 0;
};

struct ExecutionStatistics {
  std::optional<Metrics> metrics;  // Nothing if statistics were suppressed.
  std::vector<ElementMetrics> elements;
};

struct SCRIPTELLA_EXPORT ExecutionReport : ExecutionStatistics {
  std::string executionId;
  Outcome outcome = Outcome::Failed;
  std::chrono::system_clock::time_point started, finished;
  std::uint64_t elapsedNanos = 0;
  std::optional<ReportError> error;
  bool dryRun = false;
  // The details of `error`. They may quote data and SQL, so `toJson` leaves them out.
  std::optional<Diagnostic> diagnostic;

  [[nodiscard]] std::string toJson() const;
  // Replaces the file with `toJson()` and a line end, whole, making missing folders. Throws Error.
  void writeTo(const std::string& path) const;
};

}  // namespace scriptella
