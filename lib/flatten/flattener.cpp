#include "flatten/flattener.hpp"

#include <charconv>

#include "value/errors.hpp"
#include "value/json/key_tags.hpp"

namespace scriptella {

Flattener::Flattener(const FlattenRules& rules) : rules_(rules), nodes_(1) {}

std::size_t Flattener::StepHash::operator()(const Step& step) const noexcept {
  return std::hash<std::string_view>{}(step.key) + 31 * std::hash<const Node*>{}(step.parent);
}

void Flattener::startBatch() {
  // Paths that lead to no scalar are no columns, so nothing else limits their number.
  constexpr std::size_t kMostRemembered = 1 << 16;
  recordsBeforeBatch_ = record_;
  if (nodes_.size() <= kMostRemembered + 4 * fields_.size()) return;
  recent_ = {};
  children_.clear();
  fields_.clear();
  nodes_.assign(1, Node());
}

Flattener::Node& Flattener::child(Node& parent, std::string_view key) {
  if (const auto found = children_.find({&parent, key}); found != children_.end()) return *found->second;
  Node& node = nodes_.emplace_back(Node{&parent, std::string(key)});
  children_.emplace(Step{&parent, node.key}, &node);
  return node;
}

// Few keys, in any order, are found among the recent ones. Many, in one order, by `guess`.
[[gnu::always_inline]] inline Flattener::Node& Flattener::member(Node& parent, std::string_view key, Node*& guess) {
  Node*& recent = recent_[((sketchOfKey(key) >> 22) + reinterpret_cast<std::uintptr_t>(&parent) / 8) % recent_.size()];
  if (recent != nullptr && recent->parent == &parent && sameText(recent->key, key)) return *recent;
  if (guess == nullptr || !sameText(guess->key, key)) guess = &child(parent, key);
  recent = guess;
  return *guess;
}

[[gnu::noinline]] void Flattener::addElement(Node& list) {
  list.elements.push_back(&child(list, std::to_string(list.elements.size() + 1)));
}

Flattener::NamedField& Flattener::addField(Node& node) {
  std::vector<const Node*> path;
  for (const Node* step = &node; step->parent != nullptr; step = step->parent) path.push_back(step);
  std::string name = path.empty() ? "value" : path.back()->key;
  for (std::size_t i = path.size(); i > 1; --i) name.append(rules_.separator).append(path[i - 2]->key);
  node.field = &*fields_.try_emplace(std::move(name)).first;
  return *node.field;
}

// The recursion is as deep as the record, and the reader limits that.
template <typename Visit>
void Flattener::walk(Node& node, const Value& container, const Visit& visit) {
  Node** guess = &node.firstMember;
  const bool isMap = container.isMap();
  for (std::size_t i = 0; i < container.size(); ++i) {
    Node* inner = nullptr;
    if (isMap) {
      inner = &member(node, container.keyAt(i).chars(), *guess);
      guess = &inner->nextMember;
    } else {
      if (i == node.elements.size()) addElement(node);
      inner = node.elements[i];
    }
    const Value& value = isMap ? container.valueAt(i) : container.elements()[i];
    if (value.isContainer()) {
      walk(*inner, value, visit);
    } else {
      visit(fieldAt(*inner), value);
    }
  }
}

template <typename Visit>
void Flattener::walkRecord(const Value& record, std::string_view prefix, const Visit& visit) {
  Node& root = prefix.empty() ? nodes_.front() : child(nodes_.front(), prefix);
  if (record.isContainer()) return walk(root, record, visit);
  visit(fieldAt(root), record);
}

void Flattener::survey(const Value& record, std::string_view prefix, std::vector<std::string>& names) {
  ++record_;
  const auto meetFirst = [&](const NamedField& field) __attribute__((noinline)) {
    if (field.second.lastRecord == record_) {
      throw Error("two values of the record are both named " + inQuotes(field.first) +
                  "; choose a separator other than " + inQuotes(rules_.separator));
    }
    if (names.size() >= rules_.maxFields) throw tooManyFields(rules_);
    names.push_back(field.first);
  };
  walkRecord(record, prefix, [&](NamedField& field, const Value& /*scalar*/) {
    const std::uint64_t last = field.second.lastRecord;
    if (last == record_ || last <= recordsBeforeBatch_) meetFirst(field);
    field.second.lastRecord = record_;
  });
}

inline Value Flattener::cellOf(const Value& scalar, Arena& arena) const {
  if (scalar.isText() || rules_.keepsTypes) return scalar.borrowed();
  const auto plainText = [](std::string_view text) { return Value::view(Kind::Text, text, Form::Unescaped); };
  if (scalar.isNull()) return plainText("");
  if (scalar.kind() == Kind::Boolean) {
    if (rules_.noFrills) return plainText(scalar.asBoolean() ? "True" : "False");
    return plainText(scalar.asBoolean() ? "true" : "false");
  }
  if (scalar.kind() != Kind::Integer) return plainText(scalar.chars());
  if (scalar.form() == Form::NegativeZero) return plainText("-0");
  constexpr std::size_t kLongestInteger = 20;
  char* const digits = arena.allocate<char>(kLongestInteger);
  return plainText({digits, std::to_chars(digits, digits + kLongestInteger, scalar.asInteger()).ptr});
}

Value* Flattener::flatten(const Value& record, std::string_view prefix, const FlatColumns& columns, Arena& arena) {
  const std::size_t width = columns.names().size();
  auto* const cells = arena.allocate<Value>(width + 1);
  const Value missing = cellOf(Value(), arena);
  for (std::size_t slot = 0; slot < width; ++slot) new (cells + slot) Value(missing.borrowed());
  walkRecord(record, prefix, [&](NamedField& field, const Value& scalar) {
    if (field.second.slot == kUnknown) field.second.slot = columns.slotOf(field.first);
    new (cells + field.second.slot) Value(cellOf(scalar, arena));
  });
  return cells;
}

}  // namespace scriptella
