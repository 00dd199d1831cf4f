// Loads and runs a job, and turns whatever happens into a report.
#include "scriptella/executor.hpp"

#include "engine/execution_id.hpp"
#include "engine/job_run.hpp"
#include "engine/job_source.hpp"
#include "job/repeatable.hpp"
#include "value/errors.hpp"

namespace scriptella {
namespace {

constexpr const char* kCancelledType = "scriptella.core.EtlCancelledException";

class FirstPassRunner final : public FirstPass {
 public:
  explicit FirstPassRunner(const RunSettings& settings) : settings_(settings) {}

  void run(Job job, bool dryRun) override {
    settings_.monitor.beginPass(0.3);
    JobRun(std::move(job), {settings_.registry, settings_.monitor, settings_.stack, dryRun}).execute();
  }

 private:
  const RunSettings& settings_;
};

// Inside a `catch`.
void recordFailure(ExecutionReport& report, const std::optional<JobRun>& run, const Secrets& secrets) {
  const bool isSetUp = run && run->isSetUp();
  const std::string keptWork = run ? run->describeKeptWork() : "";
  try {
    Diagnostic diagnostic = currentError().diagnostic();
    diagnostic.message += keptWork;
    secrets.hideIn(diagnostic);
    if (diagnostic.types.empty())
      diagnostic.types.emplace_back(isSetUp ? "scriptella.core.SystemException" : kLoadErrorType);
    report.error = {isSetUp ? ErrorCategory::Execution : ErrorCategory::Setup, std::nullopt, diagnostic.types.front(),
                    diagnostic.sqlState, diagnostic.vendorCode};
    if (isSetUp && !diagnostic.element.empty()) report.error->location = diagnostic.element;
    report.diagnostic = std::move(diagnostic);
    report.outcome = Outcome::Failed;
  } catch (const Cancelled& cancelled) {
    report.error = {ErrorCategory::Cancellation, std::nullopt, kCancelledType};
    report.diagnostic = {cancelled.what() + keptWork, {kCancelledType}};
    report.outcome = Outcome::Cancelled;
  }
}

ExecutionStatistics statisticsOf(const std::optional<JobRun>& run) noexcept {
  try {
    return run ? run->statistics() : ExecutionStatistics{Metrics{0}};
  } catch (const std::bad_alloc&) {
    return {};  // The job may have committed, so the outcome must reach the host even without its counts.
  }
}

}  // namespace

const char* version() noexcept { return SCRIPTELLA_VERSION; }

struct EtlExecutor::State {
  std::unique_ptr<JobSource> source;
  Properties properties;
  Registry registry = Registry::builtIn();
  LogCallback log;
  LogLevel logLevel = LogLevel::Warning;
  bool suppressStatistics = false, dryRun = false;
  std::atomic<bool> stopRequested{false};
};

EtlExecutor::EtlExecutor(std::unique_ptr<JobSource> source, Properties properties) : state_(std::make_unique<State>()) {
  state_->source = std::move(source);
  state_->properties = std::move(properties);
}

EtlExecutor::EtlExecutor(EtlExecutor&&) noexcept = default;
EtlExecutor& EtlExecutor::operator=(EtlExecutor&&) noexcept = default;
EtlExecutor::~EtlExecutor() = default;

void EtlExecutor::setProperty(const std::string& name, std::string value) {
  state_->properties[name] = std::move(value);
}
void EtlExecutor::setProperties(Properties properties) { state_->properties = std::move(properties); }
void EtlExecutor::setSuppressStatistics(bool suppress) { state_->suppressStatistics = suppress; }
void EtlExecutor::setDryRun(bool dryRun) { state_->dryRun = dryRun; }
Registry& EtlExecutor::registry() noexcept { return state_->registry; }
void EtlExecutor::cancel() noexcept { state_->stopRequested = true; }

void EtlExecutor::setLog(LogCallback log, LogLevel level) {
  state_->log = std::move(log);
  state_->logLevel = level;
}

ExecutionReport EtlExecutor::executeReport(const ProgressIndicator& progress) {
  const std::uint64_t start = preciseNanos();
  ExecutionReport report;
  report.started = std::chrono::system_clock::now();
  report.dryRun = state_->dryRun;

  Monitor monitor(state_->stopRequested, progress, state_->log, state_->logLevel);
  StackGuard stack;
  const RunSettings settings{state_->registry, monitor, stack, state_->dryRun, !state_->suppressStatistics};
  std::optional<JobRun> run;
  try {
    report.executionId = newExecutionId();
    monitor.checkpoint();
    FirstPassRunner firstPass(settings);
    const auto warn = [&](const std::string& warning) { monitor.log(LogLevel::Warning, warning); };
    run.emplace(state_->source->load({state_->registry, state_->properties, monitor, warn}, &firstPass), settings);
    monitor.beginPass(1);
    run->execute();
    report.outcome = Outcome::Success;
    monitor.reportSuccess();
  } catch (...) {
    recordFailure(report, run, monitor.secrets());
  }
  state_->stopRequested = false;

  if (!state_->suppressStatistics) static_cast<ExecutionStatistics&>(report) = statisticsOf(run);
  run.reset();
  report.elapsedNanos = preciseNanos() - start;
  report.finished = std::chrono::system_clock::now();
  return report;
}

ExecutionStatistics EtlExecutor::execute(const ProgressIndicator& progress) {
  ExecutionReport report = executeReport(progress);
  if (report.outcome != Outcome::Success) throw EtlExecutorException(std::move(report));
  return {std::move(report.metrics), std::move(report.elements)};
}

CheckResult EtlExecutor::check() {
  CheckResult result;
  std::atomic<bool> neverStops{false};
  const ProgressIndicator noProgress;
  Monitor monitor(neverStops, noProgress, state_->log, state_->logLevel);
  const auto warn = [&](const std::string& warning) { result.warnings.push_back(warning); };
  try {
    result.repeatable =
        isRepeatable(state_->source->load({state_->registry, state_->properties, monitor, warn}, nullptr));
  } catch (...) {
    result.error = currentError().diagnostic();
  }
  return result;
}

}  // namespace scriptella
