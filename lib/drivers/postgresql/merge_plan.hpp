// What may be done with many executions of one statement without anybody being able to tell.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "drivers/postgresql/catalog.hpp"

namespace scriptella::postgresql {

// The COPY that can stand for a plain INSERT.
struct CopyPlan {
  struct Column {
    Type type;
    std::optional<std::size_t> parameter;
    Value constant;  // If there is no parameter.
  };

  std::string statement;  // Without its options.
  std::string table;      // As the server's messages name it.
  std::vector<Column> columns;
  bool takesSequence = false;  // So a failed COPY uses up numbers.
  bool hasForeignKey = false;  // Which COPY checks only after its last row.
  bool triesBinary = true;     // Until a row turns up that only the server can read.
};

struct MergePlan {
  // An execution that is rolled back leaves no trace, not even in a sequence, so it can be run again.
  bool isReplayable = false;
  std::optional<CopyPlan> copy;
};

// The server must have accepted `statement`.
MergePlan planMerging(const std::string& statement, Catalog& catalog);

}  // namespace scriptella::postgresql
