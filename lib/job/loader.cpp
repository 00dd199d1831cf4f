// Loads a job's properties, settings and connections.
#include "job/loader.hpp"

#include <algorithm>
#include <filesystem>
#include <unordered_set>

#include "expr/template.hpp"
#include "io/path.hpp"
#include "job/attributes.hpp"
#include "job/element_loader.hpp"
#include "job/grammar.hpp"
#include "job/include.hpp"
#include "job/secrets.hpp"
#include "value/ascii.hpp"

namespace scriptella {
namespace {

constexpr std::size_t kLargestPropertyText = std::size_t{64} << 20;
constexpr const char* kShareIndex = "partition.index";

// Appends the text of `<properties>` or `<connection>`, whose includes are found with `properties`.
void appendPropertyText(Buffer& text, const XmlNode& node, const Job& job, const JobProperties& properties,
                        const LoadContext& context) {
  for (const XmlNode& child : node.children) {
    if (child.isText()) {
      text.append(child.text);
      continue;
    }
    const Attributes attributes(child, job.file, properties);
    atLine(job.file, child.line, [&] {
      const std::string path = resolveFileUrl(properties.expand(attributes.href()), job.folder);
      const auto file = openInclude(path, attributes.encoding(), context.files, attributes.fallback() != nullptr);
      if (!file) appendPropertyText(text, *attributes.fallback(), job, properties, context);
      while (file && file->readMore(text, context.waiter)) {
        if (text.size() > kLargestPropertyText) throw Error("the properties in " + path + " are larger than 64 MiB");
      }
    });
    text.append('\n');
  }
}

PropertyList readDefinitions(const XmlNode& node, const Job& job, const JobProperties& properties,
                             const LoadContext& context) {
  Buffer text;
  appendPropertyText(text, node, job, properties, context);
  return parseProperties(text.view());
}

// The job's properties, read as a connection reads its own.
ConnectionConfig settingsIn(const JobProperties& properties) {
  ConnectionConfig settings;
  for (const char* name :
       {"scriptella.threads", "scriptella.batching", "scriptella.close.after.use", "partition.count", kShareIndex}) {
    if (const auto value = properties.text(name)) settings.properties.emplace_back(name, *value);
  }
  return settings;
}

Partition partitionIn(const JobProperties& properties, const ConnectionConfig& settings) {
  const Partition partition{settings.count(kShareIndex, 0), settings.count("partition.count", 1)};
  if (partition.count == 0) throw Error("partition.count must be at least 1");
  if (partition.count > 1 && !properties.isGiven(kShareIndex)) {
    throw Error("partition.count is above 1, so partition.index must say which share to run");
  }
  if (partition.index >= partition.count) throw Error("partition.index must be below partition.count");
  return partition;
}

void loadProperties(Job& job, const PropertyList& definitions, const LoadContext& context) {
  const HostFunctions& functions = context.registry.functions();
  job.properties = std::make_unique<JobProperties>(context.caller, context.externalProperties, definitions, functions);
  const ConnectionConfig settings = settingsIn(*job.properties);
  job.threads = static_cast<unsigned>(std::min<std::uint64_t>(settings.count("scriptella.threads", 0), 256));
  job.batching = settings.flag("scriptella.batching", true);
  job.partition = partitionIn(*job.properties, settings);
  if (job.partition.count == 1) return;

  auto external = context.externalProperties;
  external[kShareIndex] = std::to_string((job.partition.index + 1) % job.partition.count);
  const bool callerHasShares = context.callingJob != nullptr && context.callingJob->propertiesOfOtherShare;
  const Scope* const caller = callerHasShares ? &context.callingJob->propertiesOfOtherShare->scope() : nullptr;
  try {
    job.propertiesOfOtherShare = std::make_unique<JobProperties>(caller, external, definitions, functions);
  } catch (const Error&) {
    // The definitions need the caller's row, which is the share's own.
    job.propertiesOfOtherShare = std::make_unique<JobProperties>(caller, external, PropertyList(), functions);
  }
}

// The usual syntax error would quote the password.
void checkPasswordSyntax(const PropertyList& written, const HostFunctions& functions) {
  for (const auto& [name, value] : written) {
    if (!namesPassword(name)) continue;
    try {
      Compiler compiler(functions);
      const Template parsed(value, compiler);
    } catch (const Error&) {
      throw Error("the " + name + " has a ${...} that is no expression; write the character $ as ${'$'}");
    }
  }
}

ConnectionConfig configOf(const XmlNode& node, const PropertyList& definitions, const Job& job,
                          const JobProperties& properties) {
  const Attributes attributes(node, job.file, properties);
  return {attributes.text("id"),       attributes.text("url"),         attributes.text("user"),
          attributes.text("password"), properties.expand(definitions), job.folder};
}

std::vector<std::string> whatVariesByShare(const XmlNode& node, const PropertyList& definitions, const Job& job,
                                           const ConnectionConfig& config) {
  ConnectionConfig other;
  try {
    other = configOf(node, definitions, job, *job.propertiesOfOtherShare);
  } catch (const Error&) {
    other = {};  // What cannot even be evaluated in another share is not the same there.
  }
  std::vector<std::string> names;
  if (other.url != config.url) names.emplace_back("url");
  for (const auto& [name, value] : config.properties) {
    if (other.text(name) != value) names.push_back(name);
  }
  return names;
}

ConnectionSpec loadConnection(const XmlNode& node, const Job& job, const LoadContext& context) {
  const Attributes attributes(node, job.file, *job.properties);
  const PropertyList definitions = readDefinitions(node, job, *job.properties, context);
  checkPasswordSyntax(node.attributes, context.registry.functions());
  checkPasswordSyntax(definitions, context.registry.functions());
  ConnectionSpec spec{configOf(node, definitions, job, *job.properties), nullptr, node.line,
                      attributes.flag("lazy-init")};
  if (job.propertiesOfOtherShare) spec.config.variesByShare = whatVariesByShare(node, definitions, job, spec.config);
  const auto& supplied = context.registry.replacedConnections();
  spec.driver = context.caller == nullptr && supplied.contains(spec.config.id)
                    ? supplied.at(spec.config.id)
                    : selectDriver(context.registry, attributes.text("driver"), spec.config.url);
  spec.closeAfterUse =
      spec.config.flag("close.after.use", settingsIn(*job.properties).flag("scriptella.close.after.use", false));
  return spec;
}

bool hasConnection(const Job& job, const std::string& id) {
  return std::ranges::any_of(job.connections, [&](const ConnectionSpec& spec) { return spec.config.id == id; });
}

void loadConnections(const XmlNode& root, Job& job, const LoadContext& context) {
  const bool several = std::ranges::count(root.children, "connection", &XmlNode::name) > 1;
  std::unordered_set<std::string> ids;
  for (const XmlNode& node : root.children) {
    if (node.name != "connection") continue;
    atLine(job.file, node.line, [&] {
      ConnectionSpec spec = loadConnection(node, job, context);
      if (several && spec.config.id.empty()) throw Error("a connection needs an id when the job has several");
      if (!ids.insert(spec.config.id).second) throw Error("two connections have the id " + inQuotes(spec.config.id));
      job.connections.push_back(std::move(spec));
    });
  }
}

Job newJob(const std::string& file, const std::string& folder, const LoadContext& context) {
  return {.file = file, .folder = folder, .conditions = std::make_unique<Compiler>(context.registry.functions())};
}

}  // namespace

Job emptyJob(const std::string& file, const std::string& folder, const LoadContext& context) {
  Job job = newJob(file, folder, context);
  atLine(file, 0, [&] { loadProperties(job, {}, context); });
  return job;
}

Job loadJob(const XmlNode& root, const std::string& file, const std::string& folder, const LoadContext& context) {
  checkGrammar(root, file, context.warn);
  Job job = newJob(file, folder, context);
  const auto properties = std::ranges::find(root.children, "properties", &XmlNode::name);
  const bool hasProperties = properties != root.children.end();
  atLine(file, hasProperties ? properties->line : root.line, [&] {
    if (!hasProperties) return loadProperties(job, {}, context);
    const JobProperties external(context.caller, context.externalProperties, {}, context.registry.functions());
    loadProperties(job, readDefinitions(*properties, job, external, context), context);
  });

  loadConnections(root, job, context);
  const bool mayBeSupplied = context.caller == nullptr && !context.registry.replacedConnections().empty();
  if (job.connections.empty() && !mayBeSupplied) throw loadError(file, root.line, "the job has no <connection>");
  loadElements(root, job, context);
  for (const auto& [id, driver] : context.registry.replacedConnections()) {
    if (!mayBeSupplied || hasConnection(job, id)) continue;
    throw loadError(file, root.line,
                    "the host supplies the connection " + inQuotes(id) + ", which the job never names");
  }
  return job;
}

XmlNode readJobFile(const std::string& path, const LoadContext& context) {
  return parseXml(readWholeFile(path, context.files, context.waiter), path);
}

std::string folderOfJob(const std::string& path) { return std::filesystem::absolute(path).parent_path(); }

}  // namespace scriptella
