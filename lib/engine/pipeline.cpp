#include "engine/pipeline.hpp"

#include <algorithm>

#include "value/thread.hpp"

namespace scriptella {
namespace {

constexpr std::size_t kMiB = std::size_t{1} << 20;
// A batch that a huge record has grown is not kept for the next block.
constexpr std::size_t kLargestSpare = 12 * kMiB;

void reset(Batch& batch) {
  batch.clearSteps();
  batch.renderedRows = batch.renderedFaults = 0;
  Block& block = *batch.block;
  block.rows.clear();
  block.faults.clear();
  block.arena.reset();
  block.inputFraction = -1;
  block.inputPaused = false;
}

// Runs `work` without the lock, and gives what it threw.
template <typename Work>
std::exception_ptr unlocked(std::unique_lock<std::mutex>& lock, const Work& work) {
  std::exception_ptr error;
  lock.unlock();
  try {
    work();
  } catch (...) {
    error = std::current_exception();
  }
  lock.lock();
  return error;
}

}  // namespace

Pipeline::Pipeline(BlockSource& source, unsigned threads, Waiter& waiter, std::function<void(Batch&)> render)
    : source_(source),
      reading_(source.reading()),
      threads_(threads),
      jobWaiter_(waiter),
      render_(std::move(render)),
      mostQueuedBytes_(std::min(3 * kMiB * threads, 16 * kMiB)) {}

Pipeline::~Pipeline() {
  {
    const Lock lock(mutex_);
    stopping_ = true;
  }
  changed_.notify_all();
  for (std::thread& helper : helpers_) helper.join();
}

void Pipeline::checkpoint() {
  if (stopping_) throw Cancelled();
}

void Pipeline::readAheadAtLeast(std::size_t bytes) {
  const Lock lock(mutex_);
  mostQueuedBytes_ = std::max(mostQueuedBytes_, bytes);
}

void Pipeline::recycle(std::unique_ptr<Batch> batch) {
  if (batch->heldBytes() > kLargestSpare) return;
  const Lock lock(mutex_);
  spares_.push_back(std::move(batch));
}

std::unique_ptr<Batch> Pipeline::next(bool patient) {
  Lock lock(mutex_);
  while (true) {
    const bool ready = !queue_.empty() && queue_.front().stage == Stage::Ready;
    if (workersNeedInput()) {
      fill(lock, jobWaiter_);
    } else if (ready || (queue_.empty() && ended_)) {
      return handOver(lock, patient);
    } else if (processOne(lock)) {
      continue;
    } else if (jobThreadMayFill()) {
      fill(lock, jobWaiter_);
      if (filledBlocks_ == 2 && helpers_.empty() && !ended_) startThreads();
    } else if (changed_.wait_for(lock, std::chrono::milliseconds(kCheckpointMillis)) == std::cv_status::timeout) {
      if (!patient && queue_.empty()) return nullptr;
      if (const auto error = unlocked(lock, [&] { jobWaiter_.checkpoint(); })) std::rethrow_exception(error);
    }
  }
}

std::unique_ptr<Batch> Pipeline::handOver(Lock& lock, bool patient) {
  const std::exception_ptr error = queue_.empty() ? endError_ : queue_.front().error;
  if (error && patient) std::rethrow_exception(error);
  if (error || queue_.empty()) return nullptr;
  std::unique_ptr<Batch> batch = std::move(queue_.front().batch);
  queuedBytes_ -= queue_.front().bytes;
  queue_.pop_front();
  lock.unlock();
  if (reading_ != BlockSource::Reading::JobThread) changed_.notify_all();
  source_.arrive(*batch->block);
  return batch;
}

bool Pipeline::mayFill() const { return !filling_ && !ended_ && (queue_.empty() || queuedBytes_ < mostQueuedBytes_); }

bool Pipeline::jobThreadMayFill() const {
  if (!mayFill()) return false;
  if (helpers_.empty() || reading_ == BlockSource::Reading::AnyThread) return true;
  return reading_ == BlockSource::Reading::JobThread && (queue_.empty() || !paused_);
}

// Where only the job's thread can read, it feeds the workers before it applies.
bool Pipeline::workersNeedInput() const {
  if (reading_ != BlockSource::Reading::JobThread || helpers_.empty() || paused_ || !mayFill()) return false;
  return queue_.size() <= helpers_.size() + 1;
}

void Pipeline::fill(Lock& lock, Waiter& waiter) {
  filling_ = true;
  std::unique_ptr<Batch> batch;
  if (!spares_.empty()) {
    batch = std::move(spares_.back());
    spares_.pop_back();
  }
  bool filled = false;
  endError_ = unlocked(lock, [&] {
    if (!batch) {
      batch = std::make_unique<Batch>();
      batch->block = source_.makeBlock();
    }
    reset(*batch);
    filled = source_.fill(*batch->block, waiter);
  });
  filling_ = false;
  ended_ = !filled;
  if (filled) {
    paused_ = batch->block->inputPaused;
    const std::size_t bytes = std::max(batch->heldBytes(), kBlockBytes);
    queue_.push_back({std::move(batch), filledBlocks_++, bytes});
    queuedBytes_ += bytes;
  }
  changed_.notify_all();
}

bool Pipeline::processOne(Lock& lock) {
  const auto found = std::ranges::find(queue_, Stage::Filled, &Entry::stage);
  if (found == queue_.end()) return false;
  Entry& entry = *found;
  Batch& batch = *entry.batch;
  entry.stage = Stage::Working;
  entry.error = unlocked(lock, [&] { batch.block->decode(); });

  // `rownum` needs the counts of the earlier blocks, which began decoding before this one.
  changed_.wait(lock, [&] { return countedBlocks_ == entry.sequence || stopping_; });
  batch.rowsBefore = std::exchange(countedRows_, countedRows_ + batch.block->rows.size());
  ++countedBlocks_;
  changed_.notify_all();

  if (render_ && !entry.error) entry.error = unlocked(lock, [&] { render_(batch); });
  const std::size_t bytes = std::max(batch.heldBytes(), kBlockBytes);
  queuedBytes_ += bytes - std::exchange(entry.bytes, bytes);
  entry.stage = Stage::Ready;
  changed_.notify_all();
  return true;
}

void Pipeline::startThreads() {
  if (threads_ < 2) return;
  helpers_.reserve(threads_);
  if (reading_ == BlockSource::Reading::MayStall) helpers_.push_back(startThread([this] { serve(true, false); }));
  for (unsigned i = 1; i < threads_; ++i) {
    helpers_.push_back(startThread([this] { serve(reading_ == BlockSource::Reading::AnyThread, true); }));
  }
}

void Pipeline::serve(bool fills, bool processes) {
  Lock lock(mutex_);
  while (!stopping_) {
    if (processes && processOne(lock)) continue;
    if (!fills || !mayFill()) {
      changed_.wait(lock);
      continue;
    }
    try {
      fill(lock, *this);
    } catch (const std::bad_alloc&) {
      endError_ = std::current_exception();
      ended_ = true;
    }
  }
}

}  // namespace scriptella
