#include "drivers/postgresql/session.hpp"

#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <chrono>
#include <new>
#include <thread>

#include "drivers/postgresql/errors.hpp"
#include "io/descriptor.hpp"
#include "value/ascii.hpp"

namespace scriptella::postgresql {
namespace {

using Clock = std::chrono::steady_clock;

// How long a server that was asked to stop has to answer.
constexpr std::chrono::milliseconds kGrace{700};
// The server ignores a request that arrives between two statements, so it is repeated.
constexpr std::chrono::milliseconds kCancelInterval{100};

constexpr std::chrono::microseconds kGatheringNap{500};

bool awaitSocket(int socket, short events, int millis = kCheckpointMillis) noexcept {
  pollfd watched{socket, events, 0};
  return ::poll(&watched, 1, millis) > 0;
}

// Asks the server to stop a session's statement. PQcancel blocks until the server has the request, which an
// unreachable one never does, so it runs on a thread that nobody has to wait for.
class Canceller {
 public:
  explicit Canceller(PGconn* connection) : request_(std::make_shared<Request>(connection)) {}
  Canceller(const Canceller&) = delete;
  Canceller& operator=(const Canceller&) = delete;
  ~Canceller() {
    if (!thread_.joinable()) return;
    while (request_->underWay && Clock::now() < nextAt_) std::this_thread::sleep_for(std::chrono::milliseconds(1));
    request_->underWay ? thread_.detach() : thread_.join();
  }

  void askIfDue() {
    if (!request_->key || request_->underWay || Clock::now() < nextAt_) return;
    if (thread_.joinable()) thread_.join();
    nextAt_ = Clock::now() + kCancelInterval;
    request_->underWay = true;
    thread_ = std::thread([request = request_] {
      std::array<char, 256> reason{};
      PQcancel(request->key.get(), reason.data(), static_cast<int>(reason.size()));
      request->underWay = false;
    });
  }

 private:
  struct Request {
    explicit Request(PGconn* connection) : key(PQgetCancel(connection), PQfreeCancel) {}
    std::unique_ptr<PGcancel, decltype(&PQfreeCancel)> key;
    std::atomic<bool> underWay{false};
  };

  std::shared_ptr<Request> request_;
  std::thread thread_;
  Clock::time_point nextAt_;
};

// Waits on behalf of a job that has been cancelled.
class GraceWaiter final : public Waiter {
 public:
  explicit GraceWaiter(PGconn* connection) : canceller_(connection) {}

  void checkpoint() override {
    if (Clock::now() > deadline_) throw connectionLost("the server did not answer after the job was cancelled");
    canceller_.askIfDue();
  }

 private:
  Canceller canceller_;
  const Clock::time_point deadline_ = Clock::now() + kGrace;
};

// Drops what has arrived. True once the peer has closed the socket.
bool hasClosed(int socket) noexcept {
  if (!awaitSocket(socket, POLLIN)) return false;
  std::array<char, 16384> ignored;
  const ssize_t count = ::recv(socket, ignored.data(), ignored.size(), 0);
  return count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR);
}

// libpq leaves `connect_timeout` to those who poll. Zero is no limit.
std::chrono::seconds connectTimeoutOf(PGconn* connection) {
  const std::unique_ptr<PQconninfoOption, decltype(&PQconninfoFree)> options(PQconninfo(connection), PQconninfoFree);
  if (!options) throw std::bad_alloc();
  constexpr std::uint64_t kLongest = std::uint64_t{365} * 86400;
  for (const PQconninfoOption* option = options.get(); option->keyword != nullptr; ++option) {
    if (option->val == nullptr || std::string_view(option->keyword) != "connect_timeout") continue;
    return std::chrono::seconds(std::min(parseCount(option->val).value_or(0), kLongest));
  }
  return {};
}

void keepNotice(void* notices, const PGresult* notice) noexcept {
  try {
    static_cast<std::vector<std::string>*>(notices)->push_back(messageOf(notice));
  } catch (const std::bad_alloc&) {
    return;  // A notice is not worth the job.
  }
}

}  // namespace

std::uint64_t affectedRowsOf(const Result& result) noexcept {
  const std::string_view tag = PQcmdStatus(result.get());
  const std::string_view verb = tag.substr(0, tag.find(' '));
  if (verb != "INSERT" && verb != "UPDATE" && verb != "DELETE" && verb != "MERGE") return 0;
  return parseCount(tag.substr(tag.rfind(' ') + 1)).value_or(0);
}

