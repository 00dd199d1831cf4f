// Monotonic time in nanoseconds.
#pragma once

#include <cstdint>
#include <ctime>

namespace scriptella {

inline std::uint64_t nanosOf(clockid_t clock) noexcept {
  timespec now{};
  clock_gettime(clock, &now);
  return static_cast<std::uint64_t>(now.tv_sec) * 1'000'000'000 + static_cast<std::uint64_t>(now.tv_nsec);
}

inline std::uint64_t preciseNanos() noexcept { return nanosOf(CLOCK_MONOTONIC); }
// Moves in ticks of a few milliseconds, and is several times cheaper: it reads a word of memory, not the hardware.
inline std::uint64_t coarseNanos() noexcept { return nanosOf(CLOCK_MONOTONIC_COARSE); }

}  // namespace scriptella
