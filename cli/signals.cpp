// The signal handler, and the little state that it must reach.
#include "signals.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <ctime>

namespace scriptella::cli {
namespace {

// `timeout` and some service managers send one request twice: to the process, and to its group.
constexpr std::int64_t kSameRequestMillis = 100;

std::atomic<EtlExecutor*> running{nullptr};
std::atomic<int> firstSignal{0};
std::atomic<std::int64_t> firstSignalMillis{0};

std::int64_t nowMillis() {
  timespec now{};
  ::clock_gettime(CLOCK_MONOTONIC, &now);
  return std::int64_t{now.tv_sec} * 1000 + now.tv_nsec / 1'000'000;
}

extern "C" void onSignal(int signal) {
  if (std::int64_t none = 0; firstSignalMillis.compare_exchange_strong(none, nowMillis())) {
    firstSignal = signal;
    if (EtlExecutor* const executor = running) executor->cancel();
  } else if (nowMillis() - firstSignalMillis > kSameRequestMillis) {
    ::_exit(128 + signal);
  }
}

}  // namespace

void handleSignals() {
  struct sigaction action {};
  action.sa_handler = onSignal;
  action.sa_flags = SA_RESTART;
  ::sigaction(SIGINT, &action, nullptr);
  ::sigaction(SIGTERM, &action, nullptr);
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

int receivedSignal() noexcept { return firstSignal; }

CancelOnSignal::CancelOnSignal(EtlExecutor& executor) noexcept {
  running = &executor;
  if (firstSignal != 0) executor.cancel();
}

CancelOnSignal::~CancelOnSignal() { running = nullptr; }

}  // namespace scriptella::cli
