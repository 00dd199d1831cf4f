// ASCII text, whatever the host's locale.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace scriptella {

constexpr bool isDigit(char c) { return c >= '0' && c <= '9'; }
constexpr bool isLetter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
// What the name after `$` or `?` is made of.
constexpr bool isNameChar(char c) { return isLetter(c) || isDigit(c) || c == '_' || c == '.'; }
constexpr char lowerAscii(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + ('a' - 'A')) : c; }

// Without the characters up to U+0020 at either end.
constexpr std::string_view trimmed(std::string_view text) {
  while (!text.empty() && static_cast<unsigned char>(text.front()) <= ' ') text.remove_prefix(1);
  while (!text.empty() && static_cast<unsigned char>(text.back()) <= ' ') text.remove_suffix(1);
  return text;
}

constexpr bool equalsIgnoringCase(std::string_view a, std::string_view b) {
  if (a.size() != b.size()) return false;
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (lowerAscii(a[i]) != lowerAscii(b[i])) return false;
  }
  return true;
}
constexpr bool startsWithIgnoringCase(std::string_view text, std::string_view prefix) {
  return equalsIgnoringCase(text.substr(0, prefix.size()), prefix);
}
constexpr bool endsWithIgnoringCase(std::string_view text, std::string_view suffix) {
  return text.size() >= suffix.size() && equalsIgnoringCase(text.substr(text.size() - suffix.size()), suffix);
}

std::string lowerAscii(std::string_view text);

// A boolean of a job file: `true yes on 1` or `false no off 0`, in any case.
std::optional<bool> parseFlag(std::string_view text);

// Digits, with optional blanks around them, that fit 64 bits.
std::optional<std::uint64_t> parseCount(std::string_view text);

// `%41` as `A`. A `%` without two hex digits stays.
std::string percentDecoded(std::string_view text);

// "; did you mean 'x'?" for the nearest of `known`, or nothing if none is near.
std::string didYouMean(std::string_view word, std::span<const std::string_view> known);

}  // namespace scriptella
