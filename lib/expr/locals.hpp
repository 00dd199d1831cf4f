// The variables that one run of a program has assigned, in that order.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "expr/node.hpp"

namespace scriptella::expr {

class Locals {
 public:
  using RowHandler = std::function<void(const Columns&, std::span<const Value>)>;

  // `symbols` has numbered every name in the program's text.
  explicit Locals(const Symbols& symbols);

  // Null if the variable has not been assigned. Valid until the next assignment.
  [[nodiscard]] const Value* find(int number) const noexcept {
    const int position = positions_[static_cast<std::size_t>(number)];
    return position == kUnassigned ? nullptr : &values_[static_cast<std::size_t>(position)];
  }
  [[nodiscard]] const Value* find(std::string_view name) const;
  void set(int number, const Value& value);
  void set(std::string_view name, const Value& value);

  // Forgets the variables of the last run. `rows` takes the rows of this one.
  void start(const RowHandler& rows);
  // `query.next()`.
  void emitRow();
  // Whether what is being thrown comes from the nested elements, and not from the program.
  [[nodiscard]] bool isInRow() const noexcept { return inRow_; }

 private:
  static constexpr int kUnassigned = -1;

  void store(int& position, std::string_view name, const Value& value);
  const Columns& columns();

  const Symbols& symbols_;
  std::vector<std::string_view> namesByNumber_;
  std::vector<int> positions_;                                 // By number.
  std::map<std::string, int, std::less<>> computedPositions_;  // Of names that are not in the program's text.
  std::vector<std::string_view> names_;
  std::vector<Value> values_;

  // Runs mostly assign the same variables, and the nested elements remember where a name is in columns that they know.
  std::vector<std::unique_ptr<Columns>> recentColumns_;
  const Columns* columns_ = nullptr;
  const RowHandler* rows_ = nullptr;
  bool inRow_ = false;
};

}  // namespace scriptella::expr
