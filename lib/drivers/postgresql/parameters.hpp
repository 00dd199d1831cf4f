// Values on their way to the server: which type each has there, and the text that spells it.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "drivers/postgresql/types.hpp"
#include "drivers/sql/statement.hpp"

namespace scriptella::postgresql {

// The StatementContext::Encoder. Everything else here takes the values that it leaves.
// A list or map becomes JSON text, since only `spell` knows whether an array is wanted.
void encodeParameters(const sql::StatementContext& context, const Scope& scope, Payload& payload, std::size_t first);

// The type that a value has where nothing else decides. Null and text have none.
Oid typeOf(const Value& value) noexcept;

// Whether a column of that type can read the value from its text, just as if the value came with its own type and was
// assigned. It cannot read 1.5 as an `integer`, which assigning rounds.
bool fillsAsText(const Value& value, Oid column) noexcept;

// The text from which `type` reads a value that is not null. It lies in the value or in `scratch`.
std::string_view spell(const Value& value, const Type& type, const TimeZone& zone, Buffer& scratch);

// The parameters of one execution, as libpq takes them.
class Arguments {
 public:
  // Gives the error of a value that cannot be sent. It may borrow from `values`.
  [[nodiscard]] std::optional<Error> bind(std::span<const Value> values, std::span<const Type> types,
                                          const TimeZone& zone);

  [[nodiscard]] int count() const noexcept { return static_cast<int>(values_.size()); }
  [[nodiscard]] const char* const* values() const noexcept { return values_.data(); }
  [[nodiscard]] const int* lengths() const noexcept { return lengths_.data(); }
  [[nodiscard]] const int* formats() const noexcept { return formats_.data(); }
  [[nodiscard]] std::size_t byteCount() const noexcept { return byteCount_; }

 private:
  std::vector<const char*> values_;
  std::vector<int> lengths_;
  std::vector<int> formats_;
  std::size_t byteCount_ = 0;
  Buffer texts_;
  Buffer scratch_;
};

}  // namespace scriptella::postgresql
