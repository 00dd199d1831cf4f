// The buffer in front of a destination. A large file is compressed, written and synced on other threads as it grows.
// Only the thread that executes the job uses it. It throws std::system_error, and after one failure only fails.
#pragma once

#include <cstdint>
#include <future>
#include <memory>
#include <string_view>

#include "io/compression.hpp"
#include "io/destination.hpp"
#include "value/buffer.hpp"

namespace scriptella {

// Writes to a file of any kind. It waits only through `waiter`, and a closed pipe is an error, never a signal.
void writeStream(const Descriptor& stream, std::string_view bytes, Waiter& waiter);

class Sink {
 public:
  Sink(std::unique_ptr<Destination> destination, Compression compression, Waiter& waiter);

  // Append to it, and then call `spillIfFull`.
  [[nodiscard]] Buffer& buffer() noexcept { return buffer_; }
  void spillIfFull() {
    if (buffer_.size() >= kFullBytes) spill();
  }
  // On return the destination has every byte, as a valid file if it is compressed.
  void flush();
  // Flushes, and readies the destination for publishing.
  void sync();

  [[nodiscard]] Destination& destination() noexcept { return *destination_; }
  // Whether it is in the middle of writing, or has failed.
  [[nodiscard]] bool isBusy() const noexcept { return busy_; }

 private:
  static constexpr std::size_t kFullBytes = std::size_t{512} << 10;

  void spill();
  void takeBuffer();
  void deliver(bool endMember);
  void syncInBackground();

  const std::unique_ptr<Destination> destination_;
  const std::unique_ptr<Compressor> compressor_;
  Waiter& waiter_;
  const bool mayStall_;
  Buffer buffer_;
  bool busy_ = false;
  bool memberIsOpen_;
  // While `delivering_` runs, it alone uses the rest.
  Buffer taken_, packed_;
  std::uint64_t unsyncedBytes_ = 0;
  std::future<void> syncing_;
  std::future<void> delivering_;  // Last, so that its thread has ended before the rest is destroyed.
};

}  // namespace scriptella
