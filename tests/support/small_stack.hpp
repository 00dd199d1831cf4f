// The stack of a thread in a host that was not built for us. Tag a test that uses it `[stack]`: a sanitizer's frames
// are several times as large, so those builds leave it out.
#pragma once

#include <pthread.h>

#include "support/catch.hpp"

namespace scriptella::testing {

template <typename Work>
void onSmallStack(Work work) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, std::size_t{512} << 10);
  pthread_t thread{};
  const auto call = [](void* data) -> void* { return (*static_cast<Work*>(data))(), nullptr; };
  REQUIRE(pthread_create(&thread, &attributes, call, &work) == 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
}

}  // namespace scriptella::testing
