// The layers of an Input. Each reads from the one below and owns it.
// They throw std::system_error or DamagedInput, and only from a call that has no bytes to give.
#pragma once

#include <atomic>
#include <cstdint>
#include <limits>
#include <memory>
#include <stdexcept>
#include <string>

#include "io/descriptor.hpp"
#include "value/buffer.hpp"

namespace scriptella {

// How much a layer asks of the one below.
constexpr std::size_t kReadBytes = std::size_t{64} << 10;

class DamagedInput : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class ByteSource {
 public:
  virtual ~ByteSource() = default;

  // Up to `most` bytes; 0 only at the end.
  virtual std::size_t read(char* into, std::size_t most, Waiter& waiter) = 0;
  // Whether `read` will have something to do within that time.
  [[nodiscard]] virtual bool isReady(int /*millis*/) { return true; }

  std::size_t readInto(Buffer& out, std::size_t most, Waiter& waiter) {
    char* const room = out.room(most);
    const std::size_t count = read(room, most, waiter);
    out.extendTo(room + count);
    return count;
  }
};

// A part of a regular file, and then some bytes more.
struct Snapshot {
  static constexpr std::uint64_t kWhole = std::numeric_limits<std::uint64_t>::max();

  Descriptor file;
  std::uint64_t size = kWhole;
  std::string tail;
};

class FileSource final : public ByteSource {
 public:
  // Reads from `begin` up to `end`, or else to the snapshot's own end.
  FileSource(std::shared_ptr<const Snapshot> snapshot, std::uint64_t begin, std::uint64_t end = Snapshot::kWhole);

  std::size_t read(char* into, std::size_t most, Waiter& waiter) override;
  // Safe from any thread.
  [[nodiscard]] std::uint64_t offset() const noexcept { return offset_.load(std::memory_order_relaxed); }

 private:
  const std::shared_ptr<const Snapshot> snapshot_;
  const std::uint64_t end_;
  std::atomic<std::uint64_t> offset_;
  std::string_view tail_;
};

std::unique_ptr<ByteSource> pipeSource(Descriptor pipe);
// `first`, and then `rest`.
std::unique_ptr<ByteSource> prefixed(std::string first, std::unique_ptr<ByteSource> rest);
// Reads `source`, which must never stall, on another thread while the caller is busy with earlier bytes.
std::unique_ptr<ByteSource> readAhead(std::unique_ptr<ByteSource> source);

// Moves up to `most` bytes from the front of `bytes`.
std::size_t takeFront(std::string_view& bytes, char* into, std::size_t most) noexcept;

}  // namespace scriptella
