#include "faults/scenario.hpp"

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "scriptella/commands.hpp"

namespace scriptella::testing {
namespace {

constexpr const char* kTable = "CREATE TABLE faults (id bigint PRIMARY KEY, name text)";
constexpr const char* kOldRow = "INSERT INTO faults VALUES (2, 'old')";
const std::vector<std::string> kOutputs = {"out.json",     "out.csv",     "out.txt",
                                           "out.jsonl.gz", "out.csv.zst", "bad.jsonl"};

using Job = std::function<EtlExecutor(Scenario&)>;

Job xml(const std::string& body) {
  return [body](Scenario& scenario) { return scenario.box.job(body, scenario.properties); };
}

Job transfer(const std::string& in, const std::string& query, const std::string& out, const std::string& script) {
  return xml("<connection id='in' " + in + "</connection><connection id='out' " + out + "</connection>" +
             "<query connection-id='in'>" + query + "<script connection-id='out'>" + script + "</script></query>");
}

}  // namespace

Scenario::Scenario(std::string title, int records, Job job, Server uses)
    : name(std::move(title)), server(uses), job_(std::move(job)) {
  std::string lines;
  std::string array;
  std::string csv = "id,name\n";
  for (int id = 1; id <= records; ++id) {
    const std::string text = "name " + std::to_string(id) + std::string(200, 'x');
    const std::string record = R"({"id":)" + std::to_string(id) + R"(,"name":")" + text + R"(","tags":["\u00e9",1.5]})";
    lines += record + "\n";
    array += (id == 1 ? "[" : ",") + record;
    csv += std::to_string(id) + "," + text + "\n";
  }
  box.write("in.jsonl", lines);
  box.write("broken.jsonl", lines + "{\n");
  box.write("in.json", R"({"result":)" + array + "]}");
  box.write("in.csv", csv);
  box.write("insert.sql", "INSERT INTO faults VALUES (7, 'from a file'); UPDATE faults SET name = name || '!';");
  box.write("sub.xml", "<etl><connection url='sqlite:app.db'/><script><include href='insert.sql'/></script></etl>");
  box.sqlite("app.db", std::string(kTable) + ";" + kOldRow);
  box.sqlite("in.db", kTable);
  transfer("url='in.csv'>", "", "url='sqlite:in.db'>", "INSERT INTO faults VALUES (?id, ?name)")(*this).execute();
  transfer("url='in.jsonl'>", "", "url='in.jsonl.gz'>", "?{row}")(*this).execute();
  oldDatabase_ = box.read("app.db");
  if (server != Server::None) {
    const char* const url =
        std::getenv(server == Server::PostgreSql ? "SCRIPTELLA_TEST_POSTGRESQL" : "SCRIPTELLA_TEST_MONGODB");
    if (url == nullptr) throw std::runtime_error("the server's URL is not in the environment; run scripts/test");
    // The Kerberos library, which libpq would ask for a ticket, does not survive a failed allocation.
    properties["server"] = url + std::string(server == Server::MongoDb ? "/faults" : "?gssencmode=disable");
  }
  reset();
  knownFiles_ = box.list();
}

std::string Scenario::onServer(const std::string& element) {
  const Sandbox scratch;
  const std::string job =
      "<etl><connection id='db' url='$server'/><connection id='out' driver='text' url='rows'/>" + element + "</etl>";
  EtlExecutor::fromString(job, properties, scratch.path()).execute();
  return scratch.exists("rows") ? scratch.read("rows") : "";
}

void Scenario::reset() {
  box.warnings.clear();
  box.write("app.db", oldDatabase_);
  for (const std::string& output : kOutputs) box.write(output, "old");
  if (server == Server::PostgreSql) {
    onServer(std::string("<script connection-id='db'>DROP TABLE IF EXISTS faults;") + kTable + ";" + kOldRow +
             "</script>");
  } else if (server == Server::MongoDb) {
    onServer("<script connection-id='db'>{operation: 'db.collection.remove', collection: 'faults', data: {}}</script>");
  }
}

Scenario::State Scenario::state() {
  State state;
  for (const std::string& output : kOutputs) state[output] = box.read(output);
  // The write has SQLite remove a journal that holds nothing to roll back.
  state["sqlite"] =
      box.sqlite("app.db", "PRAGMA integrity_check; SELECT * FROM faults ORDER BY id; PRAGMA user_version = 1");
  if (server == Server::None) return state;
  const std::string query = server == Server::PostgreSql ? "SELECT * FROM faults ORDER BY id"
                                                         : "{operation: 'db.collection.find', collection: 'faults'}";
  state["server"] =
      onServer("<query connection-id='db'>" + query + "<script connection-id='out'>$id $name</script></query>");
  return state;
}

std::vector<std::string> Scenario::strays() const {
  std::vector<std::string> names = box.list();
  std::erase_if(names, [&](const std::string& file) { return std::ranges::binary_search(knownFiles_, file); });
  return names;
}

std::vector<std::unique_ptr<Scenario>> allScenarios() {
  constexpr int kFew = 4;
  constexpr int kMany = 4000;
  const std::string insert = "INSERT INTO faults VALUES (?id, ?name)<onerror type='IntegrityConstraint'/>";
  const std::string select = "SELECT * FROM faults ORDER BY id";
  std::vector<std::unique_ptr<Scenario>> all;
  const auto add = [&](const std::string& name, int records, Job job,
                       Scenario::Server server = Scenario::Server::None) {
    all.push_back(std::make_unique<Scenario>(name, records, std::move(job), server));
  };
  add("JSON Lines to SQLite", kMany, transfer("url='in.jsonl.gz'>", "", "url='sqlite:app.db'>", insert));
  add("SQLite to compressed JSON Lines", kMany,
      transfer("url='sqlite:in.db'>", select, "url='out.jsonl.gz'>", R"({"id": ?{id}, "name": ?{name}})"));
  add("JSON to compressed CSV", kMany,
      transfer("url='in.json'>", "result", "url='out.csv.zst'>", "$id,$name,${tags[1] * 2}"));
  add("CSV to JSON", kFew, transfer("url='in.csv'>", "", "url='out.json'>", R"({"n": ?{name.replaceAll('x+', '-')}})"));
  add("text to text", kFew,
      transfer("driver='text' url='in.csv'>", R"(^(\d+),(\w+))", "driver='text' url='out.txt'>encoding=UTF-16",
               "$2 $1"));
  add("rejects, a database and a file", kFew,
      xml("<connection id='in' url='broken.jsonl'>rejects=bad.jsonl</connection><connection id='db' "
          "url='sqlite:app.db'/>"
          "<connection id='out' url='out.csv'/><query connection-id='in'><script connection-id='db'>" +
          insert + "</script><query>?{tags} as tag<script connection-id='out'>$id,$tag</script></query></query>"));
  add("jexl and a sub-job", kFew,
      xml("<connection id='code' driver='jexl'/><connection id='jobs' driver='scriptella'/>"
          "<script connection-id='code'>etl.globals['seen'] = [1, {'a': 2}];</script>"
          "<script connection-id='jobs'>sub.xml</script>"));
  add("copy", kFew, [](Scenario& scenario) {
    const Sandbox& box = scenario.box;
    return copyJob({.source = box.path("in.jsonl"), .target = box.path("app.db"), .table = "faults", .replace = true});
  });
  add("flatten", kFew, [](Scenario& scenario) {
    return flattenJob({.input = scenario.box.path("in.jsonl"), .output = scenario.box.path("out.csv")});
  });
  add("CSV to PostgreSQL", kMany / 10, transfer("url='in.csv'>", "", "url='$server'>", insert),
      Scenario::Server::PostgreSql);
  add("PostgreSQL to CSV", kFew, transfer("url='$server'>", select, "url='out.csv'>", "$id,$name"),
      Scenario::Server::PostgreSql);
  add("JSON Lines to MongoDB and back", kFew,
      xml("<connection id='in' url='in.jsonl'/><connection id='db' url='$server'/><connection id='out' url='out.csv'/>"
          "<query connection-id='in'><script connection-id='db'>"
          "{operation: 'db.collection.insert', collection: 'faults', data: '?row'}</script></query>"
          "<query connection-id='db'>{operation: 'db.collection.find', collection: 'faults'}"
          "<script connection-id='out'>$id,$name</script></query>"),
      Scenario::Server::MongoDb);
  return all;
}

}  // namespace scriptella::testing
