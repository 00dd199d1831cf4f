#include "drivers/postgresql/pipeline.hpp"

#include <cerrno>

#include "drivers/postgresql/errors.hpp"

namespace scriptella::postgresql {
namespace {

// Small enough that the server starts early, large enough to spare system calls.
constexpr std::size_t kSendBytes = std::size_t{16} << 10;
// About what the protocol adds to a command.
constexpr std::size_t kFramingBytes = 64;

}  // namespace

Pipeline::Pipeline(Session& session) : session_(session) { session_.require(PQenterPipelineMode(session_.get())); }

void Pipeline::control(const char* sql) {
  add(PQsendQueryParams(session_.get(), sql, 0, nullptr, nullptr, nullptr, nullptr, 0), Command::Control, 0);
}

void Pipeline::execute(std::string_view sql) {
  add(PQsendQueryParams(session_.get(), sql.data(), 0, nullptr, nullptr, nullptr, nullptr, 0), Command::Statement,
      sql.size());
}

void Pipeline::execute(std::string_view sql, std::span<const Oid> types, const Arguments& arguments) {
  add(PQsendQueryParams(session_.get(), sql.data(), arguments.count(), types.data(), arguments.values(),
                        arguments.lengths(), arguments.formats(), 0),
      Command::Statement, sql.size() + arguments.byteCount());
}

void Pipeline::execute(const std::string& name, const Arguments& arguments) {
  add(PQsendQueryPrepared(session_.get(), name.c_str(), arguments.count(), arguments.values(), arguments.lengths(),
                          arguments.formats(), 0),
      Command::Statement, arguments.byteCount());
}

void Pipeline::prepare(const std::string& name, const std::string& sql, std::span<const Oid> types) {
  add(PQsendPrepare(session_.get(), name.c_str(), sql.c_str(), static_cast<int>(types.size()), types.data()),
      Command::Statement, sql.size());
}

void Pipeline::describe(const std::string& name) {
  add(PQsendDescribePrepared(session_.get(), name.c_str()), Command::Description, 0);
}

void Pipeline::add(int wasQueued, Command command, std::size_t bytes) {
  session_.require(wasQueued);
  commands_.push_back(command);
  unsentBytes_ += bytes + kFramingBytes;
  if (unsentBytes_ < kSendBytes) return;
  unsentBytes_ = 0;
  while (!session_.tryFlush()) {
    session_.poll();
    readArrived();
  }
  session_.require(PQconsumeInput(session_.get()));
  readArrived();
}

Pipeline::Outcome Pipeline::finish() {
  session_.require(PQpipelineSync(session_.get()));
  commands_.push_back(Command::Sync);
  while (answered_ < commands_.size()) {
    if (!session_.poll() && lackedMemory_) throw connectionLost("out of memory");
    readArrived();
  }
  session_.require(PQexitPipelineMode(session_.get()));
  return std::move(outcome_);
}

void Pipeline::readArrived() {
  while (answered_ < commands_.size()) {
    errno = 0;
    // This is in time only before libpq has looked at the command's answer.
    if (std::exchange(awaitsFirstResult_, false)) PQsetSingleRowMode(session_.get());
    const bool isBusy = PQisBusy(session_.get()) != 0;
    Result result = isBusy ? Result() : session_.next();
    lackedMemory_ |= errno == ENOMEM;
    if (isBusy) return;
    // A null follows each command's results, but not the end of the pipeline.
    const bool isLast = !result || PQresultStatus(result.get()) == PGRES_PIPELINE_SYNC;
    if (!isLast) {
      take(std::move(result));
    } else if (result || commands_[answered_] != Command::Sync) {
      ++answered_;
      awaitsFirstResult_ = true;
    } else {
      session_.require(PQstatus(session_.get()) == CONNECTION_OK ? 1 : 0);
    }
  }
}

void Pipeline::take(Result result) {
  const Command command = commands_[answered_];
  switch (PQresultStatus(result.get())) {
    case PGRES_SINGLE_TUPLE:
    case PGRES_PIPELINE_ABORTED:
      return;
    case PGRES_FATAL_ERROR: {
      Error error = errorOf(result.get());
      if (error.isFatal() || command == Command::Control) throw Error(error.markFatal());
      // Outside a transaction, a deferred constraint fails a statement that has been answered.
      if (command == Command::Sync) outcome_ = {};
      outcome_.error = std::move(error);
      return;
    }
    default:
      if (command == Command::Control) return;
      ++outcome_.succeeded;
      outcome_.affectedRows += affectedRowsOf(result);
      if (command == Command::Description) outcome_.description = std::move(result);
  }
}

}  // namespace scriptella::postgresql
