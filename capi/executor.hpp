// An executor with what C sets on it between runs.
#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <string>

#include "errors.hpp"
#include "scriptella/executor.hpp"

struct scriptella_executor {
  using PrintedJob = std::shared_ptr<std::optional<std::string>>;

  explicit scriptella_executor(scriptella::EtlExecutor job, PrintedJob printed = {})
      : etl(std::move(job)), printedJob(std::move(printed)) {}

  scriptella::EtlExecutor etl;
  const PrintedJob printedJob;
  scriptella::Properties properties;
  scriptella::ProgressIndicator progress;
  scriptella::LogCallback log;
  std::atomic<bool> running = false;
  bool freedWhileRunning = false;
};

namespace scriptella::capi {

// The executor, which must not be running.
inline scriptella_executor& idle(scriptella_executor* executor) {
  if (required(executor, "executor")->running) misuse("the executor is running");
  return *executor;
}

}  // namespace scriptella::capi
