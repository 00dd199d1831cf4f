// Shares the time of the job's thread out among its elements.
//
// An element's first turns are timed exactly. After that the stopwatch samples: each tick of the coarse clock goes
// to the element that was running, which comes to the same over many rows.
#pragma once

#include <cstdint>
#include <utility>

#include "engine/clock.hpp"

namespace scriptella {

class Stopwatch {
 public:
  // While it lives, time is added to `account`.
  class Turn {
   public:
    Turn(Stopwatch& stopwatch, std::uint64_t& account) noexcept
        : stopwatch_(stopwatch), outer_(stopwatch.switchTo(&account)) {}
    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;
    ~Turn() { stopwatch_.switchTo(outer_); }

   private:
    Stopwatch& stopwatch_;
    std::uint64_t* const outer_;
  };

  explicit Stopwatch(bool running) noexcept : running_(running) {}

  void timeNextTurnsExactly() noexcept { exactSwitches_ = 1024; }

 private:
  std::uint64_t* switchTo(std::uint64_t* account) noexcept {
    if (running_ && isDue()) {
      const std::uint64_t now = preciseNanos();
      if (account_ != nullptr) *account_ += now - since_;
      since_ = now;
    }
    return std::exchange(account_, account);
  }

  bool isDue() noexcept {
    if (exactSwitches_ > 0) return exactSwitches_-- > 0;
    const std::uint64_t tick = coarseNanos();
    return std::exchange(tick_, tick) != tick;
  }

  const bool running_;
  std::uint64_t* account_ = nullptr;
  std::uint64_t since_ = 0, tick_ = 0;
  unsigned exactSwitches_ = 0;
};

}  // namespace scriptella
