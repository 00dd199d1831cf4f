// Cuts a job's SQL text into statements, before anything is substituted.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "drivers/sql/options.hpp"

namespace scriptella::sql {

struct Piece {
  std::size_t offset = 0;   // Of `text` in what was split.
  std::string_view text;    // Without its separator and the blanks around it. It holds more than comments.
  bool isFinished = false;  // The database can take it as it is: it has nothing to substitute, translate or shrink.
};

// The next statement of `text` from `offset` on, which moves past it. A `;` always ends one, beside any other
// separator. Unless `isWhole`, more text may follow: a statement is given only if that cannot change it.
std::optional<Piece> nextStatement(std::string_view text, std::size_t& offset, const Syntax& syntax, bool isWhole);

// The statements in finished SQL: more than one only if pasted text holds a `;`.
std::vector<std::string_view> statementsIn(std::string_view sql, Dialect dialect);

}  // namespace scriptella::sql
