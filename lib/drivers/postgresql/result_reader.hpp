// Hands a query's rows to its nested elements, in flat memory.
//
// Rows stream from the socket while the elements run. If those need the session themselves, the result is first taken
// off it, into a temporary file if it is large. So the query sees none of their writes, and outlives their COMMIT.
#pragma once

#include <cstdint>

#include "driver/query.hpp"
#include "drivers/postgresql/statement_cache.hpp"

namespace scriptella::postgresql {

struct QueryOutcome {
  std::uint64_t affectedRows = 0;
  bool wasSmall = false;
  std::optional<Error> error;  // The query's own. What the nested elements throw passes through.
};

// The query has just been sent, in single-row mode or as COPY TO STDOUT.
// With `releasesSession`, the session is idle before the first row is handed on, and a query that fails has no rows.
// The same holds without a `layout`, which is then taken from the first row: that needs single-row mode.
QueryOutcome readResult(Session& session, StatementCache& cache, std::shared_ptr<const Layout> layout,
                        const TimeZone& zone, RowConsumer& rows, bool releasesSession);

}  // namespace scriptella::postgresql
