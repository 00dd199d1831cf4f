// Executors on different threads share nothing. It means most under ThreadSanitizer.
#include <atomic>
#include <future>

#include "scriptella/commands.hpp"
#include "scriptella/records.hpp"
#include "support/catch.hpp"
#include "support/sandbox.hpp"

namespace scriptella::testing {
namespace {

constexpr int kThreads = 8;
constexpr std::int64_t kOrders = 12000;  // Several blocks, so that each job starts threads of its own.

const char* const kThroughEveryLayer = R"(
  <connection id="in" url="orders.jsonl"/><connection id="db" url="sqlite:shop.db"/>
  <connection id="csv" url="orders.csv.gz"/>
  <script connection-id="db">CREATE TABLE t (id INTEGER PRIMARY KEY, amount, day)</script>
  <query connection-id="in">
    <script connection-id="db" if="name =~ 'n[0-9]+'">
      INSERT INTO t VALUES (?id, ?{amount * 2}, ?{etl.date.format(etl.date.parse(day, 'yyyy-MM-dd'), 'dd MMM yyyy')})
    </script>
  </query>
  <query connection-id="db">SELECT * FROM t<script connection-id="csv">$id,$amount,$day</script></query>
  <query connection-id="db">SELECT id FROM t<script connection-id="out">?{host:add(id)}</script></query>)";

const char* const kEndlessQuery = R"(
  <connection url="sqlite::memory:"/>
  <query if='host:start()'>WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n FROM c) SELECT count(*) FROM c</query>)";

// The sum of what reached the sink, less `offset` for each record.
std::int64_t loadAndSum(std::int64_t offset) {
  Sandbox folder;
  std::string orders;
  for (std::int64_t id = 1; id <= kOrders; ++id) {
    orders += R"({"id":)" + std::to_string(id) +
              R"(,"name":"n1","amount":10.25,"day":"2027-03-01","note":"note"})"
              "\n";
  }
  folder.write("orders.jsonl", orders);

  std::int64_t sum = 0;
  EtlExecutor job = folder.job(kThroughEveryLayer);
  job.registry().addFunction("host:add",
                             [&](auto arguments) { return Value::integer(arguments[0].asInteger() + offset); });
  job.registry().replaceConnection("out", sinkDriver([&](const Value& id) { sum += id.asInteger() - offset; }));
  job.execute([](const Progress&) {});
  copyJob({.source = folder.path("orders.jsonl"), .target = folder.path("copy.db")}).execute();
  return sum;
}

}  // namespace

TEST_CASE("eight threads run jobs at once", "[threads]") {
  std::vector<std::future<std::int64_t>> sums(kThreads);
  for (std::int64_t offset = 0; auto& sum : sums) sum = std::async(std::launch::async, loadAndSum, offset++);
  for (auto& sum : sums) CHECK(sum.get() == kOrders * (kOrders + 1) / 2);
}

TEST_CASE("one thread cancels the jobs of eight others", "[threads]") {
  Sandbox folder;
  std::vector<EtlExecutor> jobs;
  std::vector<std::future<ExecutionReport>> reports;
  std::atomic<int> started = 0;
  jobs.reserve(kThreads);
  for (int i = 0; i < kThreads; ++i) {
    EtlExecutor& job = jobs.emplace_back(folder.job(kEndlessQuery));
    job.registry().addFunction("host:start", [&](auto) { return Value::boolean(++started > 0); });
    reports.push_back(std::async(std::launch::async, [&job] { return job.executeReport(); }));
  }
  while (started < kThreads && reports[0].wait_for(std::chrono::milliseconds(1)) != std::future_status::ready) {
  }
  for (EtlExecutor& job : jobs) job.cancel();
  for (auto& report : reports) CHECK(report.get().outcome == Outcome::Cancelled);
}

}  // namespace scriptella::testing
