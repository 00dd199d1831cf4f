#include "drivers/json/boundaries.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "value/json/lanes.hpp"

#ifdef __x86_64__
#include <immintrin.h>
#endif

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
  if ((backslashes & (backslashes << 1 | escaped)) == 0) {
    carry = backslashes >> 63;
    return escaped | backslashes << 1;
  }
  for (backslashes &= ~escaped; backslashes != 0;) {
    const std::uint64_t backslash = lowestBit(backslashes);
    escaped |= backslash << 1;
    carry = backslash >> 63;
    backslashes &= ~(backslash | escaped);
  }
  return escaped;
}

#ifdef __x86_64__
// For eight brackets, with a bit set for each that opens: the least depth after any of them.
constexpr auto kLeastDepths = [] {
  std::array<std::int8_t, 256> table{};
  for (unsigned brackets = 0; brackets < table.size(); ++brackets) {
    int depth = 0;
    int least = 1;
    for (unsigned i = 0; i < 8; ++i) least = std::min(least, depth += (brackets >> i & 1) != 0 ? 1 : -1);
    table[brackets] = static_cast<std::int8_t>(least);
  }
  return table;
}();

// A bit for each byte of the chunk that is `wanted` once `ignored` is set in it.
[[gnu::target("avx2")]] std::uint64_t wideBitsOf(const char* chunk, char wanted, char ignored = 0) noexcept {
  using WideLanes = char __attribute__((vector_size(32)));
  std::uint64_t bits = 0;
  for (const std::size_t at : {0U, 32U}) {
    WideLanes bytes;
    std::memcpy(&bytes, chunk + at, sizeof bytes);
    const auto flags = reinterpret_cast<__m256i>((bytes | ignored) == wanted);
    bits |= std::uint64_t{static_cast<std::uint32_t>(_mm256_movemask_epi8(flags))} << at;
  }
  return bits;
}
#endif

}  // namespace

// With the opening quote, and without the closing one. Takes the escaped ones out of `quotes`.
[[gnu::always_inline]] inline std::uint64_t BoundaryScanner::stringBytes(std::uint64_t& quotes,
                                                                         std::uint64_t backslashes,
                                                                         State& state) noexcept {
  quotes &= ~escapedBytes(backslashes, state.escaped);
  const std::uint64_t inString = runningParity(quotes) ^ state.inString;
  state.inString = 0 - (inString >> 63);
  return inString;
}

#ifdef __x86_64__
[[gnu::target("avx2,bmi2,popcnt")]] void BoundaryScanner::skipToLastValue(std::string_view text) noexcept {
  State state = state_;
  State kept = state_;
  std::size_t keptAt = scanned_;
  for (std::size_t at = scanned_; at + kChunk <= text.size(); at += kChunk) {
    const char* const chunk = text.data() + at;
    const State before = state;
    std::uint64_t quotes = wideBitsOf(chunk, '"');
    const std::uint64_t outside = ~stringBytes(quotes, wideBitsOf(chunk, '\\'), state);
    const std::uint64_t openers = wideBitsOf(chunk, '{', 0x20) & outside;
    const std::uint64_t closers = wideBitsOf(chunk, '}', 0x20) & outside;
    // The brackets side by side, and behind them only ones that open.
    std::uint64_t closes = _pext_u64(closers, openers | closers);
    std::int64_t least = state.depth + kLeastDepths[~closes & 0xFF];
    for (std::int64_t depth = state.depth; closes > 0xFF;) {
      depth += 8 - 2 * std::popcount(closes & 0xFF);
      closes >>= 8;
      least = std::min(least, depth + kLeastDepths[~closes & 0xFF]);
    }
    if (least < 0) break;
    state.depth += std::popcount(openers) - std::popcount(closers);
    // Whether a value ends here is too hard to foresee for a branch.
    const std::uint64_t ends = least == 0 ? ~std::uint64_t{0} : 0;
    keptAt ^= (keptAt ^ at) & ends;
    kept.inString ^= (kept.inString ^ before.inString) & ends;
    kept.escaped ^= (kept.escaped ^ before.escaped) & ends;
    kept.depth ^= (kept.depth ^ before.depth) & static_cast<std::int64_t>(ends);
  }
  state_ = kept;
  scanned_ = keptAt;
}
#endif

[[gnu::always_inline]] inline BoundaryScanner::Marks BoundaryScanner::scanChunk(const char* chunk,
                                                                                State& state) noexcept {
  const std::uint64_t backslashes = bitsWhere(chunk, [](Lanes bytes) { return bytes == '\\'; });
  std::uint64_t quotes = bitsWhere(chunk, [](Lanes bytes) { return bytes == '"'; });
  const std::uint64_t inString = stringBytes(quotes, backslashes, state);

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
#ifdef __x86_64__
  if (mostValues >= text.size() && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
    skipToLastValue(text);
#endif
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
