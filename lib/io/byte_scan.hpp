// Finding delimiters and line ends in text, sixteen bytes at a time where the processor can.
#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <string_view>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace scriptella {

// The first of those bytes in [at, end), or `end`.
template <typename... Bytes>
inline const char* findAnyOf(const char* at, const char* end, Bytes... bytes) noexcept {
#ifdef __SSE2__
  for (; end - at >= 16; at += 16) {
    const __m128i chunk = _mm_loadu_si128(reinterpret_cast<const __m128i*>(at));
    const auto found = static_cast<unsigned>(_mm_movemask_epi8((_mm_cmpeq_epi8(chunk, _mm_set1_epi8(bytes)) | ...)));
    if (found != 0) return at + std::countr_zero(found);
  }
#endif
  while (at != end && ((*at != bytes) && ...)) ++at;
  return at;
}

constexpr bool isLineBreak(char c) { return c == '\n' || c == '\r'; }

// Given the place of a line break or `end`, where the next line starts. Null if that depends on input after `end`.
inline const char* afterLineBreak(const char* at, const char* end, bool endsInput) noexcept {
  if (at == end) return endsInput ? end : nullptr;
  if (*at == '\n') return at + 1;
  if (at + 1 == end) return endsInput ? end : nullptr;
  return at + (at[1] == '\n' ? 2 : 1);
}

// Removes a line that ends with LF, CRLF, CR or the input, and gives it without its end.
// Nothing if `text` holds no whole line.
inline std::optional<std::string_view> takeLine(std::string_view& text, bool endsInput) noexcept {
  if (text.empty()) return std::nullopt;
  const char* const end = text.data() + text.size();
  const std::string_view line(text.data(), findAnyOf(text.data(), end, '\n', '\r'));
  const char* const next = afterLineBreak(line.data() + line.size(), end, endsInput);
  if (next == nullptr) return std::nullopt;
  text = {next, end};
  return line;
}

// CRLF counts once.
inline std::uint64_t countLineBreaks(std::string_view text) noexcept {
  std::uint64_t breaks = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\r' || (text[i] == '\n' && (i == 0 || text[i - 1] != '\r'))) ++breaks;
  }
  return breaks;
}

}  // namespace scriptella
