// Inserts many rows with one statement: `INSERT OR FAIL ... SELECT` from a virtual table over their parameters.
// SQLite takes the rows one at a time and in order, so the row that fails is known, and those before it stay.
#pragma once

#include <cstddef>
#include <exception>
#include <map>
#include <optional>
#include <span>
#include <string>

#include "drivers/sqlite/plan.hpp"

namespace scriptella::sqlite {

class Merger {
 public:
  struct Outcome {
    std::size_t inserted = 0;
    std::size_t changed = 0;     // Fewer if the statement passed over rows that conflict.
    std::optional<Error> error;  // Of the next row.
  };

  explicit Merger(Database& database) : database_(database) {}
  Merger(const Merger&) = delete;
  Merger& operator=(const Merger&) = delete;

  // Each row is the encoded parameters for `plan`, whose target has a `mergedSql`.
  // Unless the table `failsCleanly`, the transaction is fit only to be rolled back after an error.
  Outcome insert(Plan& plan, std::span<const Value* const> rows);

  // What the virtual table shows. It is empty except during `insert`.
  struct Feed {
    std::span<const Value* const> rows;
    std::size_t current = 0;
    std::span<const Column* const> columns;
    bool convertsIntegers = false;  // Not for an upsert, whose `excluded` may show text before the affinity applies.
    std::exception_ptr error;
  };
  // One virtual table.
  struct Source {
    Feed* feed;
    std::string definition;
  };

 private:
  std::string tableOfWidth(std::size_t width);

  Database& database_;
  Feed feed_;
  std::map<std::size_t, Source> sourcesByWidth_;
};

}  // namespace scriptella::sqlite
