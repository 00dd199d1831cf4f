// SIGINT and SIGTERM: the first cancels the job that is running, and a second ends the process at once.
#pragma once

#include "scriptella/executor.hpp"

namespace scriptella::cli {

// Also makes a closed pipe and a file size limit errors of the write that meets them.
void handleSignals();

// The first of the two signals that came, or 0.
int receivedSignal() noexcept;

// While it lives, a signal cancels `executor`. So does one that came earlier.
class CancelOnSignal {
 public:
  explicit CancelOnSignal(EtlExecutor& executor) noexcept;
  CancelOnSignal(const CancelOnSignal&) = delete;
  CancelOnSignal& operator=(const CancelOnSignal&) = delete;
  ~CancelOnSignal();
};

}  // namespace scriptella::cli
