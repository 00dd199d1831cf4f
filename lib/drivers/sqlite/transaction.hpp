// The transaction of one connection. It starts with the first statement that needs one, and holds the savepoints of
// `new-tx` and of single statements. In a dry run there is one real transaction, and a commit only moves a savepoint.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "drivers/sqlite/catalog.hpp"
#include "drivers/sqlite/cursor.hpp"
#include "drivers/sqlite/database.hpp"

namespace scriptella::sqlite {

// A savepoint of the driver's own, with its statements prepared on first use.
class Savepoint {
 public:
  Savepoint(Database& database, std::string name) : database_(database), name_(std::move(name)) {}

  void set() { run(set_, "SAVEPOINT "); }
  void release() { run(release_, "RELEASE "); }
  void undo() { run(undo_, "ROLLBACK TO "); }

 private:
  void run(StatementHandle& statement, const char* verb);

  Database& database_;
  const std::string name_;
  StatementHandle set_, release_, undo_;
};

class Transaction {
 public:
  Transaction(Database& database, Catalog& catalog, Cursors& cursors, bool isDryRun);

  // As the job sees it: false after a commit, even in a dry run.
  [[nodiscard]] bool isOpen() const noexcept { return isOpen_; }
  [[nodiscard]] bool isIsolated() const noexcept { return isolation_ != Isolation::None; }
  // Whether SQLite has ended the transaction by itself, after an error.
  [[nodiscard]] bool isLost() const noexcept { return isReal_ && !database_.isInTransaction(); }

  [[nodiscard]] bool hasUserSavepoints() const noexcept { return !userSavepoints_.empty(); }
  [[nodiscard]] bool hasWrittenFile() const noexcept {
    return !isDryRun_ && sqlite3_txn_state(database_.handle(), "main") == SQLITE_TXN_WRITE;
  }

  // Call it before each statement that belongs in a transaction.
  void enter() {
    if (!isOpen_ || isolation_ == Isolation::Due) start("BEGIN");
  }
  // Starts one with this BEGIN statement, unless one is open.
  void start(std::string_view begin);
  // Starts SQLite's transaction, but not the job's.
  void startUnseen(std::string_view begin);
  // Their errors are fatal.
  void commit();
  void rollback();
  // Undoes all that is not really committed.
  void abandon();

  // Call it after a statement has succeeded.
  void noteWork(const Plan& plan) {
    if (isolation_ == Isolation::Empty && plan.verb() != sql::Verb::Select) isolation_ = Isolation::HoldsWork;
    if (controlsTransaction(plan.verb())) followSavepoint(plan);
  }

  void beginIsolated() noexcept { isolation_ = Isolation::Due; }
  void endIsolated(bool keepsWork);

  // Around a statement that might otherwise leave a trace when it fails.
  void beginStatement() { statement_.set(); }
  void endStatement(bool keepsWork);

  // If it has only read its file, lets go of it so that another connection can commit. Its queries go on.
  void yieldFile();

 private:
  enum class Isolation : std::uint8_t { None, Due, Empty, HoldsWork };

  void undo(Savepoint& savepoint);
  void followSavepoint(const Plan& plan);
  void noteEnd() noexcept;
  [[nodiscard]] bool hasOnlyRead() const;

  Database& database_;
  Catalog& catalog_;
  Cursors& cursors_;
  const bool isDryRun_;
  bool isOpen_ = false;
  bool isReal_ = false;                      // SQLite has a transaction.
  std::vector<std::string> userSavepoints_;  // Their names in lower case, oldest first.
  Isolation isolation_ = Isolation::None;
  Savepoint sinceCommit_, isolated_, statement_;
};

}  // namespace scriptella::sqlite
