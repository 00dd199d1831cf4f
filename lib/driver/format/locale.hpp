// The locales that formats know. None of them comes from the environment.
#pragma once

#include <string_view>

namespace scriptella {

struct Locale {
  // `language` or `language_COUNTRY`; English for empty text. Throws an Error that names an unknown one.
  static const Locale& named(std::string_view name);

  [[nodiscard]] bool hasEnglishNames() const noexcept { return name.starts_with("en"); }
  [[nodiscard]] bool hasDateStyles() const noexcept { return name == "en" || name == "en_US"; }
  // The length of the group mark that `text` starts with, or 0. Marks that look alike are taken alike.
  [[nodiscard]] std::size_t groupMarkLength(std::string_view text) const noexcept;

  std::string_view name;
  char decimalMark;
  std::string_view groupMark;
};

}  // namespace scriptella
