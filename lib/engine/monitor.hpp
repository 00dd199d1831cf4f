// The host's view of one run, sub-jobs included: cancellation, progress and the log.
// Only the thread that executes the job uses it.
#pragma once

#include <atomic>
#include <functional>
#include <optional>

#include "engine/clock.hpp"
#include "job/secrets.hpp"
#include "scriptella/executor.hpp"
#include "value/waiter.hpp"

namespace scriptella {

class Files;

class Monitor final : public Waiter {
 public:
  // While one lives, nothing stops the work: a commit or a rollback must not be abandoned halfway.
  class Shield {
   public:
    explicit Shield(Monitor& monitor) noexcept : monitor_(monitor) { ++monitor_.shields_; }
    Shield(const Shield&) = delete;
    Shield& operator=(const Shield&) = delete;
    ~Shield() { --monitor_.shields_; }

   private:
    Monitor& monitor_;
  };

  // What a running job tells the monitor.
  class Subject {
   public:
    // Fills in everything but the time. The fraction is of this job alone.
    virtual void describe(Progress& progress) const = 0;
    virtual void flushOutputs() = 0;

   protected:
    ~Subject() = default;
  };

  // Borrows its arguments.
  Monitor(std::atomic<bool>& stopRequested, const ProgressIndicator& progress, const LogCallback& log, LogLevel level);

  void checkpoint() override {
    if (stopRequested_.load(std::memory_order_relaxed) || coarseNanos() >= nextTick_) attend();
  }

  // Has the next checkpoint report progress, which is where some hosts learn of Ctrl-C.
  void askHostNext() noexcept { nextTick_ = 0; }

  // Gives the earlier subject.
  Subject* watch(Subject* subject) noexcept;
  // The next job's progress fills this share of what is left.
  void beginPass(double share) noexcept;
  void reportSuccess() noexcept;

  [[nodiscard]] bool logs(LogLevel level) const noexcept { return log_ && level >= level_; }
  void log(LogLevel level, std::string_view message);
  [[nodiscard]] Secrets& secrets() noexcept { return secrets_; }

 private:
  void attend();
  void reportProgress();
  void stopIfAsked() const;
  template <typename Callback>
  void callHost(const Callback& callback) noexcept;

  std::atomic<bool>& stopRequested_;
  const ProgressIndicator& indicator_;
  const LogCallback& log_;
  const LogLevel level_;
  const std::uint64_t start_ = preciseNanos();

  Subject* subject_ = nullptr;
  Secrets secrets_;
  Progress progress_;
  double passStart_ = 0, passEnd_ = 0;
  std::uint64_t nextTick_ = 0;
  int shields_ = 0;
  bool flushing_ = false;
  std::optional<Error> hostFailure_;  // It is thrown at every checkpoint from then on, so no handler can swallow it.
};

}  // namespace scriptella
