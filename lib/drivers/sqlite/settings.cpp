#include "drivers/sqlite/settings.hpp"

#include <algorithm>
#include <filesystem>
#include <optional>

#include "value/ascii.hpp"
#include "value/errors.hpp"

namespace scriptella::sqlite {
namespace {

bool removePrefix(std::string_view& text, std::string_view prefix) {
  if (!startsWithIgnoringCase(text, prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

std::optional<std::string> optionIn(std::string_view options, std::string_view name) {
  while (!options.empty()) {
    std::string_view pair = options.substr(0, options.find('&'));
    options.remove_prefix(std::min(pair.size() + 1, options.size()));
    if (removePrefix(pair, name) && removePrefix(pair, "=")) return percentDecoded(pair);
  }
  return std::nullopt;
}

std::string uriOf(const std::string& absolutePath, const std::string& options) {
  std::string uri = "file://";
  for (const char c : absolutePath) uri += c == '%' ? "%25" : c == '?' ? "%3F" : c == '#' ? "%23" : std::string(1, c);
  return uri + '?' + options;
}

std::string realPath(const std::filesystem::path& path) {
  std::error_code error;
  const std::filesystem::path absolute = std::filesystem::absolute(path, error);
  const std::filesystem::path real = std::filesystem::weakly_canonical(absolute, error);
  return error ? absolute : real;
}

// Options from the URL, or else from the properties.
class OptionReader {
 public:
  OptionReader(const ConnectionConfig& config, const Location& location) : config_(config), location_(location) {}

  // Nothing if it is not given. `accepts` sees it in lower case.
  template <typename Predicate>
  std::optional<std::string> read(std::string_view name, std::string_view expected, Predicate accepts) const {
    std::optional<std::string> given = optionIn(location_.options, name);
    if (!given && config_.find(name) != nullptr) given = config_.text(name);
    if (!given) return std::nullopt;
    std::string value = lowerAscii(trimmed(*given));
    if (accepts(value)) return value;
    throw Error("the property " + inQuotes(name) + " must be " + std::string(expected) + ", not " + inQuotes(*given));
  }

  // `choices` has ", " between its words, which are in lower case.
  [[nodiscard]] std::optional<std::string> choice(std::string_view name, const std::string& choices) const {
    return read(name, "one of " + choices, [&](const std::string& value) {
      return value.find(',') == std::string::npos && (" " + choices + ",").find(" " + value + ",") != std::string::npos;
    });
  }

  [[nodiscard]] std::optional<std::string> flag(std::string_view name) const {
    return read(name, "true or false", [](const std::string& value) { return parseFlag(value).has_value(); });
  }

  [[nodiscard]] std::optional<std::string> number(std::string_view name, bool mayBeNegative) const {
    return read(name, mayBeNegative ? "a whole number" : "a whole number, 0 or more", [=](std::string_view value) {
      if (mayBeNegative) removePrefix(value, "-");
      return parseCount(value).has_value();
    });
  }

 private:
  const ConnectionConfig& config_;
  const Location& location_;
};

}  // namespace

bool Location::isValid(const ConnectionConfig& config) {
  std::string_view url = trimmed(config.url);
  return removePrefix(url, "jdbc:") ? removePrefix(url, "sqlite:") : !url.empty();
}

Location::Location(const ConnectionConfig& config) {
  if (!isValid(config)) throw Error("a SQLite connection needs a url such as sqlite:app.db or jdbc:sqlite:app.db");
  std::string_view rest = trimmed(config.url);
  const bool startsAtWorkingDirectory = removePrefix(rest, "jdbc:");
  removePrefix(rest, "sqlite:");
  const std::size_t mark = std::min(rest.find('?'), rest.size());
  std::string_view file = rest.substr(0, mark);
  options = rest.substr(std::min(mark + 1, rest.size()));
  const bool isUri = removePrefix(file, "file:");
  const std::optional<std::string> mode = isUri ? optionIn(options, "mode") : std::nullopt;
  if (file.empty() || file == ":memory:" || mode == "memory") {
    name = isUri ? "file:" + std::string(file) + '?' + options : ":memory:";
    return;
  }
  if (isUri && startsWithIgnoringCase(file, "//localhost/")) removePrefix(file, "//localhost");
  const std::filesystem::path folder = startsAtWorkingDirectory ? "" : config.jobFolder;
  path = realPath(folder / (isUri ? percentDecoded(file) : std::string(file)));
  name = isUri ? uriOf(path, options) : path;
  mayCreate = mode != "ro" && mode != "rw";
}

Settings::Settings(const ConnectionConfig& config, const Location& location) {
  const OptionReader options(config, location);
  const auto set = [&](const std::string& name, const std::optional<std::string>& value) {
    if (value) pragmas.push_back("PRAGMA " + name + "=" + *value);
  };
  set("foreign_keys", options.flag("foreign_keys").value_or("off"));
  set("recursive_triggers", options.flag("recursive_triggers"));
  const auto cacheSize = options.number("cache_size", true);
  set("cache_size", cacheSize);
  setsCacheSize = cacheSize.has_value();
  set("synchronous", options.choice("synchronous", "off, normal, full, extra, 0, 1, 2, 3"));
  set("temp_store", options.choice("temp_store", "default, file, memory, 0, 1, 2"));
  const auto journalMode = options.choice("journal_mode", "delete, truncate, persist, memory, wal, off");
  if (!config.dryRun) set("journal_mode", journalMode);
  if (const auto millis = options.number("busy_timeout", false)) {
    busyTimeout = std::chrono::milliseconds(std::min<std::uint64_t>(parseCount(*millis).value_or(0), INT32_MAX));
  }
  datesAsMillis = options.choice("date_class", "text, integer") == "integer";
}

}  // namespace scriptella::sqlite
