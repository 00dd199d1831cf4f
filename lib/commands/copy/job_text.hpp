// Writes the XML of a job. Names, paths and values are data: each function here makes text that means just itself
// in the place that it is for.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "commands/copy/ends.hpp"

namespace scriptella::copy {

constexpr const char* kSourceId = "source";
constexpr const char* kTargetId = "target";

// For a place where `$` is substituted.
std::string literalText(std::string_view text);
// For an expression.
std::string stringLiteral(std::string_view text);
// For a JSON template or a MongoDB operation.
std::string jsonString(std::string_view text);
std::string sqlIdentifier(std::string_view name);
// `--table` for that database, which on PostgreSQL may have a schema.
std::string sqlTable(std::string_view table, End::Type database);
// A MongoDB binding of that expression, and a string that is no binding.
std::string mongodbBinding(std::string_view expression);
std::string mongodbString(std::string_view text);
// `db.collection.NAME`. `data` is written as it is.
std::string mongodbOperation(std::string_view name, std::string_view collection, std::string_view data);
// Whether an expression can spell it bare, as a variable or after a dot.
bool isPlainName(std::string_view name);

std::string joined(const std::vector<std::string>& parts, std::string_view separator);

// A script, or a query around `children`.
struct Step {
  std::string connection;
  std::string text;
  std::string condition{};
  bool isQuery = false;
  std::vector<Step> children{};
  std::string ignoredCodes{};  // Of a script's errors.
};

enum class Passwords { Included, FromEnvironment };

struct JobOutline {
  struct Connection {
    std::string id;
    End end;
  };

  [[nodiscard]] std::string xml(Passwords passwords) const;

  std::vector<Connection> connections;
  std::vector<Step> steps;
};

}  // namespace scriptella::copy
