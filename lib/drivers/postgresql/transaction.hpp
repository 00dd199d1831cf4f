// A session's transaction. It starts when a statement first needs it.
//
// A dry run has one transaction that is never committed. There `commit` checks the deferred constraints and moves a
// savepoint, which is what `rollback` goes back to.
#pragma once

#include "drivers/postgresql/session.hpp"

namespace scriptella::postgresql {

class Transaction {
 public:
  Transaction(Session& session, bool autocommit, bool isDryRun)
      : session_(session), autocommit_(autocommit), isDryRun_(isDryRun) {}

  // Whether each statement commits by itself.
  [[nodiscard]] bool isAutomatic() const noexcept { return autocommit_ && !isExplicit_; }
  [[nodiscard]] bool hasDryCommit() const noexcept { return hasDryCommit_; }
  // Call it before and after each of the job's statements. `leave` is for one that succeeded.
  void enter();
  void leave();

  // The job's own BEGIN, which means something only under autocommit.
  void begin(const std::string& statement);
  // Its failure is fatal.
  void commit();
  void rollback();

  // An execution of a `new-tx` script. What it has committed stays.
  void beginIsolated() noexcept { isolates_ = executionIsNew_ = true; }
  void undoIsolated();

 private:
  void commitForReal();
  void commitDry();
  void noteEnd() noexcept;

  Session& session_;
  const bool autocommit_;
  const bool isDryRun_;
  bool isExplicit_ = false;
  bool hasDryCommit_ = false;
  bool isolates_ = false;
  bool executionIsNew_ = false;         // It has run nothing since it began or committed, so it has no savepoint yet.
  bool executionIsWhole_ = false;       // The transaction holds nothing else.
  bool hasExecutionSavepoint_ = false;  // An earlier execution's is released with the next, to spare a round trip.
};

}  // namespace scriptella::postgresql
