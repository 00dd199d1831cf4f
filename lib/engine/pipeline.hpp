// Reads, decodes and renders a source's blocks ahead of the thread that executes the job, and hands them over in
// order. That thread does the same work when it has nothing to apply. No other starts until there is a second block.
#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "engine/batch.hpp"

namespace scriptella {

class Pipeline final : private Waiter {
 public:
  // `render`, if given, runs on any thread. `waiter` is that of the thread that executes the job.
  Pipeline(BlockSource& source, unsigned threads, Waiter& waiter, std::function<void(Batch&)> render);
  Pipeline(const Pipeline&) = delete;
  Pipeline& operator=(const Pipeline&) = delete;
  ~Pipeline();

  // The next batch, or null at the end. Throws what ended the input, in its place.
  std::unique_ptr<Batch> take() { return next(true); }
  // Null also where `take` would throw, or would wait for input that has stalled.
  std::unique_ptr<Batch> takeIfAtHand() { return next(false); }
  void recycle(std::unique_ptr<Batch> batch);
  void readAheadAtLeast(std::size_t bytes);

 private:
  using Lock = std::unique_lock<std::mutex>;
  enum class Stage { Filled, Working, Ready };
  struct Entry {
    std::unique_ptr<Batch> batch;
    std::uint64_t sequence;
    std::size_t bytes;
    Stage stage = Stage::Filled;
    std::exception_ptr error{};
  };

  std::unique_ptr<Batch> next(bool patient);
  std::unique_ptr<Batch> handOver(Lock& lock, bool patient);
  [[nodiscard]] bool mayFill() const;
  [[nodiscard]] bool jobThreadMayFill() const;
  [[nodiscard]] bool workersNeedInput() const;
  void fill(Lock& lock, Waiter& waiter);
  bool processOne(Lock& lock);
  void startThreads();
  void serve(bool fills, bool processes);
  void checkpoint() override;

  BlockSource& source_;
  const BlockSource::Reading reading_;
  const unsigned threads_;
  Waiter& jobWaiter_;
  const std::function<void(Batch&)> render_;
  std::vector<std::thread> helpers_;
  std::atomic<bool> stopping_{false};

  std::mutex mutex_;  // Guards all that follows.
  std::condition_variable changed_;
  std::deque<Entry> queue_;
  std::vector<std::unique_ptr<Batch>> spares_;
  std::size_t queuedBytes_ = 0, mostQueuedBytes_;
  std::uint64_t filledBlocks_ = 0, countedBlocks_ = 0, countedRows_ = 0;
  bool filling_ = false, paused_ = false, ended_ = false;
  std::exception_ptr endError_;
};

}  // namespace scriptella