Session::Session(const Target& target, RunContext& run) : run_(run) { connect(target); }

void Session::connect(const Target& target) {
  std::vector<const char*> keywords;
  std::vector<const char*> values;
  for (const auto& [keyword, value] : target.keywords) {
    keywords.push_back(keyword.c_str());
    values.push_back(value.c_str());
  }
  keywords.push_back(nullptr);
  values.push_back(nullptr);
  connection_.reset(PQconnectStartParams(keywords.data(), values.data(), 0));
  if (!connection_) throw std::bad_alloc();
  PQsetNoticeReceiver(get(), keepNotice, &notices_);
  PQsetErrorVerbosity(get(), PQERRORS_VERBOSE);  // The only way to learn the SQLSTATE of a refusal.
  awaitConnection();
  PQsetErrorVerbosity(get(), PQERRORS_TERSE);
  require(PQsetnonblocking(get(), 1) == 0 ? 1 : 0);
}

void Session::awaitConnection() {
  const std::chrono::seconds timeout = connectTimeoutOf(get());
  Clock::time_point deadline = Clock::now() + timeout;
  bool timedOut = false;
  auto status = PQstatus(get()) == CONNECTION_BAD ? PGRES_POLLING_FAILED : PGRES_POLLING_WRITING;
  while (status == PGRES_POLLING_READING || status == PGRES_POLLING_WRITING) {
    run_.checkpoint();
    if (awaitSocket(PQsocket(get()), status == PGRES_POLLING_READING ? POLLIN : POLLOUT)) {
      status = PQconnectPoll(get());
    } else if (timeout.count() != 0 && Clock::now() > deadline) {
      // libpq then finds this attempt failed, and goes on to the next host if there is one.
      ::shutdown(PQsocket(get()), SHUT_RDWR);
      deadline = Clock::now() + timeout;
      timedOut = true;
    }
  }
  if (status == PGRES_POLLING_OK) return;
  Error error = connectError(PQerrorMessage(get()));
  if (!timedOut || !hasState(error, state::kCannotConnect)) throw Error(error);
  throw sqlError("connection to server at \"" + std::string(PQhost(get())) + "\", port " + PQport(get()) +
                     " failed: timeout expired after " + std::to_string(timeout.count()) + " s",
                 state::kCannotConnect);
}

std::string_view Session::reported(const char* setting) const noexcept {
  const char* const value = PQparameterStatus(get(), setting);
  return value != nullptr ? value : "";
}

bool Session::misreadsBackslashes(std::string_view text) const noexcept {
  return text.find('\\') != std::string_view::npos && reported("standard_conforming_strings") != "on";
}

void Session::keepFormats() {
  if (reported("client_encoding") != "UTF8") runOwn("SET client_encoding = 'UTF8'");
  if (!reported("DateStyle").starts_with("ISO")) runOwn("SET DateStyle = ISO");
}

std::string Session::literal(std::string_view text) const {
  refuseNul(text);
  const std::unique_ptr<char, decltype(&PQfreemem)> quoted(PQescapeLiteral(get(), text.data(), text.size()), PQfreemem);
  if (!quoted) throw sqlError(std::string(trimmed(PQerrorMessage(get()))), state::kBadCharacter);
  return quoted.get();
}

Result Session::run(const std::string& statements) {
  require(PQsendQuery(get(), statements.c_str()));
  return finish();
}

Result Session::runOwn(const std::string& statements) {
  require(PQsendQuery(get(), statements.c_str()));
  return finishOwn();
}

Result Session::runToTheEnd(const std::string& statement) {
  run_.checkpoint();
  require(PQsendQuery(get(), statement.c_str()));
  Answer answer;
  try {
    collect(answer, run_);
  } catch (const Cancelled&) {
    GraceWaiter grace(get());
    collect(answer, grace);
    if (answer.error && !answer.error->isFatal()) throw;
  }
  if (answer.error) throw Error(*answer.error);
  return std::move(answer.last);
}

Result Session::finish() {
  Answer answer;
  collect(answer, run_);
  if (answer.error) throw Error(*answer.error);
  return std::move(answer.last);
}

Result Session::finishOwn() {
  try {
    return finish();
  } catch (Error& error) {
    error.markFatal();
    throw;
  }
}

