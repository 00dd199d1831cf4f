// Threads of the library's own.
#pragma once

#include <csignal>
#include <thread>
#include <utility>

namespace scriptella {

// A thread that takes no signal: those belong to the host's threads.
template <typename Work>
std::thread startThread(Work work) {
  struct BlockedSignals {
    BlockedSignals() {
      sigset_t all;
      sigfillset(&all);
      pthread_sigmask(SIG_SETMASK, &all, &before);
    }
    ~BlockedSignals() { pthread_sigmask(SIG_SETMASK, &before, nullptr); }
    sigset_t before{};
  };
  const BlockedSignals inherited;
  return std::thread(std::move(work));
}

}  // namespace scriptella
