#include "drivers/mongodb/address.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <vector>

#include "driver/run_context.hpp"
#include "value/ascii.hpp"
#include "value/errors.hpp"

namespace scriptella::mongodb {
namespace {

// A name and its percent-encoded value.
using Options = std::vector<std::pair<std::string, std::string>>;

constexpr std::array<std::string_view, 7> kOwnProperties{"batch_size", "decimals", "readonly",   "close.after.use",
                                                         "user",       "password", "partitioned"};
// Those that mongo-c-driver knows but does not list by type.
constexpr std::array<std::string_view, 9> kUntypedOptions{
    MONGOC_URI_AUTHMECHANISM,  MONGOC_URI_AUTHMECHANISMPROPERTIES, MONGOC_URI_AUTHSOURCE,
    MONGOC_URI_COMPRESSORS,    MONGOC_URI_GSSAPISERVICENAME,       MONGOC_URI_READCONCERNLEVEL,
    MONGOC_URI_READPREFERENCE, MONGOC_URI_READPREFERENCETAGS,      MONGOC_URI_W};

// `w` may also be a name.
bool takesNumber(const std::string& name) {
  return !equalsIgnoringCase(name, MONGOC_URI_W) &&
         (mongoc_uri_option_is_int32(name.c_str()) || mongoc_uri_option_is_int64(name.c_str()));
}

bool isKnownOption(const std::string& name) {
  const char* const key = name.c_str();
  return mongoc_uri_option_is_int32(key) || mongoc_uri_option_is_int64(key) || mongoc_uri_option_is_bool(key) ||
         mongoc_uri_option_is_utf8(key) || std::ranges::count(kUntypedOptions, lowerAscii(name)) != 0;
}

std::string percentEncoded(std::string_view text) {
  std::string encoded;
  for (const char c : text) {
    if (isNameChar(c) || c == '-') {
      encoded += c;
    } else {
      const auto byte = static_cast<unsigned char>(c);
      encoded += {'%', "0123456789ABCDEF"[byte / 16], "0123456789ABCDEF"[byte % 16]};
    }
  }
  return encoded;
}

[[noreturn]] void failOnUrl(const std::string& cause) { throw Error("the MongoDB URL is malformed: " + cause); }

// A password with a bare `/` or `?` spills into the later parts, which then must not be quoted or contacted.
[[noreturn]] void failOnCredentials() { failOnUrl("percent-encode any of : / ? # @ % in its user name and password"); }

// Removes and returns what comes before the first of `ends`.
std::string_view takeUntil(std::string_view& text, std::string_view ends) {
  const std::string_view part = text.substr(0, text.find_first_of(ends));
  text.remove_prefix(part.size());
  return part;
}

void setOption(Options& options, std::string_view name, std::string value) {
  if (!equalsIgnoringCase(name, MONGOC_URI_READPREFERENCETAGS)) {
    std::erase_if(options, [&](const auto& option) { return equalsIgnoringCase(option.first, name); });
  }
  options.emplace_back(name, std::move(value));
}

// `query` is empty or starts with its `?`.
Options optionsOf(std::string_view query, const ConnectionConfig& config) {
  Options options;
  while (!query.empty()) {
    query.remove_prefix(1);
    std::string_view option = takeUntil(query, "&");
    if (option.empty()) continue;
    const bool mayEndPassword = option.find('@') != std::string_view::npos;
    const std::string name(takeUntil(option, "="));
    if (mayEndPassword && !isKnownOption(name)) failOnCredentials();
    if (option.empty()) failOnUrl("each of its options must be name=value");
    setOption(options, name, std::string(option.substr(1)));
  }
  for (const auto& [name, value] : config.properties) {
    if (std::ranges::count(kOwnProperties, name) == 0) setOption(options, name, percentEncoded(trimmed(value)));
  }
  return options;
}

// mongo-c-driver would print its own warning about an unknown option or a malformed number, so it never sees one.
std::string queryOf(const Options& options, RunContext& run) {
  std::string query;
  for (const auto& [name, value] : options) {
    if (!isKnownOption(name)) {
      run.warn("the MongoDB option " + inQuotes(name) + " is not known and is ignored" +
               didYouMean(name, kOwnProperties));
    } else if (equalsIgnoringCase(name, MONGOC_URI_W) && (value == "0" || value == "-1")) {
      run.warn("the MongoDB option w=" + value + " is ignored: unacknowledged writes could fail unnoticed");
    } else if (takesNumber(name) && value != "-1" && !parseCount(value)) {
      failOnUrl("its option " + inQuotes(name) + " must be a whole number");
    } else {
      query.append(query.empty() ? "?" : "&").append(name).append("=").append(value);
    }
  }
  return query;
}

std::string credentialsOf(const ConnectionConfig& config) {
  const std::string user = config.user.empty() ? config.text("user") : config.user;
  const std::string password = config.password.empty() ? config.text("password") : config.password;
  if (user.empty()) return {};
  return percentEncoded(user) + (password.empty() ? "" : ":" + percentEncoded(password)) + "@";
}

// mongo-c-driver would print these faults itself. They are not quoted, as a password without its `@` looks like a port.
void checkHosts(std::string_view hosts) {
  do {
    if (hosts.starts_with(',')) hosts.remove_prefix(1);
    std::string_view host = takeUntil(hosts, ",");
    if (takeUntil(host, host.starts_with('[') ? "]" : ":").empty()) failOnUrl("a host's name is missing");
    if (host.starts_with(']')) host.remove_prefix(1);
    if (host.empty()) continue;
    const std::uint64_t port = parseCount(host.substr(1)).value_or(0);
    if (port == 0 || port > 65535) failOnUrl("a port must be a number from 1 to 65535");
  } while (!hosts.empty());
}

std::string connectionStringOf(const ConnectionConfig& config) {
  std::string_view rest = trimmed(config.url);
  const std::string scheme = lowerAscii(takeUntil(rest, ":"));
  if ((scheme != "mongodb" && scheme != "mongodb+srv") || !rest.starts_with("://")) {
    failOnUrl("it must start with mongodb:// or mongodb+srv://");
  }
  rest.remove_prefix(3);
  const std::string authority(takeUntil(rest, "/?"));
  const std::string path(takeUntil(rest, "?"));
  const auto signs = std::ranges::count(authority, '@');
  if (signs > 1 || path.find('@') != std::string::npos) failOnCredentials();
  const std::size_t hostsAt = authority.find('@') + 1;
  // The library's own message would quote the password.
  if (std::ranges::count(authority.substr(0, hostsAt), ':') > 1) failOnCredentials();
  const Options options = optionsOf(rest, config);
  checkHosts(std::string_view(authority).substr(hostsAt));
  return scheme + "://" + (signs == 0 ? credentialsOf(config) : "") + authority + (path.empty() ? "/" : path) +
         queryOf(options, *config.run);
}

void setDefaults(mongoc_uri_t* uri, const ConnectionConfig& config) {
  if (mongoc_uri_get_username(uri) != nullptr && mongoc_uri_get_password(uri) == nullptr && !config.password.empty()) {
    mongoc_uri_set_password(uri, config.password.c_str());
  }
  // The library would give up on an index build or a pipeline after five minutes. Server::await watches instead.
  if (!mongoc_uri_has_option(uri, MONGOC_URI_SOCKETTIMEOUTMS)) {
    mongoc_uri_set_option_as_int32(uri, MONGOC_URI_SOCKETTIMEOUTMS, std::numeric_limits<std::int32_t>::max());
  }
  // A retry is of use only if it waits for the election of a new primary.
  const bool elects = mongoc_uri_get_replica_set(uri) != nullptr || mongoc_uri_get_srv_hostname(uri) != nullptr;
  if (elects && !mongoc_uri_has_option(uri, MONGOC_URI_SERVERSELECTIONTRYONCE)) {
    mongoc_uri_set_option_as_bool(uri, MONGOC_URI_SERVERSELECTIONTRYONCE, false);
  }
}

std::string hostsOf(const mongoc_uri_t* uri) {
  if (const char* const service = mongoc_uri_get_srv_hostname(uri)) return service;
  std::string hosts;
  for (const mongoc_host_list_t* host = mongoc_uri_get_hosts(uri); host != nullptr; host = host->next) {
    hosts.append(hosts.empty() ? "" : ", ").append(host->host_and_port);
  }
  return hosts;
}

}  // namespace

Address addressOf(const ConnectionConfig& config) {
  bson_error_t error;
  UriHandle uri(mongoc_uri_new_with_error(connectionStringOf(config).c_str(), &error));
  if (!uri) failOnUrl(error.message);
  setDefaults(uri.get(), config);
  const char* const database = mongoc_uri_get_database(uri.get());
  std::string hosts = hostsOf(uri.get());
  return {std::move(uri), database != nullptr && *database != '\0' ? database : "admin", std::move(hosts)};
}

}  // namespace scriptella::mongodb
