#include "drivers/mongodb/worker.hpp"

#include <condition_variable>
#include <deque>
#include <mutex>

#include "value/thread.hpp"

namespace scriptella::mongodb {

struct Worker::Queue {
  void serve(const std::function<void()>& whenIdle, std::chrono::seconds idleTime) {
    std::unique_lock lock(mutex);
    while (!closed || !tasks.empty()) {
      if (!posted.wait_for(lock, idleTime, [&] { return closed || !tasks.empty(); }) && whenIdle) {
        tasks.push_back(whenIdle);
      }
      if (tasks.empty()) continue;
      std::function<void()> task = std::move(tasks.front());
      lock.unlock();
      task();
      task = nullptr;
      lock.lock();
      tasks.pop_front();
      if (tasks.empty()) drained.notify_all();
    }
  }

  std::mutex mutex;
  std::condition_variable posted;
  std::condition_variable drained;
  std::deque<std::function<void()>> tasks;  // One keeps its place until it has ended.
  bool closed = false;
};

Worker::Worker(std::function<void()> whenIdle, std::chrono::seconds idleTime)
    : queue_(std::make_shared<Queue>()),
      thread_(startThread(
          [queue = queue_, whenIdle = std::move(whenIdle), idleTime] { queue->serve(whenIdle, idleTime); })) {}

Worker::~Worker() {
  std::unique_lock lock(queue_->mutex);
  queue_->closed = true;
  const bool isBusy = !queue_->tasks.empty();
  lock.unlock();
  queue_->posted.notify_one();
  if (isBusy) {
    thread_.detach();
  } else {
    thread_.join();
  }
}

bool Worker::drain(std::chrono::milliseconds patience) {
  std::unique_lock lock(queue_->mutex);
  return queue_->drained.wait_for(lock, patience, [&] { return queue_->tasks.empty(); });
}

void Worker::post(std::function<void()> task) {
  {
    const std::lock_guard lock(queue_->mutex);
    queue_->tasks.push_back(std::move(task));
  }
  queue_->posted.notify_one();
}

}  // namespace scriptella::mongodb
