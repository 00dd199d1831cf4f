// A job, checked and ready to run: what a job file, or a command, turns into.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "driver/run_context.hpp"
#include "expr/expression.hpp"
#include "expr/regex.hpp"
#include "io/encoding.hpp"
#include "job/properties.hpp"
#include "scriptella/driver.hpp"

namespace scriptella {

// A piece of an element's content.
struct ContentPart {
  enum class Type { Text, Include, Dialect };

  Type type = Type::Text;
  std::string text;                // The text, or an include's `href`.
  std::vector<ContentPart> parts;  // An include's fallback, or a dialect's content.

  Encoding encoding;
  bool hasFallback = false;
  bool hrefIsPath = false;  // It is neither expanded nor resolved.

  std::optional<Regex> name, version;
  bool exclude = false;
};

struct Content {
  std::vector<ContentPart> parts;
  // What its expressions may do. An include may do anything.
  Traits traits;
  bool hasInclude = false;
};

struct Handler {
  std::optional<Regex> type, message;
  std::vector<std::string> codes;
  bool retry = false;
  std::optional<std::size_t> connection;
  Content content;
};

struct Element {
  bool isQuery = false;
  std::string location;
  int line = 0;
  std::size_t connection = 0;  // In Job::connections.
  std::optional<Expression> condition;
  bool newTransaction = false;
  Content content;
  std::vector<Handler> handlers;
  std::vector<Element> children;
};

struct ConnectionSpec {
  ConnectionConfig config;
  std::shared_ptr<const Driver> driver;
  int line = 0;
  bool lazy = false;
  bool closeAfterUse = false;
  bool isInternal = false;  // A command's own check: the counts leave it and its scripts out.
};

struct Job {
  std::string file;    // As messages name it.
  std::string folder;  // Absolute.
  std::unique_ptr<JobProperties> properties;
  // When the job runs in several shares: the properties as another share has them.
  std::unique_ptr<JobProperties> propertiesOfOtherShare;
  std::unique_ptr<Compiler> conditions;  // Compiled the elements' `if`.
  std::vector<ConnectionSpec> connections;
  std::vector<Element> elements;

  Partition partition;
  unsigned threads = 0;  // 0: one for each core.
  bool batching = true;
};

}  // namespace scriptella
