#include <algorithm>
#include <thread>

#include "support/catch.hpp"
#include "support/sandbox.hpp"
#include "support/small_stack.hpp"

namespace scriptella::testing {
namespace {

constexpr const char* kEndlessQuery =
    "<connection url='sqlite::memory:'/>"
    "<query>WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n</query>";

std::string numberedLines(int count) {
  std::string lines;
  for (int id = 1; id <= count; ++id) lines += R"({"id":)" + std::to_string(id) + R"(,"tags":[1,2,3]})" + "\n";
  return lines;
}

// Notes each call, and fails the one that is named.
Driver recordingDriver(const std::string& name, std::string& calls, const std::string& failing = {}) {
  struct Recorder final : Connection {
    explicit Recorder(std::function<void(const char*)> callback) : note(std::move(callback)) {}
    void script(Call& /*call*/) override { note("script"); }
    void commit() override { note("commit"); }
    void rollback() override { note("rollback"); }
    void close() override { note("close"); }
    std::function<void(const char*)> note;
  };
  return {name, [&calls, failing](const ConnectionConfig& config) {
            return std::make_unique<Recorder>([&calls, failing, id = config.id](const char* call) {
              calls += id + "." + call + " ";
              if (id + "." + call == failing) throw Error("it broke");
            });
          }};
}

TEST_CASE("Databases commit in document order, and a failed commit rolls back the rest") {
  Sandbox box;
  box.write("out.txt", "old");
  std::string calls;
  EtlExecutor etl = box.job(
      "<connection id='file' driver='text' url='out.txt'/><connection id='a' driver='r'/><connection id='b' "
      "driver='r'/>"
      "<connection id='c' driver='r'/><script connection-id='file'>new</script><script connection-id='a'/>");
  etl.registry().addDriver(recordingDriver("r", calls, "b.commit"));
  const ExecutionReport report = etl.executeReport();
  CHECK(calls == "a.script a.commit b.commit a.close b.rollback b.close c.rollback c.close ");
  CHECK(box.read("out.txt") == "old");
  CHECK(report.diagnostic.value_or(Diagnostic()).message == "it broke; connection 'a' stays committed");
  CHECK(!report.error.value_or(ReportError()).location);
}

TEST_CASE("A failure to close after the commit is a warning and a count") {
  Sandbox box;
  std::string calls;
  EtlExecutor etl = box.job("<connection id='a' driver='r'/>");
  etl.registry().addDriver(recordingDriver("r", calls, "a.close"));
  CHECK(etl.execute().metrics.value_or(Metrics()).connections.at(0).closeFailures == 1);
  CHECK(box.warnings == std::vector<std::string>{"connection 'a' could not be closed: it broke"});
}

TEST_CASE("A connection that the host supplies must be named by the job") {
  Sandbox box;
  std::string calls;
  EtlExecutor etl = box.job("<script connection-id='sink'/>");
  etl.registry().replaceConnection("sink", recordingDriver("r", calls));
  etl.execute();
  CHECK(calls == "sink.script sink.commit sink.close ");
  etl.registry().replaceConnection("snik", recordingDriver("r", calls));
  CHECK_THROWS_WITH(etl.execute(), containsText("'snik'"));
}

TEST_CASE("execute throws with the counts so far, and an executor runs again with new properties") {
  Sandbox box;
  box.write("in.jsonl", numberedLines(5));
  EtlExecutor etl = box.job(
      "<connection id='in' url='in.jsonl'/><connection id='out' driver='text' url='out.txt'/>"
      "<query connection-id='in'><script connection-id='out'>${6 / (id - bad)}</script></query>",
      {{"bad", "3"}});
  try {
    etl.execute();
    FAIL("the job succeeded");
  } catch (const EtlExecutorException& failure) {
    REQUIRE(failure.getStatistics() != nullptr);
    CHECK(failure.getStatistics()->elements.at(1).successfulExecutions == 2);
    CHECK(failure.getDiagnostic().element == "/etl/query[1]/script[1]");
    CHECK_THAT(failure.what(), containsText("row 3"));
  }
  etl.setProperty("bad", "0");
  etl.setSuppressStatistics(true);
  CHECK(!etl.execute().metrics);
  CHECK(box.exists("out.txt"));
}

TEST_CASE("Progress rises to 1 on the caller's thread", "[threads]") {
  Sandbox box;
  box.write("in.jsonl", numberedLines(50000));
  std::vector<double> fractions;
  std::uint64_t rows = 0;
  const auto caller = std::this_thread::get_id();
  bool onCaller = true;
  box.job("<connection url='in.jsonl'/><query/>").execute([&](const Progress& progress) {
    fractions.push_back(progress.fraction);
    rows = progress.rows;
    onCaller &= std::this_thread::get_id() == caller;
  });
  CHECK(std::ranges::is_sorted(fractions));
  CHECK(std::ranges::count(fractions, 1.0) == 1);
  CHECK(rows == 50000);
  CHECK(onCaller);
}

TEST_CASE("A cancellation stops one run", "[threads]") {
  Sandbox box;
  EtlExecutor endless = box.job(kEndlessQuery);
  std::thread canceller;
  const ExecutionReport report = endless.executeReport([&](const Progress& progress) {
    if (progress.message == "/etl/query[1]" && !canceller.joinable())
      canceller = std::thread([&] { endless.cancel(); });
  });
  canceller.join();
  CHECK(report.outcome == Outcome::Cancelled);

  EtlExecutor quick = box.job("<connection driver='jexl'/>");
  quick.cancel();
  CHECK(quick.executeReport().outcome == Outcome::Cancelled);
  CHECK(quick.executeReport().outcome == Outcome::Success);
}

TEST_CASE("No handler swallows an error of the log callback") {
  Sandbox box;
  EtlExecutor etl =
      box.job("<connection driver='jexl'/><script new-tx='true'>1 / 0</script><script>1<onerror/></script>");
  etl.setLog([](LogLevel /*level*/, std::string_view /*message*/) { throw std::runtime_error("the log is full"); });
  CHECK_THROWS_WITH(etl.execute(), containsText("the log is full"));
}

TEST_CASE("Rows that render to very much keep their order and counts", "[threads]") {
  Sandbox box;
  std::string big = R"({"id":0,"tags":[0)";
  for (int i = 1; i < 60000; ++i) big += "," + std::to_string(i);
  box.write("in.jsonl", numberedLines(30000) + big + "]}\n" + numberedLines(10));
  const std::string job =
      "<connection id='in' url='in.jsonl'/><connection id='out' driver='text' url='out.txt'/><query connection-id='in'>"
      "<query>?{tags} as tag<script connection-id='out'>$id $rownum $tag " +
      std::string(100, 'x') + "</script></query></query>";
  const std::string plainCounts =
      countsOf(box.run(job, {{"scriptella.batching", "false"}, {"scriptella.threads", "1"}}));
  const std::string plain = box.read("out.txt");
  CHECK(countsOf(box.run(job, {{"scriptella.threads", "3"}})) == plainCounts);
  CHECK((box.read("out.txt") == plain));
  CHECK(std::ranges::count(plain, '\n') == 30010 * 3 + 60000);
}

TEST_CASE("A value that a later element replaces is written as it was", "[threads]") {
  Sandbox box;
  box.write("in.jsonl", numberedLines(20000));
  box.run(
      "<connection id='in' url='in.jsonl'/><connection id='db' url='sqlite:app.db'/>"
      "<script connection-id='db'>CREATE TABLE t (a, b, c, d)</script><query connection-id='in'><script "
      "connection-id='db'>"
      "INSERT INTO t VALUES (?{row.name = 'first ' + id}, ?{row.name}, ?{row.name = 'second ' + id},"
      " ?{etl.globals['n'] = etl.globals['n'] + 1})</script></query>");
  CHECK(box.sqlite("app.db", "SELECT count(*) FROM t WHERE a = 'first ' || d AND b = a AND c = 'second ' || d") ==
        "20000\n");
}

TEST_CASE("Deep nesting ends in an error on a small stack", "[stack]") {
  Sandbox box;
  std::string nested = "<script connection-id='jobs'>loop.xml</script>";
  for (int i = 0; i < 200; ++i) nested.insert(0, "<query connection-id='in'>?{[1]}").append("</query>");
  const std::string body = "<connection id='in' driver='json'/><connection id='jobs' driver='scriptella'/>" + nested;
  box.write("loop.xml", "<etl>" + body + "</etl>");
  std::string failure;
  onSmallStack([&] { failure = box.failure(body); });
  CHECK_THAT(failure, containsText("nest to a depth"));
}

}  // namespace
}  // namespace scriptella::testing
