#include "job/grammar.hpp"

#include <algorithm>

#include "job/load_error.hpp"
#include "value/ascii.hpp"

namespace scriptella {
namespace {

const ElementRule* ruleFor(std::string_view name) {
  const auto found = std::ranges::find(jobGrammar(), name, &ElementRule::name);
  return found == jobGrammar().end() ? nullptr : &*found;
}

bool has(const std::vector<std::string_view>& names, std::string_view name) {
  return std::ranges::find(names, name) != names.end();
}

bool comesOnce(std::string_view name) { return name == "description" || name == "properties" || name == "fallback"; }

class Checker {
 public:
  Checker(const std::string& file, const std::function<void(const std::string&)>& warn) : file_(file), warn_(warn) {}

  void check(const XmlNode& node) const {
    const ElementRule& rule = *ruleFor(node.name);
    checkAttributes(node, rule);
    std::vector<std::string_view> singles;
    for (const XmlNode& child : node.children) {
      if (child.isText()) {
        if (node.name == "etl" && !trimmed(child.text).empty()) warnOfText(child);
      } else if (!has(rule.children, child.name) || has(singles, child.name)) {
        refuse(child, rule);
      } else {
        if (comesOnce(child.name)) singles.push_back(child.name);
        check(child);
      }
    }
  }

 private:
  void warn(const XmlNode& node, const std::string& message) const {
    warn_(file_ + ":" + std::to_string(node.line) + ": " + message);
  }
  void warnOfText(const XmlNode& text) const { warn(text, "text outside a <script> or <query> is ignored"); }

  void checkAttributes(const XmlNode& node, const ElementRule& rule) const {
    for (const auto& [name, value] : node.attributes) {
      if (has(rule.attributes, name) || name.starts_with("xml") || name.starts_with("xsi:")) continue;
      warn(node, "<" + node.name + "> has no attribute " + inQuotes(name) + didYouMean(name, rule.attributes));
    }
  }

  [[noreturn]] void refuse(const XmlNode& child, const ElementRule& parent) const {
    const std::string tag = "<" + child.name + ">";
    const std::string inside = " inside <" + std::string(parent.name) + ">";
    if (has(parent.children, child.name)) throw loadError(file_, child.line, "a second " + tag + inside);
    if (ruleFor(child.name) != nullptr) throw loadError(file_, child.line, tag + " is not allowed" + inside);
    throw loadError(file_, child.line, "unknown element " + tag + inside + didYouMean(child.name, parent.children));
  }

  const std::string& file_;
  const std::function<void(const std::string&)>& warn_;
};

}  // namespace

std::span<const ElementRule> jobGrammar() {
  static const std::vector<ElementRule> kRules = {
      {"etl", {}, {"description", "properties", "connection", "script", "query"}},
      {"description", {}, {}},
      {"properties", {}, {"include"}},
      {"connection",
       {"id", "driver", "url", "user", "password", "lazy-init", "schema", "catalog", "classpath"},
       {"include"}},
      {"script", {"connection-id", "if", "id", "new-tx"}, {"include", "dialect", "onerror"}},
      {"query", {"connection-id", "if", "id"}, {"include", "dialect", "script", "query"}},
      {"onerror", {"type", "codes", "message", "retry", "connection-id"}, {"include", "dialect"}},
      {"dialect", {"name", "version", "exclude"}, {"include"}},
      {"include", {"href", "encoding"}, {"fallback"}},
      {"fallback", {}, {"include"}},
  };
  return kRules;
}

void checkGrammar(const XmlNode& root, const std::string& file, const std::function<void(const std::string&)>& warn) {
  if (root.name != "etl") throw loadError(file, root.line, "the root element is <" + root.name + ">, not <etl>");
  Checker(file, warn).check(root);
}

}  // namespace scriptella
