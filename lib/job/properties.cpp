#include "job/properties.hpp"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <unordered_set>

#include "expr/template.hpp"
#include "value/errors.hpp"
#include "value/text.hpp"
#include "value/utf8.hpp"

namespace scriptella {
namespace {

constexpr std::size_t kMostExpandedBytes = std::size_t{64} << 20;

std::string variableOr(const char* name, const char* otherwise) {
  const char* const value = std::getenv(name);
  return value != nullptr && *value != '\0' ? value : otherwise;
}

PropertyList builtInProperties() {
  std::error_code unreadable;
  return {{"user.dir", std::filesystem::current_path(unreadable)},
          {"user.home", variableOr("HOME", "?")},
          {"user.name", variableOr("USER", variableOr("LOGNAME", "?").c_str())},
          {"java.io.tmpdir", variableOr("TMPDIR", "/tmp")},
          {"file.separator", "/"},
          {"line.separator", "\n"},
          {"partition.count", "1"},
          {"partition.index", "0"}};
}

struct Entries {
  Entries(const std::map<std::string, std::string>& external, const PropertyList& definitions) {
    for (const auto& [name, value] : external) {
      if (!isValidUtf8(name) || !isValidUtf8(value)) throw Error("an external property is not valid UTF-8");
      add(name, value, false);
    }
    for (const auto& [name, value] : definitions) add(name, value, value.find('$') != std::string::npos);
    givenCount = names.size();
    for (const auto& [name, value] : builtInProperties()) {
      if (isValidUtf8(value)) add(name, value, false);
    }
  }
  void add(const std::string& name, const std::string& value, bool expands) {
    if (!known.insert(name).second) return;
    names.push_back(name);
    values.push_back(Value::text(value));
    pending.push_back(expands);
  }

  std::unordered_set<std::string> known;
  std::vector<std::string> names;
  std::vector<Value> values;
  std::vector<bool> pending;
  std::size_t givenCount = 0;
};

}  // namespace

// Expands its values on demand. A value that asks for one which is not ready is tried again after that one, from a
// stack of its own, so a long chain of references needs no recursion.
class JobProperties::Table final : public PropertyColumns {
 public:
  Table(Entries entries, const HostFunctions& functions)
      : PropertyColumns(entries.names, std::vector<bool>(entries.names.size()),
                        entries.names.size() - entries.givenCount),
        functions_(functions),
        values_(std::move(entries.values)),
        pending_(std::move(entries.pending)),
        started_(values_.size()),
        circle_(values_.size(), kNoSlot) {}

  [[nodiscard]] Scope scopeIn(Environment& environment) const {
    return {&environment, nullptr, this, values_.data(), static_cast<std::uint32_t>(values_.size())};
  }

  [[nodiscard]] int slotOf(std::string_view name) const override {
    const int slot = Columns::slotOf(name);
    if (slot == kNoSlot || stack_.empty()) return slot;
    if (pending_[slot] && started_[slot]) joinCircle(slot);
    if (circle_[slot] != kNoSlot && circle_[slot] == circle_[stack_.back()]) return kNoSlot;
    if (!pending_[slot]) return slot;
    needed_.push_back(slot);
    return kNoSlot;
  }

  const Value& resolve(const std::string& name, const Scope& scope) {
    const int wanted = Columns::slotOf(name);
    for (stack_ = {wanted}; !stack_.empty();) {
      if (!pending_[stack_.back()] || tryToExpand(stack_.back(), scope)) {
        stack_.pop_back();
      } else {
        stack_.insert(stack_.end(), needed_.begin(), needed_.end());
      }
    }
    return values_[wanted];
  }

 private:
  // `first` is waiting, through the started values above it on the stack, for the one that now asks for it.
  void joinCircle(int first) const {
    const int circle = circle_[first] != kNoSlot ? circle_[first] : first;
    for (auto slot = stack_.rbegin(); *slot != first; ++slot) {
      if (started_[*slot] && pending_[*slot]) circle_[*slot] = circle;
    }
    circle_[first] = circle;
  }

  bool tryToExpand(int slot, const Scope& scope) {
    started_[slot] = true;
    needed_.clear();
    std::string text;
    bool rowData = false;
    try {
      Compiler compiler(functions_);
      text = Template(values_[slot].chars(), compiler).expand(scope, &rowData);
    } catch (const Error& error) {
      if (needed_.empty()) throw Error("the property " + inQuotes(names()[slot]) + ": " + error.what());
    }
    if (!needed_.empty()) return false;
    expandedBytes_ += text.size();
    if (expandedBytes_ > kMostExpandedBytes) throw Error("the properties expand to more than 64 MiB");
    values_[slot] = Value::text(text);
    fromRows_[slot] = rowData;
    pending_[slot] = false;
    return true;
  }

  const HostFunctions& functions_;
  std::vector<Value> values_;
  std::vector<bool> pending_, started_;
  std::vector<int> stack_;
  mutable std::vector<int> circle_;  // Values that refer to each other in a circle have the same number here.
  mutable std::vector<int> needed_;
  std::size_t expandedBytes_ = 0;
};

JobProperties::JobProperties(const Scope* caller, const std::map<std::string, std::string>& external,
                             const PropertyList& definitions, const HostFunctions& functions)
    : functions_(functions),
      environment_{.caller = caller},
      table_(std::make_unique<Table>(Entries(external, definitions), functions)),
      scope_(table_->scopeIn(environment_)) {
  const auto resolve = [&](const std::string& name) {
    const bool overridden = caller != nullptr && caller->find(Name(name)).value != nullptr;
    if (!overridden && table_->slotOf(name) != Columns::kNoSlot) table_->resolve(name, scope_);
  };
  resolve("user.timezone");
  const std::string zone = text("user.timezone").value_or("");
  environment_.zone = zone.empty() ? TimeZone::ofProcess() : TimeZone::named(zone);
  for (const auto& definition : definitions) resolve(definition.first);
}

JobProperties::~JobProperties() = default;

std::optional<std::string> JobProperties::text(const std::string& name) const {
  const Value* const value = scope_.find(Name(name)).value;
  if (value == nullptr || value->isNull()) return std::nullopt;
  return textOf(*value, environment_.zone);
}

bool JobProperties::isGiven(const std::string& name) const {
  const int slot = table_->slotOf(name);
  const Value* const builtIn = slot != Columns::kNoSlot && table_->isBuiltIn(slot) ? scope_.values + slot : nullptr;
  return scope_.find(Name(name)).value != builtIn;
}

std::string JobProperties::expand(const std::string& text) const {
  if (text.find('$') == std::string::npos) return text;
  Compiler compiler(functions_);
  return Template(text, compiler).expand(scope_);
}

PropertyList JobProperties::expand(const PropertyList& definitions) const {
  if (definitions.empty()) return {};
  Environment environment = environment_;
  environment.caller = &scope_;
  Table table(Entries({}, definitions), functions_);
  const Scope scope = table.scopeIn(environment);
  PropertyList expanded;
  for (const auto& [name, written] : definitions) expanded.emplace_back(name, table.resolve(name, scope).chars());
  return expanded;
}

}  // namespace scriptella
