#include "job/element_loader.hpp"

#include <algorithm>
#include <unordered_map>

#include "job/attributes.hpp"
#include "value/ascii.hpp"

namespace scriptella {
namespace {

Traits survey(std::string_view text, const Driver& driver, const Registry& registry) {
  return driver.runsPrograms ? surveyProgram(text, registry.functions()) : surveyText(text, registry.functions());
}

std::vector<std::string> splitCodes(std::string_view list) {
  std::vector<std::string> codes;
  while (!list.empty()) {
    const std::string_view code = list.substr(0, list.find(','));
    if (!trimmed(code).empty()) codes.emplace_back(trimmed(code));
    list.remove_prefix(std::min(code.size() + 1, list.size()));
  }
  return codes;
}

class ElementLoader {
 public:
  ElementLoader(Job& job, const LoadContext& context)
      : job_(job), context_(context), declaredConnections_(job.connections.size()) {
    for (const ConnectionSpec& connection : job.connections)
      indexOfId_.emplace(connection.config.id, indexOfId_.size());
  }

  void loadChildren(const XmlNode& node, const Element* parent, std::vector<Element>& elements) {
    int scripts = 0;
    int queries = 0;
    for (const XmlNode& child : node.children) {
      if (child.name != "script" && child.name != "query") continue;
      Element& element = elements.emplace_back();
      load(child, child.name == "query" ? ++queries : ++scripts, parent, element);
      loadChildren(child, &element, element.children);
    }
  }

 private:
  [[nodiscard]] Attributes attributesOf(const XmlNode& node) const { return {node, job_.file, *job_.properties}; }

  // Not inlined: its frame would be on the stack once for each level of nesting.
  [[gnu::noinline]] void load(const XmlNode& node, int number, const Element* parent, Element& element) {
    const Attributes attributes = attributesOf(node);
    const std::string id = attributes.text("id");
    const std::string above = parent != nullptr ? parent->location : "/etl";
    element.location = id.empty() ? above + "/" + node.name + "[" + std::to_string(number) + "]" : "id(\"" + id + "\")";
    element.isQuery = node.name == "query";
    element.line = node.line;
    const std::optional<std::size_t> named = namedConnection(attributes);
    if (!named && parent == nullptr && declaredConnections_ != 1) {
      throw attributes.fault("<" + node.name + "> needs a connection-id, since the job has several connections");
    }
    element.connection = named.value_or(parent != nullptr ? parent->connection : 0);
    element.condition = attributes.condition(*job_.conditions);
    element.newTransaction = !element.isQuery && attributes.flag("new-tx");
    element.content = loadContent(node, element.connection);
    for (const XmlNode& child : node.children) {
      if (child.name == "onerror") element.handlers.push_back(loadHandler(child, element.connection));
    }
  }

  Handler loadHandler(const XmlNode& node, std::size_t scriptConnection) {
    const Attributes attributes = attributesOf(node);
    Handler handler{attributes.regex("type"), attributes.regex("message"), splitCodes(attributes.text("codes")),
                    attributes.flag("retry"), namedConnection(attributes)};
    handler.content = loadContent(node, handler.connection.value_or(scriptConnection));
    return handler;
  }

  std::optional<std::size_t> namedConnection(const Attributes& attributes) {
    const std::string id = attributes.text("connection-id");
    if (id.empty()) return std::nullopt;
    if (const auto known = indexOfId_.find(id); known != indexOfId_.end()) return known->second;
    const auto& supplied = context_.registry.replacedConnections();
    if (context_.caller != nullptr || !supplied.contains(id)) {
      std::vector<std::string_view> ids;
      for (const ConnectionSpec& connection : job_.connections) ids.push_back(connection.config.id);
      throw attributes.fault("no connection has the id " + inQuotes(id) + didYouMean(id, ids));
    }
    job_.connections.push_back({{.id = id, .jobFolder = job_.folder}, supplied.at(id)});
    return indexOfId_[id] = job_.connections.size() - 1;
  }

  Content loadContent(const XmlNode& node, std::size_t connection) {
    Content content;
    std::string ownText;
    content.parts = loadParts(node, content, ownText);
    const Driver& driver = *job_.connections[connection].driver;
    content.traits = atLine(job_.file, node.line, [&] { return survey(ownText, driver, context_.registry); });
    return content;
  }

  std::vector<ContentPart> loadParts(const XmlNode& node, Content& content, std::string& ownText) {
    std::vector<ContentPart> parts;
    for (const XmlNode& child : node.children) {
      const Attributes attributes = attributesOf(child);
      if (child.isText()) {
        parts.emplace_back().text = child.text;
        ownText += child.text;
      } else if (child.name == "dialect") {
        ContentPart& dialect = parts.emplace_back();
        dialect.type = ContentPart::Type::Dialect;
        dialect.name = attributes.regex("name");
        dialect.version = attributes.regex("version");
        dialect.exclude = attributes.flag("exclude");
        dialect.parts = loadParts(child, content, ownText);
      } else if (child.name == "include") {
        ContentPart& include = parts.emplace_back();
        include.type = ContentPart::Type::Include;
        include.text = attributes.href();
        include.encoding = attributes.encoding();
        include.hasFallback = attributes.fallback() != nullptr;
        if (include.hasFallback) include.parts = loadParts(*attributes.fallback(), content, ownText);
        atLine(job_.file, child.line, [&] { return surveyText(include.text, context_.registry.functions()); });
        content.hasInclude = true;
      }
    }
    return parts;
  }

  Job& job_;
  const LoadContext& context_;
  const std::size_t declaredConnections_;
  std::unordered_map<std::string, std::size_t> indexOfId_;
};

}  // namespace

void loadElements(const XmlNode& root, Job& job, const LoadContext& context) {
  ElementLoader(job, context).loadChildren(root, nullptr, job.elements);
}

Content textContent(std::string text, const Driver& driver, const Registry& registry) {
  Content content;
  content.traits = survey(text, driver, registry);
  content.parts.emplace_back().text = std::move(text);
  return content;
}

}  // namespace scriptella
