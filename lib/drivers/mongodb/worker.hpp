// A thread that runs blocking calls in order, so that whoever waits for them can stop waiting.
#pragma once

#include <chrono>
#include <functional>
#include <future>
#include <memory>
#include <thread>
#include <type_traits>

namespace scriptella::mongodb {

// A task owns all that it uses, since it may outlive the Worker.
class Worker {
 public:
  // `whenIdle`, if given, runs after every `idleTime` without a task. It must not throw.
  explicit Worker(std::function<void()> whenIdle = {}, std::chrono::seconds idleTime = std::chrono::hours(1));
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  // Never blocks on a task: if one is still running, the thread finishes them all and ends by itself.
  ~Worker();

  template <typename Task>
  std::future<std::invoke_result_t<Task>> submit(Task task) {
    auto packaged = std::make_shared<std::packaged_task<std::invoke_result_t<Task>()>>(std::move(task));
    auto result = packaged->get_future();
    post([packaged] { (*packaged)(); });
    return result;
  }

  // Whether every task has ended within `patience`.
  bool drain(std::chrono::milliseconds patience);

 private:
  struct Queue;
  void post(std::function<void()> task);

  std::shared_ptr<Queue> queue_;
  std::thread thread_;
};

}  // namespace scriptella::mongodb
