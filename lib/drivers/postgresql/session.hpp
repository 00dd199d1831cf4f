// One libpq connection that never blocks: every wait is a poll that reaches a checkpoint in time.
//
// An exception may leave an exchange half done. The job then fails, and all that follows is `hangUp`.
// A lost connection throws a fatal Error. The server's notices go to the job's log.
#pragma once

#include <libpq-fe.h>

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "driver/run_context.hpp"
#include "drivers/postgresql/url.hpp"

namespace scriptella::postgresql {

struct ResultDeleter {
  void operator()(PGresult* result) const noexcept { PQclear(result); }
};
using Result = std::unique_ptr<PGresult, ResultDeleter>;

inline std::string_view textAt(const Result& result, int row, int column) noexcept {
  return {PQgetvalue(result.get(), row, column), static_cast<std::size_t>(PQgetlength(result.get(), row, column))};
}
// The rows that an INSERT, UPDATE, DELETE or MERGE changed; 0 for any other command.
std::uint64_t affectedRowsOf(const Result& result) noexcept;

class Session {
 public:
  // Connects, or throws.
  Session(const Target& target, RunContext& run);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session() { hangUp(); }

  [[nodiscard]] PGconn* get() const noexcept { return connection_.get(); }
  [[nodiscard]] Waiter& waiter() const noexcept { return run_; }
  [[nodiscard]] bool inTransaction() const noexcept { return PQtransactionStatus(get()) != PQTRANS_IDLE; }
  // A setting that the server reports of its own accord, such as `server_version`.
  [[nodiscard]] std::string_view reported(const char* setting) const noexcept;
  // Whether the job has told the server to read backslashes in `text` otherwise than the driver writes them.
  [[nodiscard]] bool misreadsBackslashes(std::string_view text) const noexcept;
  // The driver speaks only UTF-8 and reads only ISO dates, whatever a script asks for.
  void keepFormats();
  // `text` as an SQL literal.
  [[nodiscard]] std::string literal(std::string_view text) const;

  // Runs statements, and gives the last one's result. Throws the first error.
  Result run(const std::string& statements);
  // The same for the driver's own, whose failure is fatal: it has failed the transaction.
  Result runOwn(const std::string& statements);
  // Like `run`, for a statement that must not be left in doubt: if the job is cancelled meanwhile, the server is asked
  // to stop and has a moment to say how it ended.
  Result runToTheEnd(const std::string& statement);
  // The last result of what has been sent. Throws its first error, once the server is ready for more.
  // What a COPY sends is dropped.
  Result finish();
  Result finishOwn();

  // For what the PQsend functions return.
  void require(int succeeded);
  // Waits until all that is queued has been sent.
  void flush();
  // Sends what it can. True if nothing is left.
  bool tryFlush();
  // Waits for PQgetResult, and gives what that does.
  Result next(Waiter& waiter);
  Result next() { return next(run_); }
  // Waits a moment for the socket, and takes in what has arrived. False if nothing happened.
  bool poll(Waiter& waiter);
  bool poll() { return poll(run_); }
  // For a long result: naps if nothing has arrived, since waking a reader for every packet slows the server down.
  void letInputGather() const noexcept;
  // Throws if the server is known to have ended the idle session.
  void requireAlive();

  // What a `COPY FROM STDIN` reads: more bytes on each call, and none at the end. Without it, such a COPY is refused.
  using CopyData = std::function<std::string_view()>;
  void offerCopyData(CopyData data) noexcept { copyData_ = std::move(data); }

  // Stops any running statement and disconnects, which rolls back. It waits briefly for the server to let go of its
  // locks, whether or not the job is cancelled.
  void hangUp() noexcept;

 private:
  struct Answer {
    Result last;
    std::optional<Error> error;
  };

  void connect(const Target& target);
  void awaitConnection();
  void collect(Answer& answer, Waiter& waiter);
  void feedCopy();
  void drainCopy(Waiter& waiter);
  void passOnNotices();

  RunContext& run_;
  CopyData copyData_;
  std::vector<std::string> notices_;  // They arrive inside libpq, which no exception may cross.
  std::unique_ptr<PGconn, decltype(&PQfinish)> connection_{nullptr, PQfinish};
};

}  // namespace scriptella::postgresql
