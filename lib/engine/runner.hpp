// The plain path, which defines what a job does: elements run one at a time, in order.
// Every Error that leaves it says where it happened.
#pragma once

#include <optional>
#include <vector>

#include "engine/monitor.hpp"
#include "engine/node.hpp"
#include "engine/stack_guard.hpp"
#include "engine/stopwatch.hpp"

namespace scriptella {

class Runner {
 public:
  Runner(const Job& job, RunContext& context, Monitor& monitor, StackGuard& stack, bool timesElements);

  void run(Node& node, const Scope& scope);

  // The parts of `run` that the batched path shares.
  void start(Node& node) {
    if (!node.hasStarted) startFirstTime(node);
  }
  // A statement of the script has failed. Runs the handlers, counts the execution, and throws unless they recover.
  void recover(Node& script, const Scope& scope, Error error);
  // `error` with its place, and the type names of `link`.
  Error located(Error error, const Node& node, const Link& link, const Scope& scope);

  [[nodiscard]] RunContext& context() const noexcept { return context_; }
  [[nodiscard]] Monitor& monitor() const noexcept { return monitor_; }
  [[nodiscard]] Stopwatch& stopwatch() noexcept { return stopwatch_; }
  [[nodiscard]] bool batches() const noexcept { return batches_; }
  // In the order in which they first started.
  [[nodiscard]] const std::vector<const Node*>& started() const noexcept { return started_; }

  // How much of its input the top-level query has read, if that is known.
  std::optional<double> inputFraction;

 private:
  void startFirstTime(Node& node);
  bool conditionHolds(const Node& node, const Scope& scope);
  void runQuery(Node& query, const Scope& scope);
  void runScript(Node& script, const Scope& scope);
  void runIsolated(Node& script, const Scope& scope);
  std::optional<Error> attempt(Node& script, const Scope& scope);
  std::optional<Error> attemptHandler(Node& script, std::size_t handler, const Scope& scope, const Error& error);
  std::optional<Error> handle(Node& script, const Scope& scope, Error error);

  const Job& job_;
  RunContext& context_;
  Monitor& monitor_;
  StackGuard& stack_;
  const bool debugging_, batches_;
  const Columns errorColumns_{{"error"}};
  Stopwatch stopwatch_;
  std::vector<const Node*> started_;
};

}  // namespace scriptella
