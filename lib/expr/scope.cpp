#include "expr/scope.hpp"

#include <charconv>

#include "value/ascii.hpp"
#include "value/errors.hpp"

namespace scriptella {
namespace {

// An address would not do: a name may still remember columns whose memory has been used again.
std::uint64_t newColumnsId() {
  static std::atomic<std::uint64_t> last{0};
  return last.fetch_add(1, std::memory_order_relaxed) + 1;
}

Scope::Found rowValue(const Value& value) {
  if (value.kind() == Kind::Fault) throw Error(std::string(value.chars()));
  return {&value, true};
}

const Value* recordKey(const Scope& scope, Columns::Keys rank, const Key& key) {
  return scope.columns->keys() == rank && scope.values[0].isMap() ? scope.values[0].find(key) : nullptr;
}

}  // namespace

Columns::Columns(std::vector<std::string> names, Keys keys)
    : names_(std::move(names)), keys_(keys), id_(newColumnsId()) {
  for (std::size_t slot = 0; slot < names_.size(); ++slot) slots_[names_[slot]] = static_cast<int>(slot);
}

int Columns::slotOf(std::string_view name) const {
  const auto found = slots_.find(name);
  return found == slots_.end() ? kNoSlot : found->second;
}

TableColumns::TableColumns(std::vector<std::string> names) : Columns(std::move(names)) {
  int slot = 0;
  for (const std::string& name : this->names()) slotsByLowerName_[lowerAscii(name)] = slot++;
}

int TableColumns::slotOf(std::string_view name) const {
  const auto found = slotsByLowerName_.find(lowerAscii(name));
  return found == slotsByLowerName_.end() ? slotOfNumber(name) : found->second;
}

int slotOfNumber(std::string_view name) noexcept {
  int number = 0;
  const auto [end, error] = std::from_chars(name.data(), name.data() + name.size(), number);
  return error == std::errc() && end == name.data() + name.size() && number > 0 ? number - 1 : Columns::kNoSlot;
}

Name::Name(std::string text)
    : text_(std::move(text)), key_(text_), isRownum_(text_ == "rownum"), isUserName_(text_ == "user.name") {}

int Name::resolve(const Columns& columns, unsigned depth) const {
  const int slot = columns.slotOf(text_);
  if (slot + 1 < 1 << kSlotBits) {
    slots_[depth % slots_.size()].store(columns.id() << kSlotBits | static_cast<std::uint64_t>(slot + 1),
                                        std::memory_order_relaxed);
  }
  return slot;
}

Scope::Found Scope::search(const Name& name, bool withBuiltIns) const {
  if (name.isRownum_) {
    for (const Scope* scope = this; scope != nullptr; scope = scope->parent) {
      if (!scope->rownum.isNull()) return {&scope->rownum, true};
    }
  }
  const Scope* scope = this;
  unsigned depth = 0;
  for (; scope->parent != nullptr; scope = scope->parent, ++depth) {
    const auto slot = static_cast<std::uint32_t>(name.slotIn(*scope->columns, depth));
    if (slot < scope->width) return rowValue(scope->values[slot]);
    if (const Value* const field = recordKey(*scope, Columns::Keys::First, name.key_)) return rowValue(*field);
  }
  // Under records, `${user.name}` is far more likely a key than the login name.
  if (name.isUserName_ && hasOptionalKeys()) withBuiltIns = false;
  if (environment->caller != nullptr) {
    if (const Found found = environment->caller->search(name, false); found.value != nullptr) return found;
  }
  if (const int slot = name.slotIn(*scope->columns, depth); slot != Columns::kNoSlot) {
    const auto& properties = static_cast<const PropertyColumns&>(*scope->columns);
    if (withBuiltIns || !properties.isBuiltIn(slot)) return {scope->values + slot, properties.isRowData(slot)};
  }
  for (scope = this; scope->parent != nullptr; scope = scope->parent) {
    if (const Value* const field = recordKey(*scope, Columns::Keys::Last, name.key_)) return rowValue(*field);
  }
  return {};
}

void Scope::noteUndefined(std::string_view name) const {
  for (const Scope* scope = this; scope != nullptr; scope = scope->parent) scope->columns->onUndefined(name);
}

bool Scope::hasOptionalKeys() const noexcept {
  for (const Scope* scope = this; scope != nullptr; scope = scope->parent) {
    if (scope->columns->keys() != Columns::Keys::None) return true;
  }
  return environment->caller != nullptr && environment->caller->hasOptionalKeys();
}

Value Scope::sourceName() const {
  for (const Scope* scope = this; scope != nullptr; scope = scope->parent) {
    const Value* const name = scope->origin != nullptr ? scope->origin->sourceName() : nullptr;
    if (name != nullptr) return name->borrowed();
  }
  return {};
}

}  // namespace scriptella
