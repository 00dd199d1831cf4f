// Reads `INSERT ... VALUES (1, 'a')` as `INSERT ... VALUES (?,?)` and its values. The rows of a dump, or of a script
// that pastes them with `$`, then share one prepared statement: preparing takes several times as long as inserting.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "drivers/sql/lexer.hpp"
#include "drivers/sqlite/database.hpp"
#include "drivers/sqlite/parameters.hpp"
#include "value/arena.hpp"

namespace scriptella::sqlite {

class LiteralInsert {
 public:
  explicit LiteralInsert(Database& database) : database_(database) {}

  // False unless `sql` inserts one row of literals and does no more. The results borrow it, and last until the next
  // call.
  bool read(std::string_view sql);

  [[nodiscard]] std::string_view pattern() const noexcept { return pattern_; }
  [[nodiscard]] Parameters parameters() const noexcept {
    return {values_.data(), static_cast<std::uint32_t>(values_.size())};
  }

 private:
  bool readHead(std::string_view sql);
  bool readList(sql::Lexer& lexer, int depth);
  bool readValue(sql::Lexer& lexer);
  bool readNumber(std::string_view digits, bool isNegative);
  bool readBlob(std::string_view quoted);
  std::string_view unquoted(std::string_view quoted);

  Database& database_;
  StatementHandle toReal_;
  std::string pattern_;
  std::size_t headLength_ = 0;  // Up to and with the parenthesis after VALUES.
  std::vector<Value> values_;
  Arena arena_;
};

}  // namespace scriptella::sqlite
