// Sixteen bytes at a time, in the vector instructions that every x86-64 and 64-bit Arm processor has.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace scriptella {

using Lanes = unsigned char __attribute__((vector_size(16)));
// The result of comparing Lanes: each byte is 0 or -1.
using LaneFlags = decltype(Lanes{} == 0);

constexpr std::size_t kLanes = sizeof(Lanes);

inline Lanes loadLanes(const char* at) noexcept {
  Lanes lanes;
  std::memcpy(&lanes, at, sizeof lanes);
  return lanes;
}

// Bit i is set if lane i is.
inline std::uint32_t maskOf(LaneFlags flags) noexcept {
#ifdef __SSE2__
  return static_cast<std::uint32_t>(_mm_movemask_epi8(std::bit_cast<__m128i>(flags)));
#else
  // Each lane keeps a bit of its own, and a multiplication sums the eight lanes of a word in its top byte.
  constexpr Lanes kBits{1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
  constexpr std::uint64_t kSum = 0x0101010101010101;
  const auto words = std::bit_cast<std::array<std::uint64_t, 2> >(std::bit_cast<Lanes>(flags) & kBits);
  return static_cast<std::uint32_t>((words[0] * kSum) >> 56 | (words[1] * kSum) >> 56 << 8);
#endif
}

// Of a mask that is not 0.
inline std::size_t firstLane(std::uint64_t mask) noexcept { return static_cast<unsigned>(__builtin_ctzll(mask)); }

}  // namespace scriptella
