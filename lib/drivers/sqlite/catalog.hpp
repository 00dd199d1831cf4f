// What the driver must know of the schema to bind values exactly and to merge statements safely.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "drivers/sql/analysis.hpp"
#include "drivers/sqlite/database.hpp"

namespace scriptella::sqlite {

// INTEGER affinity is Numeric: the two store alike.
enum class Affinity : std::uint8_t { None, Text, Numeric, Real };

struct Column {
  std::string name;
  Affinity affinity = Affinity::None;
  bool isRowid = false;
};

struct Table {
  // The column of that name, or without a name the one at that position of a VALUES row. Null if there is none.
  [[nodiscard]] const Column* find(const std::string& name, std::size_t position) const;

  std::string identity;         // Equal for two names of one table.
  std::vector<Column> columns;  // Those that take values.
  bool hasRowid = false;
  // Inserting a row does nothing else: this is no view or virtual table, and it has no trigger.
  bool isPassive = false;
  // And inserting many rows with one statement does just what inserting each alone does.
  bool takesMergedRows = false;
  // Even if the statement passes over, replaces or updates the rows that conflict.
  bool takesMergedUpserts = false;
  // Like `takesMergedRows`, and a row can fail only by a constraint, in a way that leaves the rows before it as they
  // would be on their own.
  bool failsCleanly = false;
};

class Catalog {
 public:
  explicit Catalog(Database& database) : database_(database) {}

  // Null if there is no such table.
  std::shared_ptr<const Table> table(const sql::TableName& name);
  // Whether anything in the schema can make SQLite keep a part of a statement that fails.
  bool hasPartialFailures();

  // Call it whenever the schema or a pragma may have changed.
  void forget() noexcept;
  // Changes with each `forget`.
  [[nodiscard]] std::uint64_t generation() const noexcept { return generation_; }

 private:
  std::shared_ptr<const Table> read(const sql::TableName& name);
  void judge(Table& table, const std::string& schema, const std::string& name);

  Database& database_;
  std::map<std::pair<std::string, std::string>, std::shared_ptr<const Table>> tables_;
  std::optional<bool> hasPartialFailures_;
  std::uint64_t generation_ = 1;
};

}  // namespace scriptella::sqlite
