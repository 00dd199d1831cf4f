#include "drivers/sqlite/transaction.hpp"

#include <algorithm>
#include <utility>

namespace scriptella::sqlite {
namespace {

bool hasBrokenDeferredKeys(Database& database) {
  int broken = 0;
  int unused = 0;
  sqlite3_db_status(database.handle(), SQLITE_DBSTATUS_DEFERRED_FKS, &broken, &unused, 0);
  return broken != 0;
}

template <typename Work>
void fatally(Work work) {
  try {
    work();
  } catch (Error& error) {
    error.markFatal();
    throw;
  }
}

}  // namespace

void Savepoint::run(StatementHandle& statement, const char* verb) {
  fatally([&] {
    if (!statement) statement = database_.prepare(verb + name_);
    database_.control(statement.get());
  });
}

Transaction::Transaction(Database& database, Catalog& catalog, Cursors& cursors, bool isDryRun)
    : database_(database),
      catalog_(catalog),
      cursors_(cursors),
      isDryRun_(isDryRun),
      sinceCommit_(database, "scriptella_dry_run"),
      isolated_(database, "scriptella_new_tx"),
      statement_(database, "scriptella_statement") {}

void Transaction::startUnseen(std::string_view begin) {
  if (!isReal_) database_.control(begin);
  isReal_ = true;
}

void Transaction::start(std::string_view begin) {
  startUnseen(begin);
  if (!isOpen_ && isDryRun_) sinceCommit_.set();
  isOpen_ = true;
  if (isolation_ != Isolation::Due) return;
  isolated_.set();
  isolation_ = Isolation::Empty;
}

void Transaction::commit() {
  if (!isOpen_) return;
  fatally([&] {
    if (!isDryRun_) return database_.control("COMMIT");
    if (hasBrokenDeferredKeys(database_))
      throw sqliteError(SQLITE_CONSTRAINT_FOREIGNKEY, "FOREIGN KEY constraint failed");
    sinceCommit_.release();
  });
  noteEnd();
}

void Transaction::rollback() {
  if (!isOpen_) return;
  if (isDryRun_) {
    undo(sinceCommit_);
  } else {
    cursors_.detachAll();
    fatally([&] { database_.control("ROLLBACK"); });
    catalog_.forget();
  }
  noteEnd();
}

void Transaction::abandon() {
  isOpen_ = isReal_ = false;
  if (database_.isInTransaction()) database_.control("ROLLBACK");
}

void Transaction::followSavepoint(const Plan& plan) {
  sql::Token last;
  for (sql::Lexer lexer(plan.sql(), sql::Dialect::Sqlite); !lexer.atEnd();) last = lexer.take();
  std::string name = lowerAscii(sql::nameOf(last, sql::Dialect::Sqlite));
  if (plan.verb() == sql::Verb::Savepoint) return userSavepoints_.push_back(std::move(name));
  const auto newest = std::find(userSavepoints_.rbegin(), userSavepoints_.rend(), name);
  if (newest == userSavepoints_.rend()) return;
  userSavepoints_.erase(newest.base(), userSavepoints_.end());
  if (plan.verb() == sql::Verb::Release) userSavepoints_.pop_back();
}

void Transaction::noteEnd() noexcept {
  isOpen_ = false;
  userSavepoints_.clear();
  isReal_ = database_.isInTransaction();
  if (isIsolated()) isolation_ = Isolation::Due;
}

void Transaction::undo(Savepoint& savepoint) {
  // If the transaction has changed the schema, going back in it aborts every running query.
  cursors_.detachAll();
  savepoint.undo();
  savepoint.release();
  catalog_.forget();
}

void Transaction::endIsolated(bool keepsWork) {
  const Isolation isolation = std::exchange(isolation_, Isolation::None);
  if (isolation == Isolation::None || isolation == Isolation::Due || isLost()) return;
  if (keepsWork || isolation == Isolation::Empty) return isolated_.release();
  undo(isolated_);
}

void Transaction::endStatement(bool keepsWork) {
  if (keepsWork) return statement_.release();
  if (!isLost()) undo(statement_);
}

bool Transaction::hasOnlyRead() const {
  if (sqlite3_txn_state(database_.handle(), nullptr) != SQLITE_TXN_WRITE) return true;
  return std::ranges::none_of(database_.select("PRAGMA database_list"), [&](const std::vector<std::string>& row) {
    return row[1] != "temp" && sqlite3_txn_state(database_.handle(), row[1].c_str()) == SQLITE_TXN_WRITE;
  });
}

void Transaction::yieldFile() {
  const bool holdsFile = sqlite3_txn_state(database_.handle(), "main") == SQLITE_TXN_READ;
  if (!holdsFile || isDryRun_ || hasUserSavepoints() || isolation_ == Isolation::HoldsWork || !hasOnlyRead()) return;
  cursors_.detachAll();
  commit();
}

}  // namespace scriptella::sqlite
