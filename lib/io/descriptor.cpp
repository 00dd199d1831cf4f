// File descriptors: opening, reading, writing and waiting.
#include "io/descriptor.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

#include "value/errors.hpp"

namespace scriptella {

Descriptor::~Descriptor() {
  if (number_ >= 0) ::close(number_);
}

Descriptor Descriptor::tryOpen(const std::string& path, int flags, mode_t mode) noexcept {
  return Descriptor(TEMP_FAILURE_RETRY(::open(path.c_str(), flags | O_CLOEXEC | O_NOCTTY, mode)));
}

Descriptor Descriptor::open(const std::string& path, int flags, mode_t mode) {
  Descriptor file = tryOpen(path, flags, mode);
  if (!file) throwErrno();
  return file;
}

Descriptor Descriptor::duplicate(int number) {
  return Descriptor(checked(::fcntl(number, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)));
}

Descriptor Descriptor::temporary() {
  const char* const chosen = std::getenv("TMPDIR");
  const std::string folder = chosen != nullptr && *chosen != '\0' ? chosen : "/tmp";
  if (Descriptor file = tryOpen(folder, O_TMPFILE | O_RDWR, S_IRUSR | S_IWUSR)) return file;
  std::string name = folder + "/scriptella-XXXXXX";
  Descriptor file(checked(::mkostemp(name.data(), O_CLOEXEC)));
  ::unlink(name.c_str());
  return file;
}

struct stat Descriptor::status() const {
  struct stat status {};
  checked(::fstat(number_, &status));
  return status;
}

std::size_t Descriptor::readAt(char* into, std::size_t most, std::uint64_t offset) const {
  return static_cast<std::size_t>(
      checked(TEMP_FAILURE_RETRY(::pread(number_, into, most, static_cast<off_t>(offset)))));
}

void Descriptor::writeAll(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t written = checked(TEMP_FAILURE_RETRY(::write(number_, bytes.data(), bytes.size())));
    bytes.remove_prefix(static_cast<std::size_t>(written));
  }
}

bool Descriptor::isReady(short events, int millis) const {
  pollfd watched{number_, events, 0};
  const int ready = ::poll(&watched, 1, millis);
  if (ready < 0 && errno != EINTR) throwErrno();
  return ready > 0;
}

void Descriptor::await(short events, Waiter& waiter) const {
  while (!isReady(events, kCheckpointMillis)) waiter.checkpoint();
}

void throwErrno() { throw std::system_error(errno, std::generic_category()); }

Error readError(const std::string& label, const std::string& cause) {
  return typedError("cannot read " + label + ": " + cause, {"java.io.IOException"});
}

Error writeError(const std::string& label, const std::string& cause) {
  return typedError("cannot write " + label + ": " + cause, {"java.io.IOException"}).markFatal();
}

}  // namespace scriptella
