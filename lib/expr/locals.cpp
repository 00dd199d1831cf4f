#include "expr/locals.hpp"

#include <algorithm>

namespace scriptella::expr {

Locals::Locals(const Symbols& symbols)
    : symbols_(symbols), namesByNumber_(symbols.locals.size()), positions_(symbols.locals.size(), kUnassigned) {
  for (const auto& [name, number] : symbols.locals) namesByNumber_[static_cast<std::size_t>(number)] = name;
}

const Value* Locals::find(std::string_view name) const {
  if (const auto known = symbols_.locals.find(name); known != symbols_.locals.end()) return find(known->second);
  const auto computed = computedPositions_.find(name);
  return computed == computedPositions_.end() ? nullptr : &values_[static_cast<std::size_t>(computed->second)];
}

void Locals::set(int number, const Value& value) {
  const auto index = static_cast<std::size_t>(number);
  store(positions_[index], namesByNumber_[index], value);
}

void Locals::set(std::string_view name, const Value& value) {
  if (const auto known = symbols_.locals.find(name); known != symbols_.locals.end()) return set(known->second, value);
  auto& [keptName, position] = *computedPositions_.try_emplace(std::string(name), kUnassigned).first;
  store(position, keptName, value);
}

void Locals::store(int& position, std::string_view name, const Value& value) {
  if (position != kUnassigned) {
    values_[static_cast<std::size_t>(position)] = value;
    return;
  }
  names_.push_back(name);
  values_.push_back(value);
  position = static_cast<int>(values_.size()) - 1;
  columns_ = nullptr;
}

void Locals::start(const RowHandler& rows) {
  std::fill(positions_.begin(), positions_.end(), kUnassigned);
  computedPositions_.clear();
  names_.clear();
  values_.clear();
  columns_ = nullptr;
  rows_ = &rows;
  inRow_ = false;
}

void Locals::emitRow() {
  if (columns_ == nullptr) columns_ = &columns();
  inRow_ = true;
  (*rows_)(*columns_, values_);
  inRow_ = false;
}

const Columns& Locals::columns() {
  constexpr std::size_t kMostRemembered = 16;
  for (const std::unique_ptr<Columns>& known : recentColumns_) {
    if (std::equal(names_.begin(), names_.end(), known->names().begin(), known->names().end())) return *known;
  }
  if (recentColumns_.size() == kMostRemembered) recentColumns_.erase(recentColumns_.begin());
  return *recentColumns_.emplace_back(
      std::make_unique<Columns>(std::vector<std::string>(names_.begin(), names_.end())));
}

}  // namespace scriptella::expr
