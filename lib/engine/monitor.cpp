#include "engine/monitor.hpp"

#include <algorithm>

#include "value/errors.hpp"

namespace scriptella {
namespace {

constexpr std::uint64_t kTickNanos = std::uint64_t{kCheckpointMillis} * 1'000'000;
constexpr double kAlmostDone = 0.999;

}  // namespace

Monitor::Monitor(std::atomic<bool>& stopRequested, const ProgressIndicator& progress, const LogCallback& log,
                 LogLevel level)
    : stopRequested_(stopRequested), indicator_(progress), log_(log), level_(level) {}

Monitor::Subject* Monitor::watch(Subject* subject) noexcept { return std::exchange(subject_, subject); }

void Monitor::beginPass(double share) noexcept {
  passStart_ = passEnd_;
  passEnd_ += (1 - passStart_) * share;
}

template <typename Callback>
void Monitor::callHost(const Callback& callback) noexcept {
  try {
    callback();
  } catch (const Cancelled&) {
    stopRequested_ = true;
  } catch (...) {
    if (!hostFailure_) hostFailure_ = currentError().markFatal();
    stopRequested_ = true;
  }
}

void Monitor::stopIfAsked() const {
  if (shields_ > 0 || !stopRequested_.load(std::memory_order_relaxed)) return;
  if (hostFailure_) throw Error(*hostFailure_);
  throw Cancelled();
}

void Monitor::attend() {
  stopIfAsked();
  if (coarseNanos() < nextTick_) return;
  reportProgress();
  nextTick_ = coarseNanos() + kTickNanos;
  stopIfAsked();
  // A flush that waits for a pipe comes back here.
  if (subject_ == nullptr || shields_ > 0 || std::exchange(flushing_, true)) return;
  try {
    subject_->flushOutputs();
  } catch (...) {
    flushing_ = false;
    throw;
  }
  flushing_ = false;
}

void Monitor::reportProgress() {
  if (!indicator_ || hostFailure_) return;
  Progress now{.message = "loading"};
  if (subject_ != nullptr) subject_->describe(now);
  now.fraction = std::clamp(passStart_ + (passEnd_ - passStart_) * now.fraction, progress_.fraction, kAlmostDone);
  now.elapsedNanos = preciseNanos() - start_;
  progress_ = now;
  callHost([&] { indicator_(now); });
}

void Monitor::reportSuccess() noexcept {
  if (!indicator_ || hostFailure_) return;
  Progress done;
  if (subject_ != nullptr) subject_->describe(done);
  callHost([&] { indicator_({1, std::nullopt, "done", done.statements, done.rows, preciseNanos() - start_}); });
}

void Monitor::log(LogLevel level, std::string_view message) {
  if (!logs(level)) return;
  const std::string shown = secrets_.hide(std::string(message));
  callHost([&] { log_(level, shown); });
}

}  // namespace scriptella
