// Applies a run of statements that read or change rows, with the outcome of running each alone.
//
// A stretch of one plain INSERT travels as COPY, and anything else in a pipeline. Where a handler may go on after a
// failure, the failed statement must be undone alone: statements that can be replayed share one savepoint, and others
// get one each. How many travel at once then follows the distance between failures, so that a failure wastes work in
// proportion to that distance and not to the run.
#pragma once

#include <vector>

#include "drivers/postgresql/copier.hpp"
#include "drivers/postgresql/pipeline.hpp"
#include "drivers/postgresql/statement_cache.hpp"
#include "drivers/sql/analysis.hpp"

namespace scriptella::postgresql {

class Batcher {
 public:
  Batcher(Session& session, StatementCache& cache, const TimeZone& zone)
      : session_(session), cache_(cache), zone_(zone), copier_(session, zone) {}

  // Whether it is one statement that changes neither tables nor the session's state, as far as its words tell.
  [[nodiscard]] bool accepts(const Effect& effect) const;
  // Applies at least one of the effects, or gives the first one's error. It must accept the first.
  // Unless `recoverable`, an error may have failed the transaction. It may also throw the first one's error.
  Applied apply(Effects effects, bool recoverable);

 private:
  enum class Guard : std::uint8_t { None, Shared, Each };

  struct Step {
    const Effect* effect;
    Shape* shape = nullptr;  // Both are null for a statement without parameters, which is not worth preparing.
    const Prepared* prepared = nullptr;
    bool isTwin = false;  // They are another text's, and give only the types.
  };

  // The plan by which the effects from the first on can be copied, if there are at least `fewest` of them.
  CopyPlan* copyPlanFor(Effects effects, std::size_t fewest, bool recoverable);
  Applied copy(CopyPlan& plan, Effects effects, bool recoverable);
  Applied locateFailure(CopyPlan& plan, Effects effects, Copier::Attempt failed, bool recoverable);

  Applied queue(Effects effects, bool recoverable, bool yieldsToCopy);
  void gather(Effects effects, bool recoverable, bool yieldsToCopy);
  Guard guardFor(bool recoverable);
  Applied send(std::span<const Step> steps, Guard guard, bool& wasUndone);

  Session& session_;
  StatementCache& cache_;
  const TimeZone& zone_;
  Copier copier_;
  Arguments arguments_;
  std::vector<Step> steps_;
  bool mayRunFunctions_ = false;  // One of the steps is a SELECT or CALL.
  std::size_t sinceFailure_ = 0;
  std::size_t lastGap_ = 1024;
};

}  // namespace scriptella::postgresql
