// The files of one job's run: standard input and output, and the outputs that are not published yet.
// Only the thread that executes the job uses it.
#pragma once

#include <memory>

#include "value/waiter.hpp"

namespace scriptella {

class Files {
 public:
  // A sub-job shares the standard streams of its `caller`, and reads what that has written.
  Files(bool dryRun, Waiter& waiter, Files* caller);
  ~Files();

  // Hands on what outputs that are written in place have buffered. The engine calls it a few times a second, from
  // within Waiter::checkpoint, and at the end of the job, also after a failure.
  void flushInPlace();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace scriptella
