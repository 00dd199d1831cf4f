// Files, pipes and reading ahead.
#include "io/byte_source.hpp"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <future>

namespace scriptella {
namespace {

class PipeSource final : public ByteSource {
 public:
  explicit PipeSource(Descriptor pipe) : pipe_(std::move(pipe)) {}

  std::size_t read(char* into, std::size_t most, Waiter& waiter) override {
    // A terminal tells of its end only once.
    while (!ended_) {
      pipe_.await(POLLIN, waiter);
      const ssize_t count = ::read(pipe_.get(), into, most);
      if (count > 0) return static_cast<std::size_t>(count);
      if (count < 0 && errno != EINTR && errno != EAGAIN) throwErrno();
      ended_ = count == 0;
    }
    return 0;
  }
  bool isReady(int millis) override { return ended_ || pipe_.isReady(POLLIN, millis); }

 private:
  const Descriptor pipe_;
  bool ended_ = false;
};

class Prefixed final : public ByteSource {
 public:
  Prefixed(std::string first, std::unique_ptr<ByteSource> rest)
      : first_(std::move(first)), unread_(first_), rest_(std::move(rest)) {}

  std::size_t read(char* into, std::size_t most, Waiter& waiter) override {
    return unread_.empty() ? rest_->read(into, most, waiter) : takeFront(unread_, into, most);
  }
  bool isReady(int millis) override { return !unread_.empty() || rest_->isReady(millis); }

 private:
  const std::string first_;
  std::string_view unread_;
  const std::unique_ptr<ByteSource> rest_;
};

class ReadAhead final : public ByteSource {
 public:
  explicit ReadAhead(std::unique_ptr<ByteSource> source) : source_(std::move(source)) { start(); }

  std::size_t read(char* into, std::size_t most, Waiter& waiter) override {
    while (unread_.empty()) {
      if (!filling_.valid()) {
        if (failure_) std::rethrow_exception(failure_);
        return 0;
      }
      while (filling_.wait_for(std::chrono::milliseconds(kCheckpointMillis)) != std::future_status::ready) {
        waiter.checkpoint();
      }
      filling_.get();
      current_.swap(next_);
      unread_ = current_.view();
      if (current_.size() == kChunkBytes) start();
    }
    return takeFront(unread_, into, most);
  }

 private:
  static constexpr std::size_t kChunkBytes = std::size_t{1} << 20;

  void start() {
    filling_ = std::async(std::launch::async, [this] {
      Unwatched unwatched;
      next_.clear();
      try {
        while (next_.size() < kChunkBytes && source_->readInto(next_, kChunkBytes - next_.size(), unwatched) > 0) {
        }
      } catch (...) {
        failure_ = std::current_exception();
      }
    });
  }

  const std::unique_ptr<ByteSource> source_;
  Buffer current_, next_;
  std::string_view unread_;
  std::exception_ptr failure_;
  std::future<void> filling_;  // Last, so that its thread has ended before the rest is destroyed.
};

}  // namespace

FileSource::FileSource(std::shared_ptr<const Snapshot> snapshot, std::uint64_t begin, std::uint64_t end)
    : snapshot_(std::move(snapshot)), end_(std::min(end, snapshot_->size)), offset_(begin), tail_(snapshot_->tail) {}

std::size_t FileSource::read(char* into, std::size_t most, Waiter& /*waiter*/) {
  const std::uint64_t at = offset();
  if (at >= end_) return takeFront(tail_, into, most);
  const std::size_t count = snapshot_->file.readAt(into, std::min<std::uint64_t>(most, end_ - at), at);
  if (count == 0 && end_ != Snapshot::kWhole) throw DamagedInput("it became shorter while it was being read");
  offset_.store(at + count, std::memory_order_relaxed);
  return count;
}

std::unique_ptr<ByteSource> pipeSource(Descriptor pipe) { return std::make_unique<PipeSource>(std::move(pipe)); }

std::unique_ptr<ByteSource> prefixed(std::string first, std::unique_ptr<ByteSource> rest) {
  return std::make_unique<Prefixed>(std::move(first), std::move(rest));
}

std::unique_ptr<ByteSource> readAhead(std::unique_ptr<ByteSource> source) {
  return std::make_unique<ReadAhead>(std::move(source));
}

std::size_t takeFront(std::string_view& bytes, char* into, std::size_t most) noexcept {
  const std::size_t count = bytes.copy(into, most);
  bytes.remove_prefix(count);
  return count;
}

}  // namespace scriptella