void Session::collect(Answer& answer, Waiter& waiter) {
  while (Result result = next(waiter)) {
    const ExecStatusType status = PQresultStatus(result.get());
    if (status == PGRES_COPY_IN) feedCopy();
    if (status == PGRES_COPY_OUT) drainCopy(waiter);
    if (status == PGRES_FATAL_ERROR && !answer.error) {
      answer.error = errorOf(result.get());
      const std::string_view dataLine = copyData_ ? fieldOf(result.get(), PG_DIAG_CONTEXT) : "";
      if (!dataLine.empty()) answer.error->diagnostic().message.append("\n  Where: ").append(dataLine);
    }
    if (answer.error && answer.error->isFatal()) return;
    answer.last = std::move(result);
  }
}

void Session::feedCopy() {
  if (!copyData_)
    return require(PQputCopyEnd(get(), R"(its data must follow it in a script, up to a line with only \.)"));
  std::optional<Error> unreadable;
  for (;;) {
    std::string_view data;
    try {
      data = copyData_();
    } catch (const Error& error) {
      unreadable = error;
    }
    if (data.empty()) break;
    require(PQputCopyData(get(), data.data(), static_cast<int>(data.size())));
    flush();
    run_.checkpoint();
  }
  require(PQputCopyEnd(get(), unreadable ? unreadable->what() : nullptr));
}

void Session::drainCopy(Waiter& waiter) {
  for (;;) {
    char* row = nullptr;
    const int size = PQgetCopyData(get(), &row, 1);
    PQfreemem(row);
    if (size < 0) return require(size == -1 ? 1 : 0);
    if (size == 0) poll(waiter);
  }
}

void Session::require(int succeeded) {
  if (succeeded != 1) throw connectionLost(PQerrorMessage(get()));
}

bool Session::tryFlush() {
  const int left = PQflush(get());
  require(left >= 0 ? 1 : 0);
  return left == 0;
}

void Session::flush() {
  while (!tryFlush()) poll();
}

Result Session::next(Waiter& waiter) {
  while (PQisBusy(get()) != 0) poll(waiter);
  Result result(PQgetResult(get()));
  if (!notices_.empty()) passOnNotices();
  return result;
}

bool Session::poll(Waiter& waiter) {
  passOnNotices();
  waiter.checkpoint();
  require(PQstatus(get()) == CONNECTION_OK ? 1 : 0);
  // The server may be waiting for its output to be read before it reads any more, so reading never stops.
  const bool hasOutput = !tryFlush();
  const bool isReady = awaitSocket(PQsocket(get()), hasOutput ? POLLIN | POLLOUT : POLLIN);
  // The rest of a long TLS record may be waiting inside the TLS library, where the socket does not show it.
  if (isReady || PQsslInUse(get()) != 0) require(PQconsumeInput(get()));
  return isReady;
}

void Session::letInputGather() const noexcept {
  if (!awaitSocket(PQsocket(get()), POLLIN, 0)) std::this_thread::sleep_for(kGatheringNap);
}

void Session::requireAlive() {
  while (awaitSocket(PQsocket(get()), POLLIN, 0)) poll();
}

void Session::passOnNotices() {
  for (const std::string& notice : std::exchange(notices_, {})) run_.inform(notice);
}

void Session::hangUp() noexcept {
  if (!connection_) return;
  const PGTransactionStatusType status = PQtransactionStatus(get());
  const bool isBusy = status == PQTRANS_ACTIVE || PQpipelineStatus(get()) != PQ_PIPELINE_OFF;
  if (status == PQTRANS_UNKNOWN || (status == PQTRANS_IDLE && !isBusy)) return connection_.reset();
  try {
    Canceller canceller(get());
    // The server closes its end only after it has rolled back.
    const Descriptor socket = Descriptor::duplicate(PQsocket(get()));
    if (isBusy) canceller.askIfDue();
    connection_.reset();
    ::shutdown(socket.get(), SHUT_WR);
    for (const auto deadline = Clock::now() + kGrace; !hasClosed(socket.get()) && Clock::now() < deadline;) {
      if (isBusy) canceller.askIfDue();
    }
  } catch (const std::exception&) {
    connection_.reset();  // Without a spare thread or descriptor, the server rolls back in its own time.
  }
}

}  // namespace scriptella::postgresql
