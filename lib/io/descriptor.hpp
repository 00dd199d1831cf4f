// File descriptors, and the system calls on them that the rest of lib/io needs.
// Everything here throws std::system_error; the caller knows the file's name and turns it into an Error.
#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include "scriptella/errors.hpp"
#include "value/waiter.hpp"

namespace scriptella {

class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int number) noexcept : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  // `flags` and `mode` are those of open(2). `tryOpen` leaves `errno` and gives an empty descriptor for a failure.
  static Descriptor open(const std::string& path, int flags, mode_t mode = 0);
  static Descriptor tryOpen(const std::string& path, int flags, mode_t mode = 0) noexcept;
  static Descriptor duplicate(int number);
  // A file without a name, in the folder for temporary files, that only its owner can read.
  static Descriptor temporary();

  explicit operator bool() const noexcept { return number_ >= 0; }
  [[nodiscard]] int get() const noexcept { return number_; }
  // A path that opens the same file.
  [[nodiscard]] std::string selfPath() const { return "/proc/self/fd/" + std::to_string(number_); }
  [[nodiscard]] struct stat status() const;
  [[nodiscard]] std::uint64_t size() const { return static_cast<std::uint64_t>(status().st_size); }

  // For a regular file. Reading gives 0 at the end.
  std::size_t readAt(char* into, std::size_t most, std::uint64_t offset) const;
  void writeAll(std::string_view bytes) const;

  // Whether poll(2) finds `events`, or a hang-up, within that time.
  [[nodiscard]] bool isReady(short events, int millis) const;
  void await(short events, Waiter& waiter) const;

 private:
  int number_ = -1;
};

[[noreturn]] void throwErrno();

// `result`, unless it tells of a failed system call.
template <typename Result>
Result checked(Result result) {
  if (result < 0) throwErrno();
  return result;
}

// `cannot read LABEL: CAUSE`, of type java.io.IOException.
Error readError(const std::string& label, const std::string& cause);
// The same for writing, and fatal.
Error writeError(const std::string& label, const std::string& cause);

// For work that is short, or on a thread that nobody watches.
class Unwatched final : public Waiter {
 public:
  void checkpoint() override {}
};

}  // namespace scriptella
