#include "drivers/postgresql/transaction.hpp"

#include "drivers/postgresql/errors.hpp"

namespace scriptella::postgresql {
namespace {

// Gives the statements that check every deferred constraint now, and leave each as a new transaction finds it.
// They name the constraints, since `ALL` would also bind those that are created later.
constexpr const char* kDeferredChecksQuery = R"(
  SELECT pg_catalog.concat('SET CONSTRAINTS ' || pg_catalog.string_agg(name, ',') || ' IMMEDIATE;',
    'SET CONSTRAINTS ' || pg_catalog.string_agg(name, ',') FILTER (WHERE deferred) || ' DEFERRED')
  FROM (SELECT pg_catalog.format('%s.%I', connamespace::pg_catalog.regnamespace, conname),
          pg_catalog.bool_or(condeferred)
        FROM pg_catalog.pg_constraint
        WHERE pg_catalog.has_schema_privilege(connamespace, 'USAGE')
          AND NOT pg_catalog.pg_is_other_temp_schema(connamespace)
        GROUP BY 1 HAVING pg_catalog.bool_and(condeferrable)) AS constraints(name, deferred))";

}  // namespace

void Transaction::enter() {
  if (isAutomatic() && !isDryRun_) return;
  const bool begins = !session_.inTransaction();
  if (begins) session_.runOwn("BEGIN");
  if (!executionIsNew_ || isAutomatic()) return;
  executionIsNew_ = false;
  // Inside a savepoint it could not say SET TRANSACTION.
  executionIsWhole_ = begins && !isDryRun_;
  if (executionIsWhole_) return;
  session_.runOwn(hasExecutionSavepoint_ ? "RELEASE scriptella_new_tx; SAVEPOINT scriptella_new_tx"
                                         : "SAVEPOINT scriptella_new_tx");
  hasExecutionSavepoint_ = true;
}

void Transaction::leave() {
  if (isAutomatic() && isDryRun_) commitDry();
}

void Transaction::begin(const std::string& statement) {
  if (!isAutomatic()) return;
  if (!isDryRun_) session_.run(statement);
  isExplicit_ = true;
}

void Transaction::commit() {
  noteEnd();
  if (!session_.inTransaction()) return;
  try {
    isDryRun_ ? commitDry() : commitForReal();
  } catch (Error& error) {
    error.markFatal();
    throw;
  }
}

void Transaction::commitForReal() {
  session_.requireAlive();
  Result result;
  try {
    result = session_.runToTheEnd("COMMIT");
  } catch (const Error& error) {
    if (error.isFatal()) throw outcomeUnknown("COMMIT", error);
    throw;
  }
  // The server answers so, without an error, if the transaction has failed.
  if (std::string_view(PQcmdStatus(result.get())) == "ROLLBACK") {
    throw sqlError("the transaction had failed, so PostgreSQL rolled it back", state::kTransactionFailed);
  }
}

void Transaction::commitDry() {
  try {
    std::string statements(textAt(session_.run(kDeferredChecksQuery), 0, 0));
    if (hasDryCommit_) statements += ";RELEASE scriptella_dry_run";
    session_.run(statements + ";SAVEPOINT scriptella_dry_run");
  } catch (const Error& error) {
    if (!error.isFatal()) rollback();
    throw;
  }
  hasDryCommit_ = true;
}

void Transaction::rollback() {
  noteEnd();
  if (session_.inTransaction()) session_.runOwn(hasDryCommit_ ? "ROLLBACK TO scriptella_dry_run" : "ROLLBACK");
}

void Transaction::undoIsolated() {
  if (executionIsNew_) return;
  if (executionIsWhole_) return rollback();
  if (hasExecutionSavepoint_) session_.runOwn("ROLLBACK TO scriptella_new_tx");
}

void Transaction::noteEnd() noexcept {
  isExplicit_ = false;
  executionIsNew_ = isolates_;
  executionIsWhole_ = false;
  hasExecutionSavepoint_ = false;
}

}  // namespace scriptella::postgresql
