#include "drivers/mongodb/writer.hpp"

#include <algorithm>

#include "drivers/mongodb/bson_reader.hpp"
#include "drivers/mongodb/reply.hpp"

namespace scriptella::mongodb {
namespace {

// The server's maxWriteBatchSize.
constexpr std::size_t kMostWrites = 100'000;
// So many new documents in a row suggest that the next ones are new too.
constexpr std::size_t kFreshSaves = 16;
// How long a cancelled job waits for the request under way, so that the report can count it.
constexpr std::chrono::milliseconds kCancelPatience{250};

}  // namespace

void failUncertainly(Applied& applied, Error error, std::size_t count) {
  // For several, the engine adds their rows.
  if (count == 1) error.diagnostic().message += "; it is unknown whether this write was stored";
  applied.error = std::move(error.markFatal());
  applied.uncertain = count;
}

Writer::Writer(Server& server, Waiter& waiter, std::size_t batchSize)
    : server_(server),
      waiter_(waiter),
      batchSize_(std::min(batchSize, kMostWrites)),
      window_(batchSize_),
      mayMix_(server.takesMixedWrites()) {}

void Writer::write(Effects effects, Applied& applied) {
  Parcel parcel = pack(effects, {applied.count, 0});
  while (!parcel.writes.empty()) {
    auto answer =
        server_.submit([bulk = std::move(*parcel.bulk)](Client& client) mutable { return bulk.send(client); });
    Parcel next = pack(effects, parcel.end);  // While the server works.
    Outcome outcome;
    try {
      outcome = server_.await(answer, waiter_);
    } catch (const Cancelled&) {
      if (answer.wait_for(kCancelPatience) == std::future_status::ready) settle(parcel, answer.get(), effects, applied);
      applied.error.reset();
      applied.uncertain = 0;
      throw;
    } catch (const Error& lost) {
      outcome.error = lost;
    }
    const Position resume = settle(parcel, outcome, effects, applied);
    if (applied.error) return;
    waiter_.checkpoint();
    parcel = outcome.error ? pack(effects, resume) : std::move(next);
  }
  applied.count = parcel.end.effect;
}

Writer::Parcel Writer::pack(Effects effects, Position from) const {
  Parcel parcel;
  parcel.end = from;
  WriteList list(mixable_);
  gather(effects, parcel, list);
  if (parcel.writes.empty()) return parcel;
  parcel.bulk.emplace(list, server_.database());
  parcel.action = list.writes().front().action;
  parcel.collection = list.writes().front().collection;
  parcel.isMixed = list.isMixed();
  return parcel;
}

void Writer::gather(Effects effects, Parcel& parcel, WriteList& list) const {
  Position& at = parcel.end;
  for (; at.effect < effects.size(); at = {at.effect + 1, 0}) {
    const Request request(effects[at.effect]->bytes());
    if (!request.isWrite()) break;
    const bool byInsert = request.action == Action::Save && request.collection == freshCollection_;
    Request write = request;
    if (byInsert) write.action = Action::Insert;
    for (std::string_view rest = request.documents.substr(at.offset); !rest.empty();) {
      write.documents = write.action == Action::Insert ? takeDocument(rest) : std::exchange(rest, {});
      if (parcel.writes.size() == window_ || !list.add(write)) return;
      parcel.writes.push_back(at);
      parcel.saves += request.action == Action::Save ? 1 : 0;
      parcel.savesByInsert |= byInsert;
      at.offset += write.documents.size();
    }
  }
}

Writer::Position Writer::settle(const Parcel& parcel, const Outcome& outcome, Effects effects, Applied& applied) {
  const std::size_t count = parcel.writes.size();
  if (!outcome.error) {
    applied.affectedRows += outcome.affected;
    applied.count = parcel.end.effect;
    if (mayMix_) mixable_.add(parcel.action, parcel.collection);
    if (count == window_) window_ = std::min(2 * window_, batchSize_);
    if (count >= kFreshSaves && parcel.saves == count && outcome.upserted == count && !server_.isSharded()) {
      freshCollection_ = parcel.collection;
    }
    return parcel.end;
  }
  const std::size_t stored = std::min(outcome.failedWrite.value_or(0), count - 1);
  if (outcome.error->isFatal() || !(outcome.failedWrite || isRefusal(*outcome.error, parcel.isMixed))) {
    applied.count = parcel.writes.front().effect;
    failUncertainly(applied, *outcome.error, parcel.writes.back().effect - applied.count + 1);
    return parcel.writes.front();
  }
  const Position failed = parcel.writes[stored];
  applied.affectedRows += outcome.affected;
  applied.count = failed.effect;
  window_ = std::clamp<std::size_t>(2 * stored, 1, batchSize_);
  if (parcel.isMixed && !outcome.failedWrite) {
    mayMix_ = false;  // The server may know the command and still not allow it, as during an upgrade.
    mixable_ = {};
  } else if (parcel.savesByInsert && Request(effects[failed.effect]->bytes()).action == Action::Save) {
    freshCollection_.clear();
  } else if (outcome.failedWrite || count == 1) {
    applied.error = outcome.error;
  }  // Otherwise the request was refused as a whole, and smaller ones will show which write is to blame.
  return failed;
}

}  // namespace scriptella::mongodb
