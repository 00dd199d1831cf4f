#include "drivers/postgresql/url.hpp"

#include <libpq-fe.h>

#include <algorithm>
#include <memory>
#include <new>
#include <vector>

#include "value/ascii.hpp"

namespace scriptella::postgresql {
namespace {

using Options = std::vector<std::pair<std::string, std::string>>;
using ParsedOptions = std::unique_ptr<PQconninfoOption, decltype(&PQconninfoFree)>;

constexpr auto npos = std::string_view::npos;

[[noreturn]] void throwMalformed() {
  throw Error(
      "the PostgreSQL URL is malformed: write postgresql://USER:PASSWORD@HOST:PORT/DATABASE or "
      "jdbc:postgresql://HOST:PORT/DATABASE, with special characters percent-encoded");
}

std::string_view afterScheme(std::string_view url) {
  for (const std::string_view scheme : {"jdbc:postgresql:", "postgresql:", "postgres:"}) {
    if (startsWithIgnoringCase(url, scheme)) return url.substr(scheme.size());
  }
  if (!url.empty()) throwMalformed();
  return url;
}

// Like libpq, it takes a `?` before the `@` for part of the password, unless an option plainly starts there.
std::size_t queryStart(std::string_view rest) {
  const std::size_t first = rest.find('?');
  if (!rest.starts_with("//")) return first;
  const std::size_t loginEnd = rest.find_first_of("@/", 2);
  if (loginEnd == npos || rest[loginEnd] != '@' || first > loginEnd) return first;
  const bool inPassword = rest.find(':') < first && rest.find('/', loginEnd) != npos;
  return inPassword ? rest.find('?', loginEnd) : first;
}

void addQuery(Options& options, std::string_view query) {
  while (!query.empty()) {
    const std::string_view pair = query.substr(0, query.find('&'));
    query.remove_prefix(std::min(pair.size() + 1, query.size()));
    const std::size_t equals = pair.find('=');
    options.emplace_back(percentDecoded(pair.substr(0, equals)),
                         equals == npos ? "" : percentDecoded(pair.substr(equals + 1)));
  }
}

// `//USER:PASSWORD@HOST:PORT/DATABASE` with any part left out, or just `DATABASE`.
void addAddress(Options& options, std::string_view address) {
  if (!address.starts_with("//")) {
    if (address.starts_with('/')) address.remove_prefix(1);
    if (!address.empty()) options.emplace_back("dbname", percentDecoded(address));
    return;
  }
  // A password with a bare `@` or `/` in it would pass for a host or database, which messages quote.
  const std::size_t at = address.find('@');
  if (at != npos && address.find('@', at + 1) < address.find('/', 2)) throwMalformed();
  const ParsedOptions parsed(PQconninfoParse(("postgresql:" + std::string(address)).c_str(), nullptr), PQconninfoFree);
  if (!parsed) throwMalformed();
  for (const PQconninfoOption* option = parsed.get(); option->keyword != nullptr; ++option) {
    if (option->val == nullptr) continue;
    const bool isPort = std::string_view(option->keyword) == "port";
    if (isPort && std::string_view(option->val).find_first_not_of("0123456789,") != npos) throwMalformed();
    options.emplace_back(option->keyword, option->val);
  }
}

// In falling order of precedence.
Options optionsOf(const ConnectionConfig& config) {
  const std::string_view rest = afterScheme(trimmed(config.url));
  const std::size_t query = queryStart(rest);
  Options options;
  if (query != npos) addQuery(options, rest.substr(query + 1));
  addAddress(options, rest.substr(0, query));
  if (!config.user.empty()) options.emplace_back("user", config.user);
  if (!config.password.empty()) options.emplace_back("password", config.password);
  for (const auto& [name, value] : config.properties) {
    options.emplace_back(name, name.ends_with("password") ? std::string_view(value) : trimmed(value));
  }
  return options;
}

std::string_view keywordOf(std::string_view name) {
  if (name == "ApplicationName") return "application_name";
  if (name == "connectTimeout") return "connect_timeout";
  return name;
}

bool isKnown(const PQconninfoOption* known, std::string_view keyword) {
  while (known->keyword != nullptr && known->keyword != keyword) ++known;
  return known->keyword != nullptr;
}

}  // namespace

Target targetOf(const ConnectionConfig& config) {
  const ParsedOptions known(PQconninfoParse("", nullptr), PQconninfoFree);
  if (!known) throw std::bad_alloc();
  Target target;
  std::optional<bool> wantsSsl;
  for (const auto& [name, value] : optionsOf(config)) {
    const std::string_view keyword = keywordOf(name);
    if (name == "currentSchema" && !target.searchPath) {
      target.searchPath = value;
    } else if (name == "ssl" && !wantsSsl) {
      wantsSsl = value.empty() ? true : parseFlag(value);
      if (!wantsSsl) throw Error("the option 'ssl' must be true or false");
    } else if (isKnown(known.get(), keyword)) {
      if (keyword == "connect_timeout" && !parseCount(value)) {
        throw Error("the option '" + name + "' must be a whole number of seconds");
      }
      if (value.find('\0') != npos) throw Error("the option '" + name + "' holds U+0000");
      target.keywords.emplace(keyword, value);
    }
  }
  if (wantsSsl.value_or(false)) target.keywords.emplace("sslmode", "verify-full");
  target.keywords.emplace("fallback_application_name", "scriptella");
  target.keywords.insert_or_assign("client_encoding", "UTF8");
  return target;
}

}  // namespace scriptella::postgresql
