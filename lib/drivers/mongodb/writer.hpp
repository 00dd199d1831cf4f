// Sends runs of writes as ordered bulk requests, with the outcome of sending each alone.
#pragma once

#include <cstddef>
#include <string>

#include "driver/connection.hpp"
#include "drivers/mongodb/bulk.hpp"

namespace scriptella::mongodb {

// Makes `error`, which is fatal, say that `count` effects from the next one on may or may not have been applied.
void failUncertainly(Applied& applied, Error error, std::size_t count);

class Writer {
 public:
  Writer(Server& server, Waiter& waiter, std::size_t batchSize);

  // Applies effects from `applied.count` on, up to the first that is not a write or fails, and adds to `applied`.
  // Throws Cancelled, with `applied` up to date.
  void write(Effects effects, Applied& applied);

 private:
  // One write: an insert may hold several.
  struct Position {
    std::size_t effect = 0;
    std::size_t offset = 0;  // In its documents.
  };
  struct Parcel {
    std::optional<Bulk> bulk;
    bool isMixed = false;
    Action action = Action::Insert;  // Of the first write.
    std::string collection;          // The same.
    std::vector<Position> writes;
    Position end;
    std::size_t saves = 0;
    bool savesByInsert = false;
  };

  [[nodiscard]] Parcel pack(Effects effects, Position from) const;
  void gather(Effects effects, Parcel& parcel, WriteList& list) const;
  // Where to go on from, unless `applied` gets an error.
  Position settle(const Parcel& parcel, const Outcome& outcome, Effects effects, Applied& applied);

  Server& server_;
  Waiter& waiter_;
  const std::size_t batchSize_;
  // The size of the next request. It shrinks after a failure, since all that was sent behind that write is wasted.
  std::size_t window_;
  bool mayMix_;  // Whether one request may hold writes of several kinds, or for several collections.
  ProvenTargets mixable_;
  // Where recent saves have all been new documents. An insert is several times as fast as an upsert and has the same
  // result, unless it fails; then that save is sent again as an upsert.
  std::string freshCollection_;
};

}  // namespace scriptella::mongodb
