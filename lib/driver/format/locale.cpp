#include "driver/format/locale.hpp"

#include <array>

#include "value/ascii.hpp"
#include "value/errors.hpp"

namespace scriptella {
namespace {

constexpr std::string_view kNoBreakSpace = "\u00A0";
constexpr std::string_view kNarrowSpace = "\u202F";
constexpr std::string_view kApostrophe = "\u2019";

constexpr auto kLocales = std::to_array<Locale>({
    {"en", '.', ","},
    {"en_US", '.', ","},
    {"en_GB", '.', ","},
    {"en_CA", '.', ","},
    {"en_AU", '.', ","},
    {"ja", '.', ","},
    {"ja_JP", '.', ","},
    {"zh", '.', ","},
    {"zh_CN", '.', ","},
    {"de", ',', "."},
    {"de_DE", ',', "."},
    {"es", ',', "."},
    {"es_ES", ',', "."},
    {"it", ',', "."},
    {"it_IT", ',', "."},
    {"nl", ',', "."},
    {"nl_NL", ',', "."},
    {"pt", ',', "."},
    {"pt_BR", ',', "."},
    {"fr", ',', kNarrowSpace},
    {"fr_FR", ',', kNarrowSpace},
    {"ru", ',', kNoBreakSpace},
    {"ru_RU", ',', kNoBreakSpace},
    {"pl", ',', kNoBreakSpace},
    {"pl_PL", ',', kNoBreakSpace},
    {"cs", ',', kNoBreakSpace},
    {"cs_CZ", ',', kNoBreakSpace},
    {"pt_PT", ',', kNoBreakSpace},
    {"de_AT", ',', kNoBreakSpace},
    {"de_CH", '.', kApostrophe},
});

}  // namespace

const Locale& Locale::named(std::string_view name) {
  name = trimmed(name);
  if (name.empty()) return kLocales.front();
  for (const Locale& locale : kLocales) {
    if (equalsIgnoringCase(locale.name, name)) return locale;
  }
  std::string known;
  for (const Locale& locale : kLocales) known.append(known.empty() ? "" : ", ").append(locale.name);
  throw Error("the locale " + inQuotes(name) + " is not supported; use one of " + known);
}

std::size_t Locale::groupMarkLength(std::string_view text) const noexcept {
  if (text.starts_with(groupMark)) return groupMark.size();
  if (groupMark == kApostrophe) return text.starts_with('\'') ? 1 : 0;
  if (groupMark != kNoBreakSpace && groupMark != kNarrowSpace) return 0;
  for (const std::string_view space : {std::string_view(" "), kNoBreakSpace, kNarrowSpace}) {
    if (text.starts_with(space)) return space.size();
  }
  return 0;
}

}  // namespace scriptella
