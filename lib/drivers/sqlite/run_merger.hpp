// Finds the stretches of a run whose inserts can be merged without anyone seeing it, and applies them.
//
// Rows for one table keep their order. Rows for several tables are sorted by table, but only if a failure ends the
// job, so that nobody sees what the other tables held by then. The last row of a stretch is left to run alone, and
// so sets `changes()` and `last_insert_rowid()`.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "driver/connection.hpp"
#include "drivers/sqlite/session.hpp"

namespace scriptella::sqlite {

class RunMerger {
 public:
  explicit RunMerger(Session& session) : session_(session) {}

  // Whether a stretch could start with an effect of this plan.
  static bool mayMerge(Plan& plan, bool recoverable);
  // Applies some of the first effects, perhaps none. Unless there is an error, the next one is to run alone.
  Applied applyFirst(Effects effects, bool recoverable);

 private:
  // The rows of one statement.
  struct Group {
    const Effect* first = nullptr;
    std::shared_ptr<Plan> plan;
    std::vector<const Value*> rows;
  };

  std::size_t gather(Effects effects, bool recoverable);
  Group* groupOf(const Effect& effect, bool recoverable);
  Applied applyGroups(Effects stretch);
  Applied applyRecoverably(Effects stretch);

  Session& session_;
  std::vector<Group> groups_;
  std::size_t groupCount_ = 0;
  // How far to look ahead when failures are handled. It shrinks at each, so that one wastes little work.
  std::size_t window_ = 0;
};

}  // namespace scriptella::sqlite
