// An open SQLite database: its errors as Error, and statements that can be watched and cancelled while they run or
// wait.
#pragma once

#include <sqlite3.h>

#include <chrono>
#include <exception>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "drivers/sql/lexer.hpp"
#include "scriptella/errors.hpp"
#include "value/waiter.hpp"

namespace scriptella::sqlite {

constexpr const char* kErrorType = "org.sqlite.SQLiteException";
constexpr sql::Dialect kDialect = sql::Dialect::Sqlite;

// An error with SQLite's type names and codes, worded as SQLite's own are.
Error sqliteError(int extendedCode, std::string_view text);

struct Finalize {
  void operator()(sqlite3_stmt* statement) const noexcept { sqlite3_finalize(statement); }
};
using StatementHandle = std::unique_ptr<sqlite3_stmt, Finalize>;

class Database {
 public:
  // `name` is a path, a URI or ":memory:". An empty one is a temporary file.
  Database(const std::string& name, Waiter& waiter);
  Database(const Database&) = delete;
  Database& operator=(const Database&) = delete;

  // Waits that long for another connection's lock, after calling `beforeWaiting`.
  void waitForLocks(std::chrono::milliseconds timeout, std::function<void()> beforeWaiting);

  // SQLite's own busy handler, which alone `PRAGMA busy_timeout` knows, cannot be cancelled. So it holds the timeout
  // only from before such a statement is prepared until it has run.
  void lendTimeout();
  void reclaimTimeout();

  [[nodiscard]] sqlite3* handle() const noexcept { return handle_.get(); }
  [[nodiscard]] bool isInTransaction() const noexcept { return sqlite3_get_autocommit(handle()) == 0; }

  // One statement; null if `sql` is blank.
  StatementHandle prepare(std::string_view sql);
  // True if there is a row. At the end, or on an error, the statement is reset.
  bool step(sqlite3_stmt* statement) {
    const int status = sqlite3_step(statement);
    if (status == SQLITE_ROW) return true;
    if (status != SQLITE_DONE) fail(statement);
    sqlite3_reset(statement);
    return false;
  }
  // Runs a statement of the driver's own to its end. It is never interrupted, so its outcome is always known.
  void control(sqlite3_stmt* statement);
  void control(std::string_view sql) { control(prepare(sql).get()); }
  // The rows of a small query, as text. `parameter` is its `?1`.
  std::vector<std::vector<std::string>> select(std::string_view sql, std::string_view parameter = {});

  // Throws the error of the last call, or what the waiter threw to interrupt it, and resets `statement`.
  [[noreturn]] void fail(sqlite3_stmt* statement = nullptr);

 private:
  struct Close {
    void operator()(sqlite3* handle) const noexcept { sqlite3_close_v2(handle); }
  };

  static int onProgress(void* self) noexcept;
  static int onBusy(void* self, int attempts) noexcept;
  bool waitOnce(int attempts);

  std::unique_ptr<sqlite3, Close> handle_;
  Waiter& waiter_;
  std::exception_ptr interruption_;
  bool mayInterrupt_ = true;
  bool isTimeoutLent_ = false;
  std::chrono::milliseconds busyTimeout_{};
  std::chrono::steady_clock::time_point busyDeadline_;
  std::function<void()> beforeWaiting_;
};

}  // namespace scriptella::sqlite
