// Fails the first call of a kind, then the second, and so on until a run meets no fault.
// SCRIPTELLA_FAULT_POINTS is the most that are tried for one job and kind; beyond it they are spread evenly.
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <iostream>

#include "faults/injector.hpp"
#include "faults/scenario.hpp"
#include "support/catch.hpp"

namespace scriptella::testing {
namespace {

// The old state of a scenario, and the one after a run without a fault.
struct Expected {
  explicit Expected(Scenario& scenario) {
    scenario.reset();
    before = scenario.state();
    counts = countsOf(scenario.executor().execute());
    after = scenario.state();
    REQUIRE(before != after);
  }
  Scenario::State before, after;
  std::string counts;
};

std::int64_t countCalls(Scenario& scenario, Fault fault) {
  scenario.reset();
  EtlExecutor executor = scenario.executor();
  arm(fault, -1);
  executor.executeReport();
  return disarm();
}

int mostPoints() {
  const char* const most = std::getenv("SCRIPTELLA_FAULT_POINTS");
  return most != nullptr ? std::stoi(most) : 60;
}

// Each destination is the old one or the whole new one. Gives the names of the new ones.
std::string checkWholeness(Scenario& scenario, const Expected& expected) {
  std::string changed;
  for (const auto& [destination, content] : scenario.state()) {
    if (content == expected.before.at(destination)) continue;
    INFO(destination);
    // MongoDB has no rollback, so it keeps the first of the writes.
    const bool keepsWrites = destination == "server" && scenario.server == Scenario::Server::MongoDb;
    const std::string& whole = expected.after.at(destination);
    CHECK((keepsWrites ? whole.starts_with(content) : whole == content));
    if (!keepsWrites) changed += destination + " ";
  }
  return changed;
}

void checkReport(Scenario& scenario, const Expected& expected, const ExecutionReport& report) {
  if (report.outcome == Outcome::Success) {
    CHECK((scenario.state() == expected.after));
    if (report.metrics) CHECK(countsOf(report) == expected.counts);
  } else {
    const std::string text = report.diagnostic.value_or(Diagnostic()).text();
    INFO(text);
    CHECK(!text.empty());
    const std::string changed = checkWholeness(scenario, expected);
    const bool saysSo = text.find("committed") != std::string::npos || text.find("unknown") != std::string::npos;
    if (!saysSo) CHECK(changed == "");  // NOLINT(readability-container-size-empty): Catch2 then shows the names.
  }
  CHECK(scenario.strays().empty());
}

// What the run left allocated.
std::int64_t runWithFault(Scenario& scenario, Fault fault, std::int64_t call) {
  scenario.reset();
  const std::int64_t allocations = liveAllocations();
  {
    EtlExecutor executor = scenario.executor();
    executor.setLog({});
    arm(fault, call);
    executor.executeReport();
    disarm();
  }
  return liveAllocations() - allocations;
}

void failAt(Scenario& scenario, const Expected& expected, Fault fault, std::int64_t call) {
  INFO(scenario.name << ", call " << call);
  scenario.reset();
  const std::size_t descriptors = openDescriptors();
  EtlExecutor executor = scenario.executor();
  arm(fault, call);
  const ExecutionReport report = executor.executeReport();
  disarm();
  checkReport(scenario, expected, report);
  CHECK(openDescriptors() == descriptors);
  // The C library fills caches on a path's first use, whereas a leak comes back every time.
  bool leaks = true;
  for (int attempt = 0; leaks && attempt < 4; ++attempt) leaks = runWithFault(scenario, fault, call) > 0;
  CHECK(!leaks);
}

void killAt(Scenario& scenario, const Expected& expected, std::int64_t call) {
  INFO(scenario.name << ", call " << call);
  scenario.reset();
  const pid_t child = fork();
  if (child == 0) {
    arm(Fault::Kill, call);
    scenario.executor().executeReport();
    _exit(0);
  }
  REQUIRE(waitpid(child, nullptr, 0) == child);
  checkWholeness(scenario, expected);
  scenario.reset();
  scenario.executor().execute();
  CHECK((scenario.state() == expected.after));
  CHECK(scenario.strays().empty());
}

void sweep(const char* name, Fault fault) {
  std::int64_t points = 0;
  for (const auto& scenario : allScenarios()) {
    const bool usesMongoDb = scenario->server == Scenario::Server::MongoDb;
    if (fault == Fault::Kill && scenario->server != Scenario::Server::None) continue;
    const Fault kind = fault == Fault::Allocation && usesMongoDb ? Fault::New : fault;
    const Expected expected(*scenario);
    const std::int64_t calls = countCalls(*scenario, kind);
    for (std::int64_t call = 0; call < calls; call += 1 + calls / mostPoints(), ++points) {
      kind == Fault::Kill ? killAt(*scenario, expected, call) : failAt(*scenario, expected, kind, call);
    }
  }
  CHECK(points > 0);
  std::cout << name << ": " << points << " fault points" << std::endl;
}

TEST_CASE("Every write may fail", "[write]") { sweep("write", Fault::Write); }
TEST_CASE("Every sync may fail", "[sync]") { sweep("sync", Fault::Sync); }
TEST_CASE("Every rename may fail", "[rename]") { sweep("rename", Fault::Rename); }
TEST_CASE("Every read may fail", "[read]") { sweep("read", Fault::Read); }
TEST_CASE("Every open may fail", "[open]") { sweep("open", Fault::Open); }
TEST_CASE("Every send may fail", "[send]") { sweep("send", Fault::Send); }
TEST_CASE("Every receive may fail", "[receive]") { sweep("receive", Fault::Receive); }
TEST_CASE("Every start of a thread may fail", "[thread]") { sweep("thread", Fault::Thread); }
TEST_CASE("Every allocation may fail", "[allocation]") { sweep("allocation", Fault::Allocation); }
TEST_CASE("Every allocation may fail while libpq ends a pipeline", "[pipeline]") {
  const auto job = [](Scenario& scenario) {
    return scenario.box.job(
        "<connection url='$server'/><script>INSERT INTO faults VALUES (?{7}, 'new')</script>"
        "<query>SELECT * FROM faults ORDER BY id</query>",
        scenario.properties);
  };
  Scenario scenario("a prepared statement", 1, job, Scenario::Server::PostgreSql);
  const Expected expected(scenario);
  const std::int64_t calls = countCalls(scenario, Fault::Allocation);
  for (std::int64_t call = 0; call < calls; ++call) {
    INFO("call " << call);
    scenario.reset();
    EtlExecutor executor = scenario.executor();
    arm(Fault::Allocation, call);
    const ExecutionReport report = executor.executeReport();
    disarm();
    checkReport(scenario, expected, report);
  }
}
TEST_CASE("The process may be killed at every change to a file", "[kill]") { sweep("kill", Fault::Kill); }

TEST_CASE("Every progress call may cancel or fail", "[progress]") {
  const bool cancels = GENERATE(true, false);
  std::int64_t points = 0;
  for (const auto& scenario : allScenarios()) {
    const Expected expected(*scenario);
    bool finished = false;
    for (int call = 0; !finished; call += call < mostPoints() / 2 ? 1 : call, ++points) {
      INFO(scenario->name << ", call " << call);
      scenario->reset();
      EtlExecutor executor = scenario->executor();
      int calls = 0;
      reportAtEveryCheckpoint(true);
      const ExecutionReport report = executor.executeReport([&](const Progress& /*progress*/) {
        if (calls++ == call) cancels ? executor.cancel() : throw std::runtime_error("the window has gone");
      });
      reportAtEveryCheckpoint(false);
      finished = report.outcome == Outcome::Success;
      if (!finished) CHECK(report.outcome == (cancels ? Outcome::Cancelled : Outcome::Failed));
      if (!finished && !cancels)
        CHECK_THAT(report.diagnostic.value_or(Diagnostic()).message, containsText("window has gone"));
      checkReport(*scenario, expected, report);
    }
  }
  std::cout << (cancels ? "cancel: " : "callback: ") << points << " fault points" << std::endl;
}

}  // namespace
}  // namespace scriptella::testing
