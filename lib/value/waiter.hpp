// Lets a long wait or computation be watched and stopped.
#pragma once

namespace scriptella {

// The longest that anything may block between two checkpoints.
constexpr int kCheckpointMillis = 50;

class Waiter {
 public:
  // Costs a few nanoseconds unless progress is due. Throws, usually Cancelled, to abandon the work; inside a C
  // library's callback, catch that and throw it again once the library has returned.
  virtual void checkpoint() = 0;

 protected:
  ~Waiter() = default;
};

}  // namespace scriptella
