#include "expr/access_nodes.hpp"

#include <algorithm>
#include <cstdlib>

#include "expr/locals.hpp"
#include "expr/members.hpp"
#include "expr/operator_nodes.hpp"
#include "value/errors.hpp"
#include "value/text.hpp"
#include "value/utf8.hpp"

namespace scriptella::expr {
namespace {

constexpr std::string_view kEnvironmentPrefix = "env.";
// Each part of a name is kept with all that precede it, so their number must be bounded.
constexpr std::size_t kMostNameParts = 200;

// Whether a missing member of this is just null, and not a sign that the whole dotted name is meant.
bool hasMembers(const Value& value) { return value.isContainer() || value.isNull() || value.form() == Form::ErrorText; }

std::vector<std::string_view> partsOf(std::string_view name) {
  std::vector<std::string_view> parts;
  for (std::size_t dot = 0; (dot = name.find('.')) != std::string_view::npos; name.remove_prefix(dot + 1)) {
    parts.push_back(name.substr(0, dot));
  }
  parts.push_back(name);
  return parts;
}

// Whether `$name` may stand for members of a variable. `$a.` and `$5.00` do not.
bool isMemberPath(const std::vector<std::string_view>& parts) {
  return parts.size() > 1 && parts.size() <= kMostNameParts && slotOfNumber(parts.front()) == Columns::kNoSlot &&
         std::none_of(parts.begin(), parts.end(), [](std::string_view part) { return part.empty(); });
}

[[gnu::noinline]] Value undefined(Frame& frame, NameUse& use) {
  frame.scope.noteUndefined(use.name);
  frame.lastUndefined = &use;
  return {};
}

// One name, which may be a program's own variable.
class Variable {
 public:
  Variable(const std::string& name, int local) : name_(name), local_(local) {}

  // Where the value lies, or null. `rowData` is false only for a property.
  [[gnu::always_inline]] Scope::Found locate(Frame& frame) const {
    if (const Value* const own = local_ == Symbols::kNotLocal ? nullptr : frame.locals->find(local_))
      return {own, true};
    const Scope::Found found = frame.scope.find(name_);
    frame.rowData |= found.rowData;
    return found;
  }

  bool read(Frame& frame, Value& value) const {
    const Scope::Found found = locate(frame);
    if (found.value != nullptr) value = valueOf(found);
    return found.value != nullptr;
  }

  // A program's variable or a record's key may be assigned while its value is in use, so only a property's is borrowed.
  static Value valueOf(Scope::Found found) { return found.rowData ? *found.value : found.value->borrowed(); }

  void assign(Frame& frame, const Value& value) const {
    if (local_ == Symbols::kNotLocal) {
      throw Error("the variable " + inQuotes(name_.text()) + " can be assigned only in the jexl driver");
    }
    frame.locals->set(local_, value);
  }

 private:
  Name name_;
  int local_;
};

[[gnu::noinline]] Value followByValue(Value value, std::span<const Member> members, const TimeZone& zone) {
  for (const Member& member : members) value = member.of(value, zone);
  return value;
}

// `members`, one after the other. Nothing is copied on the way through maps and lists.
[[gnu::always_inline]] inline Value follow(const Value& start, std::span<const Member> members, const Scope& scope) {
  const Value* owner = &start;
  for (auto member = members.begin(); member != members.end(); ++member) {
    const Value* const next = owner->isContainer() ? member->in(*owner) : nullptr;
    if (next == nullptr) return owner->isMap() ? Value() : followByValue(*owner, {member, members.end()}, scope.zone());
    owner = next;
  }
  return *owner;
}

class SimpleName final : public Node {
 public:
  SimpleName(const std::string& name, int local, NameUse& use) : variable_(name, local), use_(use) {}

  Value evaluate(Frame& frame) const override {
    const Scope::Found found = variable_.locate(frame);
    if (found.value == nullptr) return undefined(frame, use_);
    use_.wasDefined.raise();
    return Variable::valueOf(found);
  }
  [[nodiscard]] bool isName() const override { return true; }
  [[nodiscard]] bool isAssignable() const override { return true; }
  void assign(Frame& frame, const Value& value) const override { variable_.assign(frame, value); }

