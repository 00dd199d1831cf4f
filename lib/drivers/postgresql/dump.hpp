// What pg_dump writes beside SQL: the data lines after a `COPY ... FROM stdin;`, and commands for psql.
#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "driver/connection.hpp"
#include "drivers/postgresql/session.hpp"
#include "drivers/sql/options.hpp"

namespace scriptella::postgresql {

// Whether a whole script holds any of that.
bool isDump(std::string_view text, const sql::Syntax& syntax);
// A script that hands `source` to its connection's `runStream`.
std::unique_ptr<PreparedScript> prepareDump(const SourceText& source, Compiler& compiler);

// Runs whole statements. The stream has no more text.
using RunStatements = std::function<void(SourceText, SourceStream&)>;

// Runs any script in flat memory. A COPY's data goes to `session` as it stands, without substitution.
// `\restrict` and `\unrestrict` are skipped, and any other command for psql is an error.
void runDump(SourceText start, SourceStream& rest, const sql::Syntax& syntax, Session& session,
             const RunStatements& runStatements);

}  // namespace scriptella::postgresql
