// A job's values as SQLite's. Encoding does all that needs no knowledge of the schema, on any thread; what is left
// for the job's thread is a switch over a few kinds.
#pragma once

#include <sqlite3.h>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "drivers/sql/statement.hpp"
#include "drivers/sqlite/catalog.hpp"

namespace scriptella::sqlite {

// It leaves nulls, integers, doubles, text, bytes, and the plain digits of big integers and of decimals that no double
// keeps. Any other decimal becomes a double of the form kFromDecimal, and is itself added after the parameters.
sql::StatementContext::Encoder parameterEncoder(bool datesAsMillis);
constexpr Form kFromDecimal = Form::JsonNumber;
// The form of text that spells an integer which may lie beyond 64 bits.
constexpr Form kLongDigits = Form::JsonNumber;

// The encoded parameters of one statement.
struct Parameters {
  const Value* values = nullptr;
  std::uint32_t count = 0;
};

// Whether the column that receives `value` decides how it is stored.
inline bool dependsOnColumn(const Value& value) noexcept {
  return value.kind() == Kind::Decimal || value.kind() == Kind::BigInteger ||
         (value.kind() == Kind::Double && value.form() == kFromDecimal) ||
         (value.isText() && value.form() == kLongDigits);
}

// Whether `value` goes into `column` as it is. Null stands for a place that is not the whole value of a column.
inline bool isStoredAsIs(const Value& value, const Column* column) noexcept {
  constexpr double kLargestExactInteger = 9007199254740992.0;
  if (!dependsOnColumn(value)) return true;
  if (value.isText()) return column == nullptr || column->affinity != Affinity::Numeric;
  return value.kind() == Kind::Double && (column == nullptr || (column->affinity != Affinity::Text &&
                                                                std::abs(value.asDouble()) < kLargestExactInteger));
}

// What to store in place of such a parameter. Throws Error if the column would round it.
Value storedForm(Parameters parameters, std::size_t index, const Column* column);

// The integer that SQLite would make of `text`, if that is just a few digits.
inline std::optional<std::int64_t> plainInteger(std::string_view text) noexcept {
  constexpr std::size_t kMostDigits = 18;
  if (text.empty() || text.size() > kMostDigits) return std::nullopt;
  std::int64_t number = 0;
  for (const char c : text) {
    if (!isDigit(c)) return std::nullopt;
    number = number * 10 + (c - '0');
  }
  return number;
}

// SQLite takes a null pointer for NULL, which an empty value is not.
inline const char* dataOf(const Value& value) noexcept { return value.chars().empty() ? "" : value.chars().data(); }

// Binds a value that is stored as it is. A borrowed one must last until the statement is reset.
int bind(sqlite3_stmt* statement, int number, const Value& value, sqlite3_destructor_type lifetime) noexcept;

}  // namespace scriptella::sqlite