 private:
  const Variable variable_;
  NameUse& use_;
};

class Path final : public Node {
 public:
  Path(const std::vector<std::string_view>& parts, NameUse& use, Symbols& symbols) : use_(use) {
    std::string name;
    for (const std::string_view part : parts) {
      if (!name.empty()) members_.emplace_back(part);
      name.append(name.empty() ? "" : ".").append(part);
      prefixes_.emplace_back(name, symbols.localNumber(name));
    }
  }

  Value evaluate(Frame& frame) const override {
    const Scope::Found root = prefixes_.front().locate(frame);
    if (root.value == nullptr || !hasMembers(*root.value)) return evaluateDotted(frame, root);
    use_.wasDefined.raise();
    return follow(*root.value, members_, frame.scope);
  }

  [[nodiscard]] bool isName() const override { return true; }
  [[nodiscard]] bool isAssignable() const override { return true; }

  void assign(Frame& frame, const Value& value) const override {
    for (std::size_t i = 0; i < members_.size(); ++i) {
      Value root;
      if (!prefixes_[i].read(frame, root) || !root.isContainer()) continue;
      const auto between = std::span(members_).subspan(i, members_.size() - i - 1);
      return members_.back().assign(follow(root, between, frame.scope), value);
    }
    prefixes_.back().assign(frame, value);
  }

 private:
  // Where a member gives nothing, the name so far is tried as a variable.
  [[gnu::noinline]] Value evaluateDotted(Frame& frame, Scope::Found root) const {
    Value value = root.value != nullptr ? Variable::valueOf(root) : Value();
    bool found = false;
    for (std::size_t i = 0; i < members_.size(); ++i) {
      value = members_[i].of(value, frame.scope.zone());
      found = !value.isNull() || prefixes_[i + 1].read(frame, value);
    }
    if (!found) return undefined(frame, use_);
    use_.wasDefined.raise();
    return value;
  }

  std::vector<Variable> prefixes_;  // `a`, `a.b`, `a.b.c`.
  std::vector<Member> members_;     // `b`, `c`.
  NameUse& use_;
};

// A name as `$name` finds it.
class Lookup {
 public:
  explicit Lookup(const std::string& name) : whole_(name, Symbols::kNotLocal) {
    if (name.find('.') == std::string::npos) return;
    const std::vector<std::string_view> parts = partsOf(name);
    if (!isMemberPath(parts)) return;
    root_.emplace(std::string(parts.front()), Symbols::kNotLocal);
    for (const std::string_view part : std::span(parts).subspan(1)) members_.emplace_back(part);
  }

  bool read(Frame& frame, Value& value) const {
    if (whole_.read(frame, value)) return true;
    Value root;
    if (!root_ || !root_->read(frame, root) || !hasMembers(root)) return false;
    value = follow(root, members_, frame.scope);
    return true;
  }

 private:
  Variable whole_;
  std::optional<Variable> root_;
  std::vector<Member> members_;
};

class DottedReference final : public Node {
 public:
  DottedReference(const std::string& name, NameUse& use) : lookup_(name), use_(use) {}

  Value evaluate(Frame& frame) const override {
    Value value;
    if (!lookup_.read(frame, value)) return undefined(frame, use_);
    use_.wasDefined.raise();
    return value;
  }
  [[nodiscard]] bool isName() const override { return true; }

 private:
  const Lookup lookup_;
  NameUse& use_;
};

// Unlike the name itself, this can be neither assigned nor taken for a name.
class NamedParameter final : public Node {
 public:
  explicit NamedParameter(NodePtr reference) : reference_(std::move(reference)) {}
  Value evaluate(Frame& frame) const override { return reference_->evaluate(frame); }

 private:
  const NodePtr reference_;
};

// The name may come from a row, so it never reaches the environment.
class ComputedParameter final : public Node {
 public:
  ComputedParameter(NodePtr name, NameUse& use) : name_(std::move(name)), use_(use) {}

  Value evaluate(Frame& frame) const override {
    const Value given = name_->evaluate(frame);
    if (given.isNull()) return {};
    const std::string name = textOf(given, frame.scope.zone());
    Value value;
    if (Lookup(name).read(frame, value)) {
      use_.wasDefined.raise();
    } else {
      frame.scope.noteUndefined(name);
      frame.lastUndefined = &use_;
    }
    return value;
  }

 private:
  const NodePtr name_;
  NameUse& use_;
};

class MemberAccess final : public Node {
 public:
  MemberAccess(NodePtr owner, std::string_view name) : owner_(std::move(owner)), member_(name) {}

