#include "commands/transformation/plan.hpp"

#include <algorithm>
#include <initializer_list>

#include "value/ascii.hpp"
#include "value/errors.hpp"

namespace scriptella::transformation {
namespace {

using Names = std::initializer_list<std::string_view>;

bool isAmong(std::string_view name, Names names) { return std::find(names.begin(), names.end(), name) != names.end(); }

std::string attributeOf(const XmlNode& element, std::string_view name) {
  const std::string* const value = element.attribute(name);
  return value != nullptr ? *value : std::string();
}

class PlanReader {
 public:
  PlanReader(Plan& plan, const std::string& file, const std::string& folder, const LoadContext& load)
      : plan_(plan), file_(file), folder_(folder), load_(load) {}

  void read(const XmlNode& root) {
    checkChildren(root, {"Source", "Target", "Fields", "Mappings", "SourceFilters", "FilterMode", "LookupMaps",
                         "Logger", "ProgressTick"});
    plan_.source = place(required(root, "Source"), Direction::Source);
    plan_.target = place(required(root, "Target"), Direction::Target);
    for (const XmlNode* const map : items(optional(root, "LookupMaps"), "LookupMap")) readLookupMap(*map);
    if (const XmlNode* const mode = optional(root, "FilterMode")) readFilterMode(*mode);
    for (const XmlNode* const filter : items(optional(root, "SourceFilters"), "SourceFilter")) {
      checkAttributes(*filter, {});
      plan_.filters.push_back(formula(*filter, Term::Bool, "filter " + std::to_string(plan_.filters.size() + 1)));
    }
    readFields(fieldsOf(root));
  }

 private:
  [[noreturn]] void fail(const XmlNode& element, std::string message) const {
    throw loadError(file_, element.line, std::move(message));
  }

  void checkChildren(const XmlNode& parent, Names allowed) const {
    for (const XmlNode& child : parent.children) {
      if (child.isText() || isAmong(child.name, allowed)) continue;
      fail(child, "<" + child.name + "> is not supported in <" + parent.name + ">" +
                      didYouMean(child.name, {allowed.begin(), allowed.size()}));
    }
  }

  void checkAttributes(const XmlNode& element, Names known) const {
    for (const auto& [name, value] : element.attributes) {
      if (isAmong(name, known)) continue;
      load_.warn(file_ + ":" + std::to_string(element.line) + ": <" + element.name + "> has no attribute " +
                 inQuotes(name) + didYouMean(name, {known.begin(), known.size()}));
    }
  }

  [[nodiscard]] const XmlNode* optional(const XmlNode& parent, std::string_view name) const {
    const XmlNode* found = nullptr;
    for (const XmlNode& child : parent.children) {
      if (child.name != name) continue;
      if (found != nullptr) fail(child, "<" + parent.name + "> may have only one <" + child.name + ">");
      found = &child;
    }
    return found;
  }

  [[nodiscard]] const XmlNode& required(const XmlNode& parent, std::string_view name) const {
    const XmlNode* const found = optional(parent, name);
    if (found == nullptr) fail(parent, "<" + parent.name + "> needs a <" + std::string(name) + ">");
    return *found;
  }

  [[nodiscard]] std::string requiredAttribute(const XmlNode& element, std::string_view name) const {
    std::string value = attributeOf(element, name);
    if (value.empty()) fail(element, "<" + element.name + "> needs the attribute " + inQuotes(name));
    return value;
  }

  // The children of `list`, if there is one, which must all be called `name`.
  [[nodiscard]] std::vector<const XmlNode*> items(const XmlNode* list, std::string_view name) const {
    std::vector<const XmlNode*> found;
    if (list == nullptr) return found;
    checkChildren(*list, {name});
    for (const XmlNode& child : list->children) {
      if (!child.isText()) {
        found.push_back(&child);
      } else if (!trimmed(child.text).empty()) {
        fail(*list, "the text " + inQuotes(trimmed(child.text)) + " belongs in a <" + std::string(name) + ">");
      }
    }
    return found;
  }

  [[nodiscard]] std::string textOf(const XmlNode& element) const {
    checkChildren(element, {});
    std::string text;
    for (const XmlNode& child : element.children) text += child.text;
    return text;
  }

  [[nodiscard]] Plan::Place place(const XmlNode& element, Direction direction) const {
    checkAttributes(element, {"config"});
    return atLine(file_, element.line, [&] {
      return Plan::Place{
          {direction, textOf(element), attributeOf(element, "config"), load_.externalProperties, folder_},
          element.line};
    });
  }

  [[nodiscard]] Formula formula(const XmlNode& element, Term::Type type, const std::string& user) const {
    return atLine(file_, element.line,
                  [&] { return Formula(textOf(element), type, user, load_.externalProperties, plan_.context); });
  }

  void readLookupMap(const XmlNode& element) {
    checkAttributes(element, {"name", "keyField", "noFailOnMiss"});
    checkChildren(element, {"Source"});
    const std::string name = requiredAttribute(element, "name");
    if (plan_.context.mapNamed(name) != nullptr || operatorNamed(name) != nullptr) {
      fail(element, "the lookup map " + inQuotes(name) + " has the name of an operator or of another map");
    }
    plan_.context.lookupMaps.emplace_back(name, requiredAttribute(element, "keyField"),
                                          !isAffirmative(attributeOf(element, "noFailOnMiss")));
    plan_.lookupSources.push_back(place(required(element, "Source"), Direction::Source));
  }

  void readFilterMode(const XmlNode& element) {
    const std::string mode(trimmed(textOf(element)));
    plan_.needsEveryFilter = !equalsIgnoringCase(mode, "OR");
    if (plan_.needsEveryFilter && !mode.empty() && !equalsIgnoringCase(mode, "AND")) {
      fail(element, "<FilterMode> is AND or OR, not " + inQuotes(mode));
    }
  }

  [[nodiscard]] const XmlNode& fieldsOf(const XmlNode& root) const {
    const XmlNode* const mappings = optional(root, "Mappings");
    if (mappings == nullptr) return required(root, "Fields");
    if (optional(root, "Fields") != nullptr)
      fail(*mappings, "<Fields> stands either here or in <Mappings>, not in both");
    checkChildren(*mappings, {"Mapping"});
    const XmlNode& mapping = required(*mappings, "Mapping");
    checkChildren(mapping, {"Fields"});
    return required(mapping, "Fields");
  }

  void readFields(const XmlNode& list) {
    checkAttributes(list, {"appendSource"});
    plan_.appendsSource = isAffirmative(attributeOf(list, "appendSource"));
    for (const XmlNode* const field : items(&list, "Field")) {
      checkAttributes(*field, {"name", "maxSize", "config"});
      const std::string name = requiredAttribute(*field, "name");
      plan_.fields.push_back({name, formula(*field, Term::Any, "field " + inQuotes(name))});
    }
  }

  Plan& plan_;
  const std::string& file_;
  const std::string& folder_;
  const LoadContext& load_;
};

}  // namespace

Plan::Plan(const XmlNode& root, const std::string& file, const std::string& folder, const LoadContext& load) {
  PlanReader(*this, file, folder, load).read(root);
}

bool Plan::selects(const Scope& record) const {
  for (const Formula& filter : filters) {
    if (filter.evaluate(record).asBoolean() != needsEveryFilter) return !needsEveryFilter;
  }
  return needsEveryFilter || filters.empty();
}

}  // namespace scriptella::transformation
