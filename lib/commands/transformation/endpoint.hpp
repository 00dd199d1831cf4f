// A <Source> or <Target>: its URI and its config string, checked. Every fault throws an Error that names it.
#pragma once

#include <string>
#include <string_view>

#include "commands/transformation/formula.hpp"
#include "io/csv/dialect.hpp"
#include "scriptella/driver.hpp"

namespace scriptella::transformation {

enum class Direction { Source, Target };

struct Endpoint {
  Endpoint() = default;
  Endpoint(Direction direction, std::string_view uri, std::string_view configText, const Parameters& parameters,
           const std::string& folder);

  // The config's boolean, or its default.
  [[nodiscard]] bool flag(std::string_view key, bool otherwise) const;

  bool isCsv = false;
  CsvDialect csvDialect;
  std::string lineEnd;
  // `url` is the file's absolute path. The properties are the config's pairs, with keys in lower case.
  ConnectionConfig config;
};

// `true`, `yes`, `1` and `x`, in any case.
bool isAffirmative(std::string_view text);

}  // namespace scriptella::transformation
