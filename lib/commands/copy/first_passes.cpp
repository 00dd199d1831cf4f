// Each pass is a job of one query, whose script hands the rows to a driver of ours.
#include "commands/copy/first_passes.hpp"

#include <algorithm>
#include <limits>
#include <optional>

#include "io/input.hpp"
#include "io/path.hpp"
#include "value/ascii.hpp"
#include "value/errors.hpp"

namespace scriptella::copy {
namespace {

constexpr const char* kJobName = "copy";
constexpr const char* kReceiverId = "receiver";

class Visitor final : public Connection {
 public:
  explicit Visitor(const std::function<void(Call&)>& visit) : visit_(visit) {}
  void script(Call& call) override { visit_(call); }

 private:
  const std::function<void(Call&)>& visit_;
};

// Nobody sees the job's text, so its lines would say nothing in an error.
void forgetLines(XmlNode& node) {
  node.line = 0;
  for (XmlNode& child : node.children) forgetLines(child);
}

std::string textOfVariable(Call& call, std::string_view name) {
  return call.textOf(call.variable(name).value_or(Value()));
}

// Whether the names are all that the job needs, and every row has the same.
bool firstRowTellsAll(const Request& request) {
  const End& source = request.source;
  if (source.isSql()) return request.target.isFile() && !rowsMayLackNames(request);
  return source.type == End::Type::Csv && request.target.isFile() && !request.findsNumbers &&
         source.flag("headers", true) && !isPattern(source.path, request.folder);
}

Survey::Naming namingOf(const End& source) {
  if (source.hasDocuments()) return Survey::Naming::Documents;
  if (source.isSql()) return Survey::Naming::Sql;
  return source.flag("headers", true) ? Survey::Naming::Headers : Survey::Naming::Positions;
}

// Every share of a partitioned copy must find the same columns and types. It counts only its own rejected records.
End unshared(End source) {
  if (!source.flag("partitioned", false)) return source;
  source.properties.erase("partitioned");
  source.properties["max_rejects"] = std::to_string(std::numeric_limits<std::int64_t>::max());
  return source;
}

std::string firstDocumentOf(const std::string& collection) {
  return mongodbOperation("find", collection, "{}, limit: 1");
}

void addColumn(SourceProfile& profile, const std::string& name) {
  if (profile.find(name) == nullptr) profile.columns.push_back({.name = name, .position = profile.columns.size()});
}

void checkUnchanged(const SourceProfile& before, const SourceProfile& now, bool typesMatter) {
  std::unordered_map<std::string_view, ClassSet> known;
  for (const SourceColumn& column : before.columns) {
    const bool isText = column.classes.hasAny({ValueClass::Text, ValueClass::OddNumberText});
    known[column.name] = isText ? column.classes | kTexts : column.classes;
  }
  for (const SourceColumn& column : now.columns) {
    const auto found = known.find(column.name);
    if (found != known.end() && (!typesMatter || (column.classes - found->second).empty())) continue;
    throw Error("the source changed during the copy, and now has " +
                std::string(found == known.end() ? "the column " : "another type in ") + inQuotes(column.name) +
                "; copy it again");
  }
}

}  // namespace

Job FirstPasses::loadGuarded(JobOutline outline) const {
  const End& source = request_.source;
  const bool mayChange =
      source.type == End::Type::Mongodb || (source.isFile() && isPattern(source.path, request_.folder));
  const bool copiesWhole = source.hasDocuments() && request_.target.hasDocuments();
  if (runner_ == nullptr || !mayChange || copiesWhole) return load(outline);

  std::ranges::find(outline.steps, true, &Step::isQuery)->children.push_back({kReceiverId, "row"});
  outline.connections.push_back({kReceiverId, {}});
  Job job = load(outline);
  const auto judge = [before = surveyed_, typesMatter = request_.target.type != End::Type::Csv](
                         const SourceProfile& now) { checkUnchanged(before, now, typesMatter); };
  const auto guard = std::make_shared<Survey>(Survey::Extent::AllRows, namingOf(source), judge);
  Driver driver = guard->driver();
  driver.open = [guard, open = driver.open](const ConnectionConfig& config) { return open(config); };
  job.connections.back() = {.driver = std::make_shared<const Driver>(std::move(driver)), .isInternal = true};
  return job;
}

Job FirstPasses::load(const JobOutline& outline) const {
  XmlNode root = parseXml(outline.xml(Passwords::Included), kJobName);
  forgetLines(root);
  Job job = loadJob(root, kJobName, request_.folder, context_);
  for (ConnectionSpec& spec : job.connections) {
    if (!supplySource_ || spec.config.id != kSourceId) continue;
    Driver reader = *spec.driver;
    reader.open = [open = spec.driver->open, supply = supplySource_](const ConnectionConfig& config) {
      supply(config.run->files());
      return open(config);
    };
    spec.driver = std::make_shared<const Driver>(std::move(reader));
  }
  return job;
}

void FirstPasses::run(const End& end, Step query, const Driver& driver) {
  if (runner_ == nullptr) return;
  const std::string id = query.connection;
  query.children = {{kReceiverId, "row"}};
  Job job = load({{{kReceiverId, {}}, {id, end}}, {std::move(query)}});
  job.connections.front().driver = std::make_shared<const Driver>(driver);
  runner_->run(std::move(job), true);
}

void FirstPasses::forEachRow(const End& end, Step query, const std::function<void(Call&)>& visit) {
  const auto open = [&](const ConnectionConfig&) { return std::make_unique<Visitor>(visit); };
  run(end, std::move(query), {.name = kReceiverId, .open = open, .supportsDryRun = true});
}

// MongoDB answers for a misspelt collection as for an empty one.
void FirstPasses::warnOfEmptyCollection() {
  bool isEmpty = runner_ != nullptr;
  forEachRow(request_.source, {kSourceId, firstDocumentOf(request_.table), {}, true}, [&](Call&) { isEmpty = false; });
  if (isEmpty) context_.warn("the collection " + inQuotes(request_.table) + " is empty or does not exist");
}

ExistingTable FirstPasses::inspectTarget() {
  const End& target = request_.target;
  ExistingTable table;
  if (target.isFile() || (!target.path.empty() && !pathExists(target.path))) return table;
  const std::string query = target.isSql() ? sqlColumnsQuery(request_) : firstDocumentOf(request_.table);
  forEachRow(target, {kTargetId, query, {}, true}, [&](Call& call) {
    table.exists = true;
    if (target.isSql()) table.columns.push_back({textOfVariable(call, "name"), textOfVariable(call, "type")});
  });
  return table;
}

SourceProfile FirstPasses::survey(const End& source, Step query, Survey::Extent extent) {
  Survey survey(extent, namingOf(source));
  try {
    run(source, std::move(query), survey.driver());
  } catch (const Error&) {
    if (!survey.isComplete()) throw;
  }
  return survey.profile();
}

// A record that came after the survey could have a column that the job would drop.
void FirstPasses::pinSource() {
  const std::string& path = request_.source.path;
  if (isPattern(path, request_.folder)) {
    supplySource_ = [paths = matchFiles(path, request_.folder)](Files& files) { files.supplyMatches(paths); };
  } else if (const InputFile file{path}; !path.empty() || !file.size()) {
    supplySource_ = [copy = file.pinned(context_.waiter)](Files& files) { files.supplyCopy(copy); };
  }
}

SourceProfile FirstPasses::surveySource() {
  const End& source = request_.source;
  if (runner_ != nullptr && source.isFile()) pinSource();
  const auto extent = firstRowTellsAll(request_) ? Survey::Extent::FirstRow : Survey::Extent::AllRows;
  SourceProfile profile = survey(unshared(source), sourceQuery(request_, {}), extent);
  surveyed_ = profile;
  if (profile.hasRows || source.hasDocuments()) return profile;
  if (source.isSql()) return sqlResultColumns();
  return source.flag("headers", true) ? csvHeaders() : profile;
}

// With no row to show them, the headers are read as records.
SourceProfile FirstPasses::csvHeaders() {
  End source = unshared(request_.source);
  source.properties["headers"] = "false";
  source.properties.erase("null_string");
  SourceProfile profile;
  std::optional<std::string> file;
  forEachRow(source, sourceQuery(request_, {}), [&](Call& call) {
    const std::string current = call.textOf(call.evaluate("etl.source"));
    if (std::exchange(file, current) == current) return;
    std::vector<std::string> names;
    while (const std::optional<Value> name = call.variable(std::to_string(names.size() + 1))) {
      names.emplace_back(trimmed(call.textOf(*name)));
    }
    while (!names.empty() && names.back().empty()) names.pop_back();
    for (const std::string& name : names) {
      if (std::ranges::count(names, name) > 1) profile.repeatedNames.push_back(name);
      addColumn(profile, name);
    }
  });
  return profile;
}

// An outer join gives the empty result one row of nulls.
SourceProfile FirstPasses::sqlResultColumns() {
  Step query = sourceQuery(request_, {});
  query.text = "SELECT result.* FROM (SELECT 1) AS one LEFT JOIN (" + std::string(withoutTerminator(query.text)) +
               "\n) AS result ON 1 = 0";
  SourceProfile profile;
  try {
    profile = survey(request_.source, std::move(query), Survey::Extent::FirstRow);
  } catch (const Error& error) {
    context_.warn("the query gave no rows, and its columns cannot be found without one: " + error.diagnostic().message);
  }
  profile.hasRows = false;
  return profile;
}

}  // namespace scriptella::copy
