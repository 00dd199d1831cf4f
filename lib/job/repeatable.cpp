#include "job/repeatable.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "io/path.hpp"
#include "value/ascii.hpp"

namespace scriptella {
namespace {

// A query of a database can write too: `DELETE ... RETURNING`, `SELECT ... INTO`, MongoDB's `$out`.
constexpr std::array<std::string_view, 20> kWordsThatWrite = {
    "alter",  "bulkwrite", "call",  "copy",    "create", "delete",  "do",     "drop",     "execute", "findandmodify",
    "insert", "into",      "merge", "nextval", "out",    "replace", "setval", "truncate", "update",  "vacuum"};

bool mayWrite(std::string_view text) {
  const auto inWord = [](char c) { return isLetter(c) || isDigit(c) || c == '_'; };
  for (auto start = text.begin(); (start = std::find_if(start, text.end(), inWord)) != text.end();) {
    const auto end = std::find_if_not(start, text.end(), inWord);
    if (std::ranges::binary_search(kWordsThatWrite, lowerAscii({start, end}))) return true;
    start = end;
  }
  return false;
}

bool mayWrite(const std::vector<ContentPart>& parts) {
  return std::ranges::any_of(parts, [](const ContentPart& part) {
    return part.type == ContentPart::Type::Include || mayWrite(part.text) || mayWrite(part.parts);
  });
}

bool publishesWhole(const ConnectionSpec& connection) {
  const ConnectionConfig& config = connection.config;
  return connection.driver->publishesFiles && !config.url.empty() && !isStream(config.path()) &&
         config.flag("atomic", true) && !config.flag("flush", false) && !config.flag("append", false);
}

bool reads(const ConnectionConfig& source, const ConnectionConfig& target) {
  const std::string written = realPath(target.path());
  return realPath(source.path()) == written || matchesPattern(source.path(), source.jobFolder, written);
}

struct Uses {
  std::set<const ConnectionSpec*> targets, fileSources;
  bool queryMayWrite = false;
};

Uses usesOf(const Job& job) {
  Uses uses;
  std::vector<const Element*> pending;
  for (const Element& element : job.elements) pending.push_back(&element);
  while (!pending.empty()) {
    const Element& element = *pending.back();
    pending.pop_back();
    for (const Element& child : element.children) pending.push_back(&child);
    for (const Handler& handler : element.handlers) {
      uses.targets.insert(&job.connections[handler.connection.value_or(element.connection)]);
    }
    const ConnectionSpec& connection = job.connections[element.connection];
    if (!element.isQuery) {
      uses.targets.insert(&connection);
    } else if (connection.driver->publishesFiles) {
      uses.fileSources.insert(&connection);
    } else if (!connection.driver->runsPrograms) {
      uses.queryMayWrite = uses.queryMayWrite || mayWrite(element.content.parts);
    }
  }
  return uses;
}

}  // namespace

bool isRepeatable(const Job& job) try {
  // A `url` of the sub-job driver runs when its connection opens.
  const auto runsSubJobs = [](const ConnectionSpec& connection) { return connection.driver->name == "scriptella"; };
  const Uses uses = usesOf(job);
  if (uses.queryMayWrite || std::ranges::any_of(job.connections, runsSubJobs)) return false;
  return std::ranges::all_of(uses.targets, [&](const ConnectionSpec* target) {
    if (target->driver->runsPrograms) return true;
    return publishesWhole(*target) && std::ranges::none_of(uses.fileSources, [&](const ConnectionSpec* source) {
             return !source->config.url.empty() && reads(source->config, target->config);
           });
  });
} catch (const Error&) {
  return false;  // A bad `url` or property fails the job when its connection opens, not when it is checked.
}

}  // namespace scriptella
