// Takes database URLs apart.
#include "commands/copy/database_url.hpp"

#include "io/path.hpp"
#include "job/secrets.hpp"
#include "value/ascii.hpp"

namespace scriptella::copy {
namespace {

constexpr std::size_t kNone = std::string_view::npos;

// The `@` that ends the credentials in what follows `//`. People leave `@`, `/` and `?` in a password unescaped.
std::size_t endOfCredentials(std::string_view rest) {
  const std::string_view authority = rest.substr(0, rest.find_first_of("/?"));
  if (const std::size_t at = authority.rfind('@'); at != kNone) return at;
  const std::size_t colon = authority.rfind(':');
  const bool isHost = colon == kNone || authority.ends_with(']') || parseCount(authority.substr(colon + 1));
  return isHost ? kNone : rest.rfind('@');
}

void takeUserAndPassword(Credentials& credentials) {
  std::string& url = credentials.url;
  if (url.find("://") == kNone) return;
  const std::size_t start = url.find("://") + 3;
  const std::string_view rest = std::string_view(url).substr(start);
  const std::size_t at = endOfCredentials(rest);
  const std::size_t colon = rest.find(':');
  if (at == kNone || colon > at) return;
  credentials.user = percentDecoded(rest.substr(0, colon));
  credentials.passwords["password"] = percentDecoded(rest.substr(colon + 1, at - colon - 1));
  url.erase(start, at + 1);
}

void takePasswordOptions(Credentials& credentials) {
  const std::string url = credentials.url;
  std::size_t start = url.find('?');
  credentials.url = url.substr(0, start);
  for (char lead = '?'; start != kNone;) {
    const std::size_t end = url.find('&', start + 1);
    const std::string option = url.substr(start + 1, end - start - 1);
    const std::size_t equals = option.find('=');
    if (const std::string name = percentDecoded(option.substr(0, equals)); equals != kNone && namesPassword(name)) {
      credentials.passwords[name] = percentDecoded(option.substr(equals + 1));
    } else {
      credentials.url += std::exchange(lead, '&') + option;
    }
    start = end;
  }
}

}  // namespace

Credentials takeCredentials(std::string_view url) {
  Credentials credentials{std::string(url)};
  takeUserAndPassword(credentials);
  takePasswordOptions(credentials);
  return credentials;
}

std::string mongodbDatabaseIn(std::string_view url) {
  url = url.substr(0, url.find('?'));
  const std::size_t slash = url.find('/', url.find("://") + 3);
  return slash == kNone || slash + 1 == url.size() ? "admin" : percentDecoded(url.substr(slash + 1));
}

std::string sqlitePathIn(std::string_view location, const std::string& folder) {
  const std::string_view name = location.substr(0, location.find('?'));
  if (name.empty() || name.ends_with(":memory:") || location.find("mode=memory") != kNone) return {};
  return name.starts_with("file:") ? resolveFileUrl(name, folder) : joinPath(folder, name);
}

std::string sqliteUrlOf(const std::string& path) {
  if (path.find('?') == kNone) return "sqlite:" + path;
  std::string url = "jdbc:sqlite:file:";
  for (const char c : path) url += c == '?' ? "%3F" : c == '#' ? "%23" : c == '%' ? "%25" : std::string(1, c);
  return url;
}

}  // namespace scriptella::copy
