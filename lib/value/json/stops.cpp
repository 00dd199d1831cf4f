#include "value/json/stops.hpp"

#include <bit>

#include "value/json/tokens.hpp"

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace scriptella {
namespace {

static_assert(std::endian::native == std::endian::little, "the marks are read as words that start at any byte");

constexpr std::size_t kBytesPerWord = 64;

void markPortably(const char* text, std::size_t words, std::uint64_t* bits) noexcept {
  for (std::size_t word = 0; word < words; ++word, text += kBytesPerWord) {
    const auto part = [&](std::size_t at) { return std::uint64_t{maskOf(needsEscape(loadLanes(text + at)))} << at; };
    bits[word] = part(0) | part(kLanes) | part(2 * kLanes) | part(3 * kLanes);
  }
}

#ifdef __x86_64__
[[gnu::target("avx2")]] std::uint64_t stopsIn32Bytes(const char* at) noexcept {
  using WideLanes = unsigned char __attribute__((vector_size(32)));
  WideLanes bytes;
  std::memcpy(&bytes, at, sizeof bytes);
  const auto flags = ((bytes ^ 2) <= 0x20) | (bytes == '\\');
  return static_cast<std::uint32_t>(_mm256_movemask_epi8(reinterpret_cast<__m256i>(flags)));
}

[[gnu::target("avx2")]] void markWithAvx2(const char* text, std::size_t words, std::uint64_t* bits) noexcept {
  for (std::size_t word = 0; word < words; ++word, text += kBytesPerWord) {
    bits[word] = stopsIn32Bytes(text) | stopsIn32Bytes(text + 32) << 32;
  }
}
#endif

}  // namespace

void StringStops::mark(std::string_view text, Arena& arena) {
  static_assert(kJsonPadding >= kBytesPerWord);
  if (text.empty()) return;
  const std::size_t words = text.size() / kBytesPerWord + 1;
  auto* const bits = arena.allocate<std::uint64_t>(words + 1);
  bits[words] = 0;
  text_ = text.data();
  bits_ = reinterpret_cast<const unsigned char*>(bits);
#ifdef __x86_64__
  // Short texts take the portable way, which keeps that in use, and so tested, on every processor.
  constexpr std::size_t kFewWords = 8;
  if (words > kFewWords && __builtin_cpu_supports("avx2")) return markWithAvx2(text_, words, bits);
#endif
  markPortably(text_, words, bits);
}

}  // namespace scriptella
