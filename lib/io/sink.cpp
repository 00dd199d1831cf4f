// Buffered writing to files, pipes and devices.
#include "io/sink.hpp"

#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <csignal>

namespace scriptella {
namespace {

constexpr std::uint64_t kSyncEveryBytes = std::uint64_t{8} << 20;

// While it lives, SIGPIPE is held back from this thread. One that was raised meanwhile is discarded.
class PipeSignalGuard {
 public:
  PipeSignalGuard() {
    sigemptyset(&pipeSignal_);
    sigaddset(&pipeSignal_, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &pipeSignal_, &earlier_);
  }
  PipeSignalGuard(const PipeSignalGuard&) = delete;
  PipeSignalGuard& operator=(const PipeSignalGuard&) = delete;
  ~PipeSignalGuard() {
    const timespec now{};
    sigtimedwait(&pipeSignal_, nullptr, &now);
    pthread_sigmask(SIG_SETMASK, &earlier_, nullptr);
  }

 private:
  sigset_t pipeSignal_{}, earlier_{};
};

void await(std::future<void>& task, Waiter& waiter) {
  if (!task.valid()) return;
  while (task.wait_for(std::chrono::milliseconds(kCheckpointMillis)) != std::future_status::ready) waiter.checkpoint();
  task.get();
}

}  // namespace

void writeStream(const Descriptor& stream, std::string_view bytes, Waiter& waiter) {
  const mode_t type = stream.status().st_mode;
  if (S_ISREG(type)) return stream.writeAll(bytes);
  // A descriptor that others share must stay blocking, and is only sure to take PIPE_BUF bytes without a wait.
  // A pipe can be opened a second time to avoid that.
  const Descriptor reopened = S_ISFIFO(type) && bytes.size() > PIPE_BUF
                                  ? Descriptor::tryOpen(stream.selfPath(), O_WRONLY | O_NONBLOCK)
                                  : Descriptor();
  const Descriptor& target = reopened ? reopened : stream;
  const std::size_t piece = reopened ? bytes.size() : PIPE_BUF;
  const PipeSignalGuard guard;
  for (bool first = true; !bytes.empty(); first = false) {
    if (!first && !target.isReady(POLLOUT, 0)) waiter.checkpoint();
    target.await(POLLOUT, waiter);
    const ssize_t written = ::write(target.get(), bytes.data(), std::min(bytes.size(), piece));
    if (written < 0 && errno != EINTR && errno != EAGAIN) throwErrno();
    if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
  }
}

Sink::Sink(std::unique_ptr<Destination> destination, Compression compression, Waiter& waiter)
    : destination_(std::move(destination)),
      compressor_(Compressor::make(compression)),
      waiter_(waiter),
      mayStall_(!S_ISREG(destination_->file().status().st_mode)),
      memberIsOpen_(compressor_ != nullptr) {}

void Sink::takeBuffer() {
  if (busy_) throw std::system_error(std::make_error_code(std::errc::io_error));
  busy_ = true;
  await(delivering_, waiter_);
  taken_.swap(buffer_);
  buffer_.clear();
}

void Sink::spill() {
  takeBuffer();
  memberIsOpen_ = compressor_ != nullptr;
  if (mayStall_) {
    deliver(false);
  } else {
    delivering_ = std::async(std::launch::async, [this] { deliver(false); });
  }
  busy_ = false;
}

void Sink::flush() {
  takeBuffer();
  if (!taken_.empty() || memberIsOpen_) deliver(true);
  memberIsOpen_ = false;
  busy_ = false;
}

void Sink::sync() {
  flush();
  await(syncing_, waiter_);
  destination_->sync();
}

void Sink::deliver(bool endMember) {
  std::string_view bytes = taken_.view();
  if (compressor_) {
    packed_.clear();
    compressor_->compress(bytes, endMember, packed_);
    bytes = packed_.view();
  }
  if (mayStall_) return writeStream(destination_->file(), bytes, waiter_);
  destination_->file().writeAll(bytes);
  unsyncedBytes_ += bytes.size();
  if (unsyncedBytes_ >= kSyncEveryBytes && destination_->isStaged()) syncInBackground();
}

void Sink::syncInBackground() {
  if (syncing_.valid()) {
    if (syncing_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return;
    syncing_.get();  // The system tells of a failed write only once, so this must not be dropped.
  }
  unsyncedBytes_ = 0;
  syncing_ = std::async(std::launch::async, [file = destination_->file().get()] { checked(::fdatasync(file)); });
}

}  // namespace scriptella
