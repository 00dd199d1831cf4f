// What pg_dump writes beside SQL: the data lines after a `COPY ... FROM stdin;`, and commands for psql.
#pragma once

#include <memory>
#include <string_view>

#include "driver/connection.hpp"
#include "drivers/postgresql/session.hpp"
#include "drivers/sql/splitter.hpp"

namespace scriptella::postgresql {

// Whether it is such a COPY, or starts with such a command.
bool isMoreThanSql(const sql::Piece& piece);
// Whether a whole script holds any of that.
bool isDump(std::string_view text, const sql::Syntax& syntax);
// A script that hands `source` to its connection's `runStream`.
std::unique_ptr<PreparedScript> prepareDump(const SourceText& source, Compiler& compiler);

// Drops a `\restrict` or `\unrestrict` line from the front, and throws for any other command. False if none is there.
bool skipCommand(SourceText& source);

class NothingMore final : public SourceStream {
 public:
  bool readMore(SourceText& /*source*/) override { return false; }
};

// While it lives, a COPY on `session` takes its data from the front of the script, as it stands and in flat memory.
// `source` starts right after the COPY's separator.
class DataLines {
 public:
  DataLines(SourceText& source, SourceStream& rest, Session& session);
  DataLines(const DataLines&) = delete;
  DataLines& operator=(const DataLines&) = delete;
  ~DataLines() { session_.offerCopyData({}); }

 private:
  std::string_view next();
  void skipRestOfLine();
  [[nodiscard]] std::size_t endOfData() const;

  SourceText& source_;
  SourceStream& rest_;
  Session& session_;
  bool hasStarted_ = false;
  bool isWhole_ = false;
  std::size_t handedOut_ = 0;
};

}  // namespace scriptella::postgresql
