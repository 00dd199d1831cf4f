// Learns a source's columns from all of its records, as the target of a job that keeps nothing.
#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "commands/copy/value_class.hpp"
#include "scriptella/driver.hpp"

namespace scriptella::copy {

struct SourceColumn {
  std::string name;
  ClassSet classes;
  std::size_t position = 0;     // In a row of a table, from 0.
  bool positionVaries = false;  // Between the files of a pattern.
  bool isAlwaysThere = false;   // Every record has a value for it that is not null.
};

struct SourceProfile {
  // Null if there is none of exactly that name.
  [[nodiscard]] const SourceColumn* find(const std::string& name) const;

  std::vector<SourceColumn> columns;  // In the order first seen.
  std::vector<std::string> repeatedNames;
  bool hasRows = false;
  // Of a source with documents. A record that is not an object counts in the column `value`.
  bool hasObjects = false, hasOtherRecords = false;
};

class Survey {
 public:
  enum class Extent { FirstRow, AllRows };
  // Where the names come from. Those of CSV headers match in any case, and positions are named 1, 2 and so on.
  enum class Naming { Documents, Sql, Headers, Positions };

  // With `judge` the job goes on to commit, unless that throws when it is given the profile of all rows.
  Survey(Extent extent, Naming naming, std::function<void(const SourceProfile&)> judge = {})
      : extent_(extent), naming_(naming), judge_(std::move(judge)) {}

  // Each script on a connection of this driver adds the innermost row. The survey must outlive the job.
  // Once it has seen enough, the job fails, so that it keeps and says nothing, and `isComplete` holds.
  [[nodiscard]] Driver driver();
  [[nodiscard]] bool isComplete() const noexcept { return ended_ || (extent_ == Extent::FirstRow && profile_.hasRows); }
  [[nodiscard]] SourceProfile profile() const;

 private:
  class Target;
  struct ShapeHash {
    using is_transparent = void;
    std::size_t operator()(std::string_view shape) const noexcept { return std::hash<std::string_view>()(shape); }
  };

  void add(std::string_view shape);
  void addDocument(std::string_view shape);
  void addRow(std::string_view shape);
  std::vector<std::string> spelledAsFirstSeen(std::vector<std::string> header);
  SourceColumn& note(std::string_view name, ValueClass valueClass);

  const Extent extent_;
  const Naming naming_;
  const std::function<void(const SourceProfile&)> judge_;
  bool ended_ = false;
  SourceProfile profile_;
  std::unordered_map<std::string, std::size_t, ShapeHash, std::equal_to<>> positions_;
  std::unordered_map<std::string, std::string> firstSpellings_;  // By the name in lower case.
  std::vector<std::uint64_t> presences_;  // For each column: in how many of the shapes that were added it has a value.
  std::uint64_t shapesAdded_ = 0;
  std::unordered_set<std::string, ShapeHash, std::equal_to<>> knownShapes_;
  std::size_t knownBytes_ = 0;
};

}  // namespace scriptella::copy
