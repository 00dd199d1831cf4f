#include "job/secrets.hpp"

#include <algorithm>

#include "value/ascii.hpp"

namespace scriptella {
namespace {

constexpr std::string_view kMask = "***";
// A shorter password is hidden only where it stands as a word, or few messages could be read.
constexpr std::size_t kShortestHiddenAnywhere = 5;

bool isWordCharAt(const std::string& text, std::size_t at) {
  return at < text.size() && (isLetter(text[at]) || isDigit(text[at]));
}

}  // namespace

bool namesPassword(std::string_view name) {
  return endsWithIgnoringCase(name, "password") || equalsIgnoringCase(name, "pwd");
}

void Secrets::learn(const ConnectionConfig& config) {
  add(config.password);
  for (const auto& [name, value] : config.properties) {
    if (namesPassword(name)) add(value);
  }
  learnUrl(config.url);
}

void Secrets::learnUrl(std::string_view url) {
  const auto addEncoded = [&](std::string_view password) {
    add(password);
    add(percentDecoded(password));
  };
  // People leave an `@` or `/` of a password unescaped, so each `@` may be the one that ends it.
  const std::size_t authority = url.find("://");
  const std::size_t colon = authority == std::string_view::npos ? authority : url.find(':', authority + 3);
  for (std::size_t at = url.find('@', colon); at != std::string_view::npos; at = url.find('@', at + 1)) {
    addEncoded(url.substr(colon + 1, at - colon - 1));
  }
  for (std::size_t equals = url.find('='); equals != std::string_view::npos; equals = url.find('=', equals + 1)) {
    const std::size_t start = url.find_last_of("?&; ", equals) + 1;
    if (!namesPassword(url.substr(start, equals - start))) continue;
    const std::string_view rest = url.substr(equals + 1);
    addEncoded(rest.substr(0, rest.find('&')));
    addEncoded(rest.substr(0, rest.find_first_of("&; ")));
  }
}

void Secrets::add(std::string_view password) {
  password = trimmed(password);
  if (password.empty() || std::ranges::find(passwords_, password) != passwords_.end()) return;
  const auto shorter =
      std::ranges::find_if(passwords_, [&](const auto& known) { return known.size() < password.size(); });
  passwords_.emplace(shorter, password);
}

std::string Secrets::hide(std::string text) const {
  for (const std::string& password : passwords_) {
    for (std::size_t at = text.find(password); at != std::string::npos; at = text.find(password, at + 1)) {
      const bool inWord = isWordCharAt(text, at - 1) || isWordCharAt(text, at + password.size());
      if (inWord && password.size() < kShortestHiddenAnywhere) continue;
      text.replace(at, password.size(), kMask);
      at += kMask.size() - 1;
    }
  }
  return text;
}

void Secrets::hideIn(Diagnostic& diagnostic) const {
  diagnostic.message = hide(std::move(diagnostic.message));
  diagnostic.statement = hide(std::move(diagnostic.statement));
}

}  // namespace scriptella
