// The job has a query for each lookup map, whose script fills the map, and then one over the source, whose script
// writes the target if the filters hold.
#include "commands/transformation/transformation.hpp"

#include "commands/transformation/csv_source.hpp"
#include "commands/transformation/plan.hpp"
#include "commands/transformation/target.hpp"
#include "drivers/json/flat_query.hpp"
#include "drivers/json/json_driver.hpp"
#include "value/ascii.hpp"

namespace scriptella {
namespace transformation {
namespace {

// What one run's drivers share, and keep alive.
struct Run {
  Run(const XmlNode& root, const std::string& file, const std::string& folder, const LoadContext& context)
      : plan(root, file, folder, context) {}

  Plan plan;
  Target* target = nullptr;  // Set when its connection opens, which is before any query runs.
};

// Its script adds the current row to a map.
class LookupConnection final : public CompiledConnection {
 public:
  LookupConnection(const ConnectionConfig& config, LookupMap& map) : CompiledConnection(config), map_(map) {}

  std::unique_ptr<PreparedScript> prepareScript(const SourceText& /*source*/, Compiler& /*compiler*/) override {
    return std::make_unique<AddRow>(map_);
  }
  std::unique_ptr<PreparedQuery> prepareQuery(const SourceText& /*source*/, Compiler& /*compiler*/) override {
    throw Error("a lookup map is read only by formulas");
  }

 private:
  struct AddRow final : PreparedScript {
    explicit AddRow(LookupMap& filled) : map(filled) {}
    void run(const ScriptCall& call) override { map.add(call.scope.values); }
    LookupMap& map;
  };

  LookupMap& map_;
};

class JobBuilder {
 public:
  JobBuilder(std::shared_ptr<Run> run, Job job) : run_(std::move(run)), plan_(run_->plan), job_(std::move(job)) {}

  Job build() {
    for (std::size_t i = 0; i < plan_.lookupSources.size(); ++i) addLookup(i);
    addRows();
    return std::move(job_);
  }

 private:
  // An element with a connection of its own.
  Element element(std::string location, const std::string& id, const Plan::Place& place, Driver driver) {
    job_.connections.push_back(
        {.config = place.endpoint.config, .driver = std::make_shared<Driver>(std::move(driver)), .line = place.line});
    job_.connections.back().config.id = id;
    return {.location = "/Transformation/" + std::move(location),
            .line = place.line,
            .connection = job_.connections.size() - 1};
  }

  // `start` is told the columns once `fields` have been found among them.
  Element query(std::string location, const std::string& id, const Plan::Place& place, SourceFields& fields,
                const std::function<void(const std::vector<std::string>&)>& start) {
    const Endpoint& source = place.endpoint;
    const auto onColumns = [run = run_, &fields, &source, start](const std::vector<std::string>& names,
                                                                 bool hasRecords) {
      if (hasRecords) fields.bind(names, source.isCsv);
      if (start) start(names);
    };
    Element result =
        element(std::move(location), id, place,
                source.isCsv ? csvSourceDriver(source, onColumns)
                             : flatJsonDriver({.noFrills = true, .rowVariable = false, .onColumns = onColumns}));
    result.isQuery = true;
    const std::string path(trimmed(source.config.text("path")));
    atLine(job_.file, place.line, [&] { flatSelection(path); });
    result.content.parts.emplace_back().text = path;
    return result;
  }

  void addLookup(std::size_t index) {
    LookupMap& map = plan_.context.lookupMaps[index];
    const Plan::Place& place = plan_.lookupSources[index];
    const std::string location = "LookupMaps[1]/LookupMap[" + std::to_string(index + 1) + "]";
    Element rows = query(location + "/Source[1]", "source of " + map.name(), place, map.fields(), nullptr);
    Driver driver{
        .name = "lookup",
        .open = [&map](const ConnectionConfig& config) { return std::make_unique<LookupConnection>(config, map); },
        .countsStatements = true,
        .supportsDryRun = true,
    };
    rows.children.push_back(element(location, "lookup " + map.name(), place, std::move(driver)));
    job_.elements.push_back(std::move(rows));
  }

  void addRows() {
    Element rows = query("Source[1]", "source", plan_.source, plan_.context.sourceFields,
                         [run = run_](const std::vector<std::string>& names) { run->target->start(names); });
    Element write = element("Target[1]", "target", plan_.target, targetDriver());
    write.content.traits.mutates = plan_.context.dependsOnOrder;
    if (!plan_.filters.empty()) {
      write.condition =
          Expression::condition([run = run_](const Scope& record) { return run->plan.selects(record); }, {});
    }
    rows.children.push_back(std::move(write));
    job_.elements.push_back(std::move(rows));
  }

  [[nodiscard]] Driver targetDriver() const {
    const bool isCsv = plan_.target.endpoint.isCsv;
    return {
        .name = isCsv ? "csv" : "json",
        .open =
            [run = run_](const ConnectionConfig& config) {
              auto target = std::make_unique<Target>(config, run->plan);
              run->target = target.get();
              return target;
            },
        .errorTypes = {isCsv ? "scriptella.driver.csv.CsvProviderException"
                             : "scriptella.driver.json.JsonProviderException"},
        .countsStatements = true,
        .supportsDryRun = true,
        .publishesFiles = true,
    };
  }

  const std::shared_ptr<Run> run_;
  Plan& plan_;
  Job job_;
};

}  // namespace
}  // namespace transformation

Job loadTransformation(const XmlNode& root, const std::string& file, const std::string& folder,
                       const LoadContext& context) {
  auto run = std::make_shared<transformation::Run>(root, file, folder, context);
  Job job = emptyJob(file, folder, context);
  if (job.partition.count > 1) {
    throw loadError(file, root.line, "a <Transformation> writes one target, so it cannot run in several shares");
  }
  return transformation::JobBuilder(std::move(run), std::move(job)).build();
}

}  // namespace scriptella
