#include "drivers/sqlite/database.hpp"

#include <algorithm>
#include <climits>
#include <utility>

#include "drivers/sql/lexer.hpp"

namespace scriptella::sqlite {
namespace {

constexpr int kInstructionsPerCheckpoint = 4000;

}  // namespace

Database::Database(const std::string& name, Waiter& waiter) : waiter_(waiter) {
  constexpr int kFlags =
      SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX | SQLITE_OPEN_EXRESCODE;
  sqlite3* opened = nullptr;
  const int status = sqlite3_open_v2(name.c_str(), &opened, kFlags, nullptr);
  handle_.reset(opened);
  if (status != SQLITE_OK) {
    throw sqliteError(status, std::string(sqlite3_errmsg(opened)) + ": " + name.substr(0, name.find('?')));
  }
  sqlite3_progress_handler(opened, kInstructionsPerCheckpoint, onProgress, this);
}

void Database::waitForLocks(std::chrono::milliseconds timeout, std::function<void()> beforeWaiting) {
  busyTimeout_ = timeout;
  beforeWaiting_ = std::move(beforeWaiting);
  sqlite3_busy_handler(handle(), onBusy, this);
}

void Database::lendTimeout() {
  if (!std::exchange(isTimeoutLent_, true)) sqlite3_busy_timeout(handle(), static_cast<int>(busyTimeout_.count()));
}

void Database::reclaimTimeout() {
  if (!std::exchange(isTimeoutLent_, false)) return;
  busyTimeout_ = std::chrono::milliseconds(parseCount(select("PRAGMA busy_timeout").at(0).at(0)).value_or(0));
  sqlite3_busy_handler(handle(), onBusy, this);
}

int Database::onProgress(void* self) noexcept {
  auto& database = *static_cast<Database*>(self);
  try {
    if (database.mayInterrupt_) database.waiter_.checkpoint();
    return 0;
  } catch (...) {
    database.interruption_ = std::current_exception();
    return 1;
  }
}

int Database::onBusy(void* self, int attempts) noexcept {
  auto& database = *static_cast<Database*>(self);
  try {
    return database.waitOnce(attempts) ? 1 : 0;
  } catch (...) {
    database.interruption_ = std::current_exception();
    return 0;
  }
}

bool Database::waitOnce(int attempts) {
  if (attempts == 0) {
    beforeWaiting_();
    busyDeadline_ = std::chrono::steady_clock::now() + busyTimeout_;
    return true;
  }
  waiter_.checkpoint();
  if (std::chrono::steady_clock::now() >= busyDeadline_) return false;
  sqlite3_sleep(std::min(attempts, kCheckpointMillis));
  return true;
}

StatementHandle Database::prepare(std::string_view sql) {
  if (sql.size() >= INT_MAX) throw sqliteError(SQLITE_TOOBIG, "statement too long");
  if (sql.find('\0') != std::string_view::npos) {
    throw sqliteError(SQLITE_ERROR, "the text of a statement cannot hold U+0000; bind such a value with ?name");
  }
  sqlite3_stmt* prepared = nullptr;
  const char* tail = nullptr;
  if (sqlite3_prepare_v2(handle(), sql.data(), static_cast<int>(sql.size()), &prepared, &tail) != SQLITE_OK) fail();
  StatementHandle statement(prepared);
  const std::string_view rest = sql.substr(static_cast<std::size_t>(tail - sql.data()));
  if (!sql::Lexer(rest, sql::Dialect::Sqlite).atEnd()) {
    throw sqliteError(SQLITE_ERROR, "unexpected text after the end of the statement");
  }
  return statement;
}

void Database::control(sqlite3_stmt* statement) {
  const bool mayInterrupt = std::exchange(mayInterrupt_, false);
  int status = SQLITE_ROW;
  while (status == SQLITE_ROW) status = sqlite3_step(statement);
  mayInterrupt_ = mayInterrupt;
  if (status != SQLITE_DONE) fail(statement);
  sqlite3_reset(statement);
}

std::vector<std::vector<std::string>> Database::select(std::string_view sql, std::string_view parameter) {
  const StatementHandle statement = prepare(sql);
  if (sqlite3_bind_parameter_count(statement.get()) != 0) {
    sqlite3_bind_text64(statement.get(), 1, parameter.data(), parameter.size(), SQLITE_STATIC, SQLITE_UTF8);
  }
  std::vector<std::vector<std::string>> rows;
  while (step(statement.get())) {
    std::vector<std::string>& row = rows.emplace_back();
    for (int column = 0; column < sqlite3_column_count(statement.get()); ++column) {
      const unsigned char* const text = sqlite3_column_text(statement.get(), column);
      row.emplace_back(text == nullptr ? "" : reinterpret_cast<const char*>(text));
    }
  }
  return rows;
}

void Database::fail(sqlite3_stmt* statement) {
  const int code = sqlite3_extended_errcode(handle());
  std::string text = sqlite3_errmsg(handle());
  sqlite3_reset(statement);
  if (interruption_) std::rethrow_exception(std::exchange(interruption_, nullptr));
  const char* const file = sqlite3_db_filename(handle(), "main");
  if (code == SQLITE_NOTADB && file != nullptr) text.append(": ").append(file);
  throw sqliteError(code, text);
}

}  // namespace scriptella::sqlite
