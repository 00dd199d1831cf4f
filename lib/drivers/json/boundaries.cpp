#include "drivers/json/boundaries.hpp"

#include <bit>
#include <utility>

#include "value/json/lanes.hpp"

namespace scriptella {
namespace {

constexpr std::size_t kChunk = 64;

// A bit for each byte of the chunk that `matches`.
template <typename Matches>
[[gnu::always_inline]] inline std::uint64_t bitsWhere(const char* chunk, Matches matches) noexcept {
  const auto part = [&](std::size_t at) { return std::uint64_t{maskOf(matches(loadLanes(chunk + at)))} << at; };
  return part(0) | part(kLanes) | part(2 * kLanes) | part(3 * kLanes);
}

std::uint64_t lowestBit(std::uint64_t bits) noexcept { return bits & (~bits + 1); }

// Each bit becomes the parity of the bits up to it.
std::uint64_t runningParity(std::uint64_t bits) noexcept {
  bits ^= bits << 1;
  bits ^= bits << 2;
  bits ^= bits << 4;
  bits ^= bits << 8;
  bits ^= bits << 16;
  return bits ^ bits << 32;
}

// The bytes that a backslash escapes. `carry` links the chunks.
std::uint64_t escapedBytes(std::uint64_t backslashes, std::uint64_t& carry) noexcept {
  std::uint64_t escaped = std::exchange(carry, 0);
  for (backslashes &= ~escaped; backslashes != 0;) {
    const std::uint64_t backslash = lowestBit(backslashes);
    escaped |= backslash << 1;
    carry = backslash >> 63;
    backslashes &= ~(backslash | escaped);
  }
  return escaped;
}

}  // namespace

[[gnu::always_inline]] inline BoundaryScanner::Marks BoundaryScanner::scanChunk(const char* chunk,
                                                                                State& state) noexcept {
  const std::uint64_t backslashes = bitsWhere(chunk, [](Lanes bytes) { return bytes == '\\'; });
  const std::uint64_t quotes =
      bitsWhere(chunk, [](Lanes bytes) { return bytes == '"'; }) & ~escapedBytes(backslashes, state.escaped);
  // With the opening quote, and without the closing one.
  const std::uint64_t inString = runningParity(quotes) ^ state.inString;
  state.inString = 0 - (inString >> 63);

  // Square brackets differ from braces in one bit.
  const std::uint64_t openers = bitsWhere(chunk, [](Lanes bytes) { return (bytes | 0x20) == '{'; });
  const std::uint64_t closers = bitsWhere(chunk, [](Lanes bytes) { return (bytes | 0x20) == '}'; });
  std::uint64_t between = state.depth == 0 ? ~std::uint64_t{0} : 0;
  std::uint64_t arrayEnd = 0;
  for (std::uint64_t brackets = (openers | closers) & ~inString; brackets != 0; brackets &= brackets - 1) {
    const std::uint64_t bracket = lowestBit(brackets);
    state.depth += (openers & bracket) != 0 ? 1 : -1;
    if (state.depth < 0) {
      arrayEnd = bracket;
      between &= bracket | (bracket - 1);
      break;
    }
    between = (between & (bracket - 1)) | (state.depth == 0 ? ~(bracket - 1) : 0);
  }
  if (between == 0) return {0, 0};
  const std::uint64_t separators = bitsWhere(chunk, [](Lanes bytes) { return (bytes == ',') | (bytes <= ' '); });
  return {(separators | closers | quotes) & between & ~inString, arrayEnd};
}

BoundaryScanner::Cut BoundaryScanner::scan(std::string_view text, std::size_t mostValues) noexcept {
  Cut cut;
  State state = state_;
  std::size_t at = scanned_;
  for (; at < text.size() && !cut.endsArray && mostValues > 0; at += kChunk) {
    const bool isWhole = text.size() - at >= kChunk;
    const State before = state;
    Marks marks = scanChunk(text.data() + at, state);
    if (!isWhole) marks.cuts &= (std::uint64_t{1} << (text.size() - at)) - 1;
    // Each value is followed by one run of cuts.
    for (std::uint64_t runs = marks.cuts & ~(marks.cuts << 1 | (at == 0 ? 1 : 0)); runs != 0; runs &= runs - 1) {
      if (--mostValues > 0) continue;
      marks.cuts &= runs ^ (runs - 1);
      break;
    }
    if (marks.cuts != 0) cut = {at + std::bit_width(marks.cuts), (marks.cuts & marks.arrayEnd) != 0};
    if (!isWhole) {
      state = before;
      break;
    }
  }
  state_ = cut.size == 0 ? state : State();
  scanned_ = cut.size == 0 ? at : 0;
  return cut;
}

}  // namespace scriptella
