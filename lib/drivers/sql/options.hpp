// The connection properties that both SQL drivers have.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "drivers/sql/lexer.hpp"
#include "scriptella/driver.hpp"

namespace scriptella::sql {

// How a job's text becomes statements.
struct Syntax {
  [[nodiscard]] Reading reading() const noexcept { return substitutes ? Reading::Templated : Reading::Verbatim; }

  Dialect dialect = Dialect::Sqlite;
  std::string separator = ";";
  bool separatorAlone = false;  // `statement.separator.singleline`
  bool keepFormat = false;
  bool substitutes = true;  // `substitution`: false leaves every `$` and `?` alone.
  bool pastesRaw = false;   // `substitution.raw`
};

enum class Isolation : std::uint8_t { Default, ReadUncommitted, ReadCommitted, RepeatableRead, Serializable };

struct Options {
  // Throws an Error that names a property of the wrong kind.
  Options(const ConnectionConfig& config, Dialect dialect);

  // Whether `statement.batchSize` lets statements be merged or queued.
  [[nodiscard]] bool mayBatch() const noexcept { return !batchSize || *batchSize > 1; }

  Syntax syntax;
  bool autocommit = false;
  std::uint64_t autocommitSize = 0;
  std::uint64_t mostStatementBytes = 0;  // `statement.maxSize`, for a file that is streamed.
  Isolation isolation = Isolation::Default;
  // Hints, which are absent for "automatic".
  std::optional<std::uint64_t> batchSize, fetchSize, cacheSize;
};

}  // namespace scriptella::sql
