// Sends the rows of a plain INSERT as one COPY, which is applied whole or not at all.
#pragma once

#include <optional>

#include "driver/connection.hpp"
#include "drivers/postgresql/merge_plan.hpp"

namespace scriptella::postgresql {

// Fewer rows go faster in a pipeline.
constexpr std::size_t kFewestCopied = 16;

class Copier {
 public:
  struct Attempt {
    std::size_t rows = 0;        // How many were sent. It stops before one that COPY would not read as INSERT does.
    std::optional<Error> error;  // Then none of them is applied.
    std::size_t line = 0;        // The row that the error is about, from 1, if the server says. Not always the first.
  };

  Copier(Session& session, const TimeZone& zone) : session_(session), zone_(zone) {}

  // Sends nothing if that would be fewer than kFewestCopied. It needs a transaction, and leaves that usable.
  Attempt copy(CopyPlan& plan, Effects effects);

 private:
  // Adds rows to `chunk_` until it is full, the effects end or one does not fit. Gives their number.
  std::size_t encode(const CopyPlan& plan, Effects effects);
  bool encodeRow(const CopyPlan& plan, std::span<const Value> parameters);
  std::size_t encodeFirstChunk(const CopyPlan& plan, Effects effects);
  std::size_t stream(const CopyPlan& plan, Effects effects, std::size_t encoded);
  void sendChunk();

  Session& session_;
  const TimeZone& zone_;
  Buffer chunk_;
  Buffer scratch_;
};

}  // namespace scriptella::postgresql
