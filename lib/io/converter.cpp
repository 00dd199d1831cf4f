// The calls to iconv.
#include "io/converter.hpp"

#include <cerrno>
#include <cstdint>

#include "io/descriptor.hpp"

namespace scriptella {
namespace {

constexpr std::size_t kMostGrowth = 4;
constexpr std::size_t kStateBytes = 16;

}  // namespace

Converter::Converter(const char* to, const char* from) {
  iconv_t handle = ::iconv_open(to, from);
  checked(reinterpret_cast<std::intptr_t>(handle) == -1 ? -1 : 0);
  handle_.reset(handle);
}

bool Converter::knows(const std::string& encoding) {
  try {
    toUtf8(encoding);
    return true;
  } catch (const std::system_error&) {
    return false;
  }
}

Converter::Stop Converter::convert(std::string_view& in, Buffer& out) {
  while (!in.empty()) {
    char* from = const_cast<char*>(in.data());
    std::size_t left = in.size();
    std::size_t room = left * kMostGrowth + kStateBytes;
    char* to = out.room(room);
    const bool stopped = ::iconv(handle_.get(), &from, &left, &to, &room) == static_cast<std::size_t>(-1);
    out.extendTo(to);
    in = {from, left};
    if (stopped && errno != E2BIG) return errno == EINVAL ? Stop::CutCharacter : Stop::InvalidCharacter;
  }
  return Stop::End;
}

void Converter::finish(Buffer& out) {
  std::size_t room = kStateBytes;
  char* to = out.room(room);
  ::iconv(handle_.get(), nullptr, nullptr, &to, &room);
  out.extendTo(to);
}

}  // namespace scriptella
