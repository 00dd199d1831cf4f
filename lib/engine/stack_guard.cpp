#include "engine/stack_guard.hpp"

#include <pthread.h>

#include "scriptella/errors.hpp"

namespace scriptella {
namespace {

// For whatever runs inside the innermost element: the deepest expression or JSON value, a database's own recursion.
constexpr std::uintptr_t kReserve = std::uintptr_t{256} << 10;

}  // namespace

void StackGuard::measure() {
  if (measured_) throw Error("queries and sub-jobs nest to a depth that the thread's stack cannot hold").markFatal();
  measured_ = true;
  floor_ = 0;
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return;
  void* lowest = nullptr;
  std::size_t size = 0;
  pthread_attr_getstack(&attributes, &lowest, &size);
  pthread_attr_destroy(&attributes);
  // A host may run us on a coroutine's stack, which is not the thread's.
  const auto bottom = reinterpret_cast<std::uintptr_t>(lowest);
  if (reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)) - bottom < size) floor_ = bottom + kReserve;
}

}  // namespace scriptella
