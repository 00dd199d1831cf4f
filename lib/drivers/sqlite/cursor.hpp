// The rows of a running statement.
#pragma once

#include <exception>
#include <memory>
#include <vector>

#include "driver/query.hpp"
#include "drivers/sqlite/plan.hpp"

namespace scriptella::sqlite {

class Cursor;

// The running queries of one connection.
class Cursors {
 public:
  explicit Cursors(Waiter& waiter) : waiter_(waiter) {}

  // Ends their statements, setting aside the rows that are still to come in a temporary file. Call it before whatever
  // SQLite refuses beside a running statement, or would abort one for.
  void detachAll();

 private:
  friend class Cursor;

  // Holds the row that nested elements see. They may end its statement, so it is a copy.
  struct RowSpace {
    std::vector<Value> values;
    Arena arena;
  };

  Waiter& waiter_;
  std::vector<Cursor*> open_;                      // Outermost first.
  std::vector<std::unique_ptr<RowSpace>> spaces_;  // One for each depth that has been reached.
};

class Cursor {
 public:
  // Runs the statement of `plan`, which is bound, up to its first row.
  Cursor(Cursors& cursors, Database& database, Plan& plan);
  Cursor(const Cursor&) = delete;
  Cursor& operator=(const Cursor&) = delete;
  ~Cursor();

  // Hands on every row. It reads ahead only if no nested element may use `store`, which is its connection's.
  void deliver(RowConsumer& rows, std::string_view store);
  // Whether what `deliver` threw was the statement's own error.
  [[nodiscard]] bool hasFailed() const noexcept { return hasFailed_; }
  // Once the rows have ended, how many the statement changed.
  [[nodiscard]] std::uint64_t changedRows() const noexcept { return changedRows_; }

 private:
  friend class Cursors;
  class Blocks;

  // Moves to a row that has not been read, if there is one.
  bool advance();
  // Copies that row, as SQLite stores it. Gives about how many bytes it takes.
  std::size_t read(Value* values, Arena& arena);
  void detach();
  void spool();

  Cursors& cursors_;
  Database* database_;
  sqlite3_stmt* statement_;
  const bool changesRows_;
  std::shared_ptr<const ResultShape> shape_;
  std::size_t width_ = 0;
  bool hasUnreadRow_ = false;
  bool hasEnded_ = false;
  bool hasFailed_ = false;
  std::uint64_t changedRows_ = 0;
  std::exception_ptr laterError_;  // Met while rows before it were still to be handed on.
  std::unique_ptr<Database> spool_;
  StatementHandle spooledRows_;
};

}  // namespace scriptella::sqlite
