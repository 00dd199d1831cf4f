// Keeps nested queries and sub-jobs from overflowing a host's small stack.
#pragma once

#include <cstdint>

namespace scriptella {

class StackGuard {
 public:
  // Call it at each level of nesting. Throws a fatal Error if too little of the thread's stack is left.
  void check() {
    if (reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)) < floor_) measure();
  }

 private:
  void measure();

  static constexpr std::uintptr_t kAlwaysThere = std::uintptr_t{64} << 10;
  // Asking for the stack's size costs more than a small job, so it waits until the nesting has come this far.
  std::uintptr_t floor_ = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)) - kAlwaysThere;
  bool measured_ = false;
};

}  // namespace scriptella
