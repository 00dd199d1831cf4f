#include "faults/injector.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdarg>
#include <filesystem>
#include <new>

extern "C" {
void* __libc_malloc(std::size_t);
void* __libc_calloc(std::size_t, std::size_t);
void* __libc_realloc(void*, std::size_t);
void* __libc_memalign(std::size_t, std::size_t);
void __libc_free(void*);
}

namespace scriptella::testing {
namespace {

std::atomic<Fault> armed{Fault::None};
std::atomic<std::int64_t> calls{0}, failingCall{0}, allocations{0}, skippedSeconds{0};
std::atomic<bool> clockJumps{false};

bool strikes(Fault fault, int code) {
  const bool changesFiles = fault == Fault::Write || fault == Fault::Sync || fault == Fault::Rename;
  const bool kills = armed == Fault::Kill && changesFiles;
  if ((armed != fault && !kills) || calls++ != failingCall) return false;
  if (kills) std::raise(SIGKILL);
  errno = code;
  return true;
}

bool strikesFile(Fault fault, int descriptor, int code) {
  struct stat status {};
  return armed != Fault::None && fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) && strikes(fault, code);
}

bool strikesSocket(Fault fault, int descriptor) {
  if (!strikes(fault, ECONNRESET)) return false;
  shutdown(descriptor, SHUT_RDWR);
  errno = ECONNRESET;
  return true;
}

template <typename Result, typename... Arguments>
Result failOrCall(bool fails, const char* name, Arguments... arguments) {
  return fails ? -1 : reinterpret_cast<Result (*)(Arguments...)>(dlsym(RTLD_NEXT, name))(arguments...);
}

void* counted(void* memory) {
  if (memory != nullptr) ++allocations;
  return memory;
}

}  // namespace

void arm(Fault fault, std::int64_t callsToPass) {
  calls = 0;
  failingCall = callsToPass;
  armed = fault;
}

std::int64_t disarm() {
  armed = Fault::None;
  return calls;
}

void reportAtEveryCheckpoint(bool always) { clockJumps = always; }

std::int64_t liveAllocations() { return allocations; }

std::size_t openDescriptors() {
  const std::filesystem::directory_iterator descriptors("/proc/self/fd");
  return static_cast<std::size_t>(std::distance(begin(descriptors), end(descriptors)));
}

// Each has another name here than in the linker, so that it need not match the system's declaration word for word.
#define STAND_IN(Result, name, parameters)         \
  Result standIn_##name parameters __asm__(#name); \
  Result standIn_##name parameters

STAND_IN(ssize_t, write, (int file, const void* bytes, size_t size)) {
  return failOrCall<ssize_t>(strikesFile(Fault::Write, file, ENOSPC), "write", file, bytes, size);
}
STAND_IN(ssize_t, pwrite64, (int file, const void* bytes, size_t size, off_t at)) {
  return failOrCall<ssize_t>(strikesFile(Fault::Write, file, ENOSPC), "pwrite64", file, bytes, size, at);
}
STAND_IN(ssize_t, read, (int file, void* bytes, size_t size)) {
  return failOrCall<ssize_t>(strikesFile(Fault::Read, file, EIO), "read", file, bytes, size);
}
STAND_IN(ssize_t, pread64, (int file, void* bytes, size_t size, off_t at)) {
  return failOrCall<ssize_t>(strikesFile(Fault::Read, file, EIO), "pread64", file, bytes, size, at);
}
STAND_IN(int, fsync, (int file)) { return failOrCall<int>(strikes(Fault::Sync, EIO), "fsync", file); }
STAND_IN(int, fdatasync, (int file)) { return failOrCall<int>(strikes(Fault::Sync, EIO), "fdatasync", file); }
STAND_IN(int, rename, (const char* from, const char* to)) {
  return failOrCall<int>(strikes(Fault::Rename, EIO), "rename", from, to);
}
STAND_IN(int, unlink, (const char* path)) { return failOrCall<int>(strikes(Fault::Rename, EIO), "unlink", path); }
STAND_IN(int, linkat, (int fromFolder, const char* from, int toFolder, const char* to, int flags)) {
  return failOrCall<int>(strikes(Fault::Rename, ENOSPC), "linkat", fromFolder, from, toFolder, to, flags);
}
STAND_IN(int, open64, (const char* path, int flags, ...)) {
  va_list rest;
  va_start(rest, flags);
  const mode_t mode = (flags & O_CREAT) != 0 || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(rest, mode_t) : 0;
  va_end(rest);
  return strikes(Fault::Open, EMFILE) ? -1 : openat(AT_FDCWD, path, flags, mode);
}
STAND_IN(ssize_t, send, (int socket, const void* bytes, size_t size, int flags)) {
  return failOrCall<ssize_t>(strikesSocket(Fault::Send, socket), "send", socket, bytes, size, flags);
}
STAND_IN(ssize_t, sendmsg, (int socket, const msghdr* message, int flags)) {
  return failOrCall<ssize_t>(strikesSocket(Fault::Send, socket), "sendmsg", socket, message, flags);
}
STAND_IN(ssize_t, recv, (int socket, void* bytes, size_t size, int flags)) {
  return failOrCall<ssize_t>(strikesSocket(Fault::Receive, socket), "recv", socket, bytes, size, flags);
}
STAND_IN(int, pthread_create, (void* thread, const void* attributes, void* (*work)(void*), void* data)) {
  return strikes(Fault::Thread, EAGAIN) ? EAGAIN
                                        : failOrCall<int>(false, "pthread_create", thread, attributes, work, data);
}
STAND_IN(int, clock_gettime, (clockid_t clock, timespec* now)) {
  static const auto real = reinterpret_cast<int (*)(clockid_t, timespec*)>(dlsym(RTLD_NEXT, "clock_gettime"));
  const int result = real(clock, now);
  if (clock == CLOCK_MONOTONIC_COARSE) now->tv_sec += clockJumps ? ++skippedSeconds : skippedSeconds.load();
  return result;
}

STAND_IN(void*, malloc, (size_t size)) {
  return strikes(Fault::Allocation, ENOMEM) ? nullptr : counted(__libc_malloc(size));
}
STAND_IN(void*, calloc, (size_t count, size_t size)) {
  return strikes(Fault::Allocation, ENOMEM) ? nullptr : counted(__libc_calloc(count, size));
}
STAND_IN(void*, aligned_alloc, (size_t alignment, size_t size)) {
  return strikes(Fault::Allocation, ENOMEM) ? nullptr : counted(__libc_memalign(alignment, size));
}
STAND_IN(int, posix_memalign, (void** memory, size_t alignment, size_t size)) {
  *memory = standIn_aligned_alloc(alignment, size);
  return *memory != nullptr ? 0 : ENOMEM;
}
STAND_IN(void*, realloc, (void* memory, size_t size)) {
  if (memory == nullptr) return standIn_malloc(size);
  return strikes(Fault::Allocation, ENOMEM) ? nullptr : __libc_realloc(memory, size);
}
STAND_IN(void, free, (void* memory)) {
  if (memory != nullptr) --allocations;
  __libc_free(memory);
}
// The linker's name of `operator new`.
STAND_IN(void*, _Znwm, (size_t size)) {
  void* const memory = strikes(Fault::New, ENOMEM) ? nullptr : standIn_malloc(size);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}

}  // namespace scriptella::testing
