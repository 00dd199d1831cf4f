// Up to eight digits of padded text at a time, in a machine word and without a branch.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "value/json/lanes.hpp"

namespace scriptella {

constexpr std::uint64_t kEachByte = 0x0101010101010101;

// Eight bytes, with each digit as its value.
inline std::uint64_t digitsAt(const char* at) noexcept {
  std::uint64_t word = 0;
  std::memcpy(&word, at, sizeof word);
  return word ^ '0' * kEachByte;
}

// How many of them are digits before the first that is not; 7 if all are.
inline std::size_t leadingDigits(std::uint64_t digits) noexcept {
  const std::uint64_t others = (digits | (digits + 0x76 * kEachByte)) & 0x80 * kEachByte;
  return firstLane(others | std::uint64_t{1} << 63) / 8;
}

// The number that the first `count` spell, from 1 to 8.
inline std::uint64_t numberOfDigits(std::uint64_t digits, std::size_t count) noexcept {
  digits <<= 64 - 8 * count;
  const std::uint64_t pairs = (digits * 10 + (digits >> 8)) & 0x00FF00FF00FF00FF;
  const std::uint64_t quads = (pairs * 100 + (pairs >> 16)) & 0x0000FFFF0000FFFF;
  return (quads * 10000 + (quads >> 32)) & 0xFFFFFFFF;
}

}  // namespace scriptella