  Value evaluate(Frame& frame) const override { return member_.of(owner_->evaluate(frame), frame.scope.zone()); }
  [[nodiscard]] bool isAssignable() const override { return true; }
  void assign(Frame& frame, const Value& value) const override { member_.assign(owner_->evaluate(frame), value); }

 private:
  const NodePtr owner_;
  const Member member_;
};

class ElementAccess final : public Node {
 public:
  ElementAccess(NodePtr owner, NodePtr index)
      : owner_(std::move(owner)), index_(std::move(index)), table_(owner_->constant()) {}

  Value evaluate(Frame& frame) const override {
    if (table_ != nullptr && table_->isMap()) {
      const Value* const found = table_->findKey(index_->evaluate(frame));
      return found != nullptr ? found->borrowed() : Value();
    }
    const Value owner = table_ != nullptr ? table_->borrowed() : owner_->evaluate(frame);
    return elementOf(owner, index_->evaluate(frame), frame.scope.zone());
  }
  [[nodiscard]] bool isAssignable() const override { return true; }
  void assign(Frame& frame, const Value& value) const override {
    const Value owner = owner_->evaluate(frame);
    assignElement(owner, index_->evaluate(frame), value);
  }

 private:
  const NodePtr owner_, index_;
  const Value* const table_;  // As in `{'N': 'North'}[code]`.
};

class Globals final : public Node {
 public:
  // The map itself lasts as long as the run; only its entries come and go.
  Value evaluate(Frame& frame) const override {
    frame.rowData = true;
    return frame.scope.environment->globals.borrowed();
  }
};

class Source final : public Node {
 public:
  // Whoever can put a file in the folder chooses its name.
  Value evaluate(Frame& frame) const override {
    frame.rowData = true;
    return frame.scope.sourceName().owned();
  }
};

class EnvironmentVariable final : public Node {
 public:
  explicit EnvironmentVariable(NodePtr name) : name_(std::move(name)) {}

  Value evaluate(Frame& frame) const override {
    const std::string name = textOf(name_->evaluate(frame), frame.scope.zone());
    const char* const value = std::getenv(name.c_str());
    if (value == nullptr) throw Error("the environment variable " + inQuotes(name) + " is not set");
    if (!isValidUtf8(value)) throw Error("the environment variable " + inQuotes(name) + " is not valid UTF-8");
    return Value::text(value);
  }

 private:
  const NodePtr name_;
};

}  // namespace

NodePtr makePath(const std::string& dottedName, Symbols& symbols) {
  const std::vector<std::string_view> parts = partsOf(dottedName);
  if (parts.size() > kMostNameParts) throw Error("a name has more than 200 parts");
  NameUse& use = symbols.useOf(dottedName);
  if (parts.size() > 1) return std::make_unique<Path>(parts, use, symbols);
  return std::make_unique<SimpleName>(dottedName, symbols.localNumber(dottedName), use);
}

NodePtr makeReference(const std::string& name, Symbols& symbols) {
  if (name.starts_with(kEnvironmentPrefix) && name != kEnvironmentPrefix) {
    return makeEnvironmentVariable(makeLiteral(Value::text(name.substr(kEnvironmentPrefix.size()))));
  }
  NameUse& use = symbols.useOf(name);
  if (name.find('.') != std::string::npos) return std::make_unique<DottedReference>(name, use);
  return std::make_unique<SimpleName>(name, Symbols::kNotLocal, use);
}

NodePtr makeParameter(NodePtr name, Symbols& symbols) {
  if (const Value* const text = name->constant(); text != nullptr && text->isText()) {
    return std::make_unique<NamedParameter>(makeReference(std::string(text->chars()), symbols));
  }
  return std::make_unique<ComputedParameter>(std::move(name), symbols.useOf("etl.getParameter(...)"));
}

NodePtr makeMember(NodePtr owner, std::string_view name) {
  return std::make_unique<MemberAccess>(std::move(owner), name);
}

NodePtr makeElement(NodePtr owner, NodePtr index) {
  return std::make_unique<ElementAccess>(std::move(owner), std::move(index));
}

NodePtr makeGlobals() { return std::make_unique<Globals>(); }
NodePtr makeSource() { return std::make_unique<Source>(); }
NodePtr makeEnvironmentVariable(NodePtr name) { return std::make_unique<EnvironmentVariable>(std::move(name)); }

}  // namespace scriptella::expr
