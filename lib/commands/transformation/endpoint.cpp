#include "commands/transformation/endpoint.hpp"

#include <algorithm>
#include <span>

#include "io/encoding.hpp"
#include "io/path.hpp"
#include "value/ascii.hpp"
#include "value/errors.hpp"

namespace scriptella::transformation {
namespace {

constexpr std::string_view kBlanks = " \t\r\n";

constexpr std::string_view kJsonSourceKeys[] = {"path", "format", "encoding", "separator", "max_fields"};
constexpr std::string_view kCsvSourceKeys[] = {"delim", "encoding", "multiline"};
constexpr std::string_view kCsvTargetKeys[] = {"delim", "encoding", "utf8bom", "headers", "append", "eol"};

using Pairs = std::vector<std::pair<std::string, std::string>>;

std::span<const std::string_view> keysOf(Direction direction, bool isCsv) {
  if (direction == Direction::Source && isCsv) return kCsvSourceKeys;
  if (direction == Direction::Source) return kJsonSourceKeys;
  if (isCsv) return kCsvTargetKeys;
  return {};
}

// Reads a value off the front of `rest`. Only a quote before a blank or the end closes one, so it may hold others.
std::string_view takeValue(std::string_view& rest) {
  const bool quoted = rest.starts_with('\'');
  std::size_t end = quoted ? rest.find('\'', 1) : std::min(rest.find_first_of(kBlanks), rest.size());
  while (quoted && end != std::string_view::npos && end + 1 < rest.size() &&
         kBlanks.find(rest[end + 1]) == std::string_view::npos) {
    end = rest.find('\'', end + 1);
  }
  if (end == std::string_view::npos)
    throw Error("the config value " + excerpt(rest, 40) + " has no closing quote before a space or the end");
  const std::string_view value = quoted ? rest.substr(1, end - 1) : rest.substr(0, end);
  rest.remove_prefix(quoted ? end + 1 : end);
  return value;
}

// Parameters are put in after the text has been cut, so a value cannot end a pair or start another.
Pairs pairsIn(std::string_view rest, const Parameters& parameters) {
  Pairs pairs;
  while (!(rest = trimmed(rest)).empty()) {
    const std::string_view key = rest.substr(0, rest.find_first_of("= \t\r\n"));
    rest.remove_prefix(key.size());
    if (key.empty() || !rest.starts_with('=')) {
      throw Error("a config holds key=value pairs, not " + inQuotes(key.empty() ? rest : key));
    }
    rest.remove_prefix(1);
    std::string name = lowerAscii(withParameters(key, parameters));
    if (std::any_of(pairs.begin(), pairs.end(), [&](const auto& pair) { return pair.first == name; })) {
      throw Error("the config key " + inQuotes(key) + " is given twice");
    }
    pairs.emplace_back(std::move(name), withParameters(takeValue(rest), parameters));
  }
  return pairs;
}

void checkKeys(const Pairs& pairs, std::span<const std::string_view> known, std::string_view uri) {
  for (const auto& [key, value] : pairs) {
    if (std::find(known.begin(), known.end(), key) == known.end()) {
      throw Error("the config key " + inQuotes(key) + " is not supported for " + inQuotes(uri) +
                  didYouMean(key, known));
    }
    if (key == "encoding") Encoding::named(value);
  }
}

CsvDialect dialectOf(const ConnectionConfig& config) {
  CsvDialect dialect{.separator = csvCharacter("delim", config.text("delim", ","))};
  if (dialect.separator.empty() || dialect.separator == dialect.quote) {
    throw Error("'delim' must be one character other than the quote");
  }
  return dialect;
}

std::string lineEndOf(const ConnectionConfig& config) {
  const std::string name = config.text("eol", "lf");
  if (equalsIgnoringCase(name, "lf")) return "\n";
  if (equalsIgnoringCase(name, "crlf")) return "\r\n";
  throw Error("'eol' must be lf or crlf, not " + inQuotes(name));
}

// Whether `uri`, whose path is `path`, is CSV.
bool isCsvUri(Direction direction, std::string_view uri, std::string_view scheme, std::string_view path) {
  const auto endsWith = [&](std::string_view extension) {
    return endsWithIgnoringCase(withoutCompressionSuffix(path), extension);
  };
  const bool hasLines = endsWith(".jsonl") || endsWith(".ndjson");
  if (hasLines && direction == Direction::Target) {
    throw Error("the target " + inQuotes(uri) + " is not supported: a target is CSV or JSON, not JSON Lines");
  }
  if (equalsIgnoringCase(scheme, "json") || hasLines || endsWith(".json")) return false;
  if (endsWith(".csv") || endsWith(".txt")) return true;
  throw Error("the format of " + inQuotes(uri) +
              " is unknown: file:// takes .csv, .txt, .json, .jsonl and .ndjson, and json:// any name");
}

}  // namespace

Endpoint::Endpoint(Direction direction, std::string_view uriText, std::string_view configText,
                   const Parameters& parameters, const std::string& folder) {
  constexpr std::string_view kAfterScheme = "://";
  const std::string uri = withParameters(trimmed(uriText), parameters);
  const std::size_t schemeEnd = uri.find(kAfterScheme);
  if (schemeEnd == std::string_view::npos)
    throw Error(inQuotes(uri) + " is not a URI; write file://PATH or json://PATH");
  const std::string scheme = uri.substr(0, schemeEnd);
  const std::string path = uri.substr(schemeEnd + kAfterScheme.size());
  // The rest of such a URI may hold a password.
  if (!equalsIgnoringCase(scheme, "file") && !equalsIgnoringCase(scheme, "json")) {
    throw Error("the URI scheme " + inQuotes(scheme) + " is not supported; use file:// or json://");
  }
  if (path.empty()) throw Error(inQuotes(uri) + " has no path");

  isCsv = isCsvUri(direction, uri, scheme, path);
  config.url = joinPath(folder, path);
  config.jobFolder = folder;
  config.properties = pairsIn(configText, parameters);
  checkKeys(config.properties, keysOf(direction, isCsv), uri);
  if (isCsv) csvDialect = dialectOf(config);
  lineEnd = lineEndOf(config);
  // The file connection reads this one, and spells booleans differently.
  for (auto& [key, value] : config.properties) {
    if (key == "append") value = isAffirmative(value) ? "true" : "false";
  }
}

bool Endpoint::flag(std::string_view key, bool otherwise) const {
  const std::string* const value = config.find(key);
  return value != nullptr ? isAffirmative(*value) : otherwise;
}

bool isAffirmative(std::string_view text) {
  const std::string word = lowerAscii(trimmed(text));
  return word == "true" || word == "yes" || word == "1" || word == "x";
}

}  // namespace scriptella::transformation
