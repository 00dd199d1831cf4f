// Jobs that copy to JSON, CSV and MongoDB.
#include <algorithm>

#include "commands/copy/database_url.hpp"
#include "commands/copy/targets.hpp"
#include "value/ascii.hpp"
#include "value/errors.hpp"

namespace scriptella::copy {
namespace {

// `{"a": A, "b": B}`, where `spell` gives each member.
template <typename Spell>
std::string objectOf(const Fields& fields, const Spell& spell) {
  std::vector<std::string> members;
  for (const Field& field : fields) members.push_back(spell(field));
  return "{" + joined(members, ", ") + "}";
}

std::string csvHeader(const Fields& fields) {
  std::vector<std::string> names;
  for (const Field& field : fields) {
    names.push_back(isPlainName(field.name) ? field.name : "${" + stringLiteral(field.name) + "}");
  }
  return joined(names, ",");
}

std::string csvRecord(const Request& request, const Fields& fields) {
  // Without a text for null, a reference to a name that the row lacks would be written as it stands.
  const Properties& properties = request.target.properties;
  const bool guards =
      rowsMayLackNames(request) && !properties.contains("null_string") && !properties.contains("format.null_string");
  std::vector<std::string> references;
  for (const Field& field : fields) {
    references.push_back("${" + (guards ? "text:ifNull(" + field.value + ")" : field.value) + "}");
  }
  return joined(references, ",");
}

// `format.NAME.OPTION` goes by the name as a reference spells it, which for a document's field is `row.NAME`.
void respellFormats(Properties& properties, const Fields& fields) {
  constexpr std::string_view kFormat = "format.";
  for (const auto& [key, value] : Properties(properties)) {
    const std::size_t option = key.rfind('.');
    if (!key.starts_with(kFormat) || option < kFormat.size()) continue;
    const std::string name = lowerAscii(key.substr(kFormat.size(), option - kFormat.size()));
    for (const Field& field : fields) {
      if (lowerAscii(field.name) != name || field.value == field.name) continue;
      if (field.value != "row." + field.name) {
        throw Error("--out=" + key + " cannot reach a column of that name; rename it, or adapt --print-job");
      }
      properties.erase(key);
      properties[std::string(kFormat) + field.value + key.substr(option)] = value;
    }
  }
}

std::string boundMember(const Field& field) { return jsonString(field.name) + ": " + mongodbBinding(field.value); }

std::string mongodbDocument(const Request& request, const Fields& fields) {
  if (request.source.hasDocuments()) {
    const bool isObject = std::ranges::find(fields, "row", &Field::raw) == fields.end();
    return isObject ? mongodbBinding("row") : "{\"value\": " + mongodbBinding("row") + "}";
  }
  if (std::ranges::none_of(fields, [](const Field& field) { return field.name.starts_with('$'); })) {
    return objectOf(fields, boundMember);
  }
  // Written in the operation, such a name would be an operator.
  return mongodbBinding(
      objectOf(fields, [](const Field& field) { return stringLiteral(field.name) + ": " + field.value; }));
}

Fields keyFields(const Request& request, const Fields& fields) {
  Fields keys;
  for (const std::string& key : request.key) {
    if (key.starts_with('$') || key.find('.') != std::string::npos) {
      throw Error("MongoDB cannot match documents by the key " + inQuotes(key) +
                  ", since it has a '.' or starts with '$'");
    }
    keys.push_back(*std::ranges::find(fields, key, &Field::name));
  }
  return keys;
}

Step mongodbCommand(const std::string& name, const std::string& argument, const std::string& more = {}) {
  return {kTargetId, "{operation: \"db.runCommand\", data: {" + name + ": " + mongodbString(argument) + more + "}}"};
}

// Without an index, each record would be sought in the whole collection. One that is there already will do.
Step keyIndex(const Request& request, const Fields& keys) {
  const std::string order = objectOf(keys, [](const Field& field) { return jsonString(field.name) + ": 1"; });
  constexpr const char* kIndexConflicts = "85,86";
  const std::string name = mongodbString(joined(request.key, "_1_") + "_1");
  Step step = mongodbCommand("createIndexes", request.table, ", indexes: [{name: " + name + ", key: " + order + "}]");
  step.ignoredCodes = kIndexConflicts;
  return step;
}

}  // namespace

JobOutline connectionsOf(const Request& request) {
  // Connections commit in this order, and a source's query may change the source.
  return {{{kTargetId, request.target}, {kSourceId, request.source}}};
}

JobOutline jsonJob(const Request& request, const SourceProfile& profile) {
  const auto member = [](const Field& field) { return jsonString(field.name) + ": ?{" + field.value + "}"; };
  const std::string text = request.source.hasDocuments() ? "?{row}" : objectOf(fieldsOf(request, profile), member);
  JobOutline job = connectionsOf(request);
  job.steps.push_back(sourceQuery(request, {{kTargetId, text}}));
  return job;
}

JobOutline csvJob(const Request& request, const SourceProfile& profile) {
  JobOutline job = connectionsOf(request);
  const Fields fields = fieldsOf(request, profile);
  respellFormats(job.connections.front().end.properties, fields);
  const auto record = [&](const Fields& each) { return csvRecord(request, each); };
  job.steps.push_back(sourceQuery(request, recordScripts(request, profile, record)));
  if (fields.empty() || !request.target.flag("headers", true)) return job;

  // A query reads what the job has written to its file, so there the header must wait until the query has begun.
  if (!rewritesSource(request)) {
    job.steps.insert(job.steps.begin(), {kTargetId, csvHeader(fields)});
  } else if (std::vector<Step>& children = job.steps.front().children; profile.hasRows) {
    children.insert(children.begin(), {kTargetId, csvHeader(fields), "rownum == 1"});
  } else {
    job.steps.push_back({kTargetId, csvHeader(fields)});
  }
  return job;
}

JobOutline mongodbJob(const Request& request, const SourceProfile& profile, const ExistingTable& collection) {
  const bool replaces = request.ifTableExists == IfTableExists::Replace;
  const bool upserts = request.ifTableExists == IfTableExists::Upsert && profile.hasRows;
  const std::string filled = replaces ? request.table + ".scriptella_new" : request.table;
  const auto write = [&](const Fields& fields) {
    const std::string document = mongodbDocument(request, fields);
    if (!upserts) return mongodbOperation("insert", filled, document);
    const std::string filter = objectOf(keyFields(request, fields), boundMember);
    return mongodbOperation("update", filled, "[" + filter + ", " + document + ", {upsert: true}]");
  };

  JobOutline job = connectionsOf(request);
  const bool swaps = replaces && (profile.hasRows || collection.exists);
  if (swaps) job.steps = {mongodbCommand("drop", filled), mongodbCommand("create", filled)};
  if (upserts && !collection.exists && std::ranges::find(request.key, "_id") == request.key.end()) {
    job.steps.push_back(keyIndex(request, keyFields(request, fieldsOf(request, profile))));
  }
  job.steps.push_back(sourceQuery(request, recordScripts(request, profile, write)));
  if (swaps) {
    const std::string database = mongodbDatabaseIn(request.target.url) + ".";
    job.steps.push_back(mongodbCommand("renameCollection", database + filled,
                                       ", to: " + mongodbString(database + request.table) + ", dropTarget: true"));
  }
  return job;
}

}  // namespace scriptella::copy
