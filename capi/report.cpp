#include "report.hpp"

using namespace scriptella;
using namespace scriptella::capi;

namespace {

std::int64_t countOf(const std::optional<std::uint64_t>& count) {
  return count ? static_cast<std::int64_t>(*count) : -1;
}
const char* textOf(const std::optional<std::string>& text) { return text ? text->c_str() : nullptr; }

std::int64_t millisOf(std::chrono::system_clock::time_point moment) {
  return std::chrono::duration_cast<std::chrono::milliseconds>(moment.time_since_epoch()).count();
}

std::int32_t categoryOf(const std::optional<ReportError>& error) {
  if (!error) return 0;
  if (error->category == ErrorCategory::Setup) return SCRIPTELLA_CATEGORY_SETUP;
  return error->category == ErrorCategory::Execution ? SCRIPTELLA_CATEGORY_EXECUTION : SCRIPTELLA_CATEGORY_CANCELLATION;
}

scriptella_summary summaryOf(const ExecutionReport& report) {
  return {.size = sizeof(scriptella_summary),
          .execution_id = report.executionId.c_str(),
          .started_millis = millisOf(report.started),
          .finished_millis = millisOf(report.finished),
          .elapsed_nanos = countOf(report.elapsedNanos),
          .dry_run = report.dryRun ? 1 : 0,
          .error_category = categoryOf(report.error),
          .error_location = report.error ? textOf(report.error->location) : nullptr,
          .error_type = report.error ? report.error->exceptionType.c_str() : nullptr};
}

scriptella_metrics lent(const Metrics& metrics) {
  return {.size = sizeof(scriptella_metrics),
          .executed_statements = countOf(metrics.executedStatements),
          .affected_rows_reported = countOf(metrics.affectedRowsReported),
          .query_rows_emitted = countOf(metrics.queryRowsEmitted),
          .rejected_rows = countOf(metrics.rejectedRows)};
}

scriptella_connection_metrics lent(const ConnectionMetrics& connection) {
  return {.size = sizeof(scriptella_connection_metrics),
          .id = textOf(connection.id),
          .open_attempts = countOf(connection.openAttempts),
          .opened = countOf(connection.opened),
          .open_failures = countOf(connection.openFailures),
          .initialization_nanos = countOf(connection.initializationNanos),
          .close_attempts = countOf(connection.closeAttempts),
          .closed = countOf(connection.closed),
          .close_failures = countOf(connection.closeFailures)};
}

scriptella_element_metrics lent(const ElementMetrics& element) {
  return {.size = sizeof(scriptella_element_metrics),
          .location = element.location.c_str(),
          .successful_executions = countOf(element.successfulExecutions),
          .failed_executions = countOf(element.failedExecutions),
          .statements = countOf(element.statements),
          .query_rows_emitted = countOf(element.queryRowsEmitted),
          .working_nanos = countOf(element.workingNanos)};
}

}  // namespace

scriptella_report::scriptella_report(ExecutionReport from)
    : report(std::move(from)), json(report.toJson()), summary(summaryOf(report)) {
  if (report.metrics) {
    metrics = lent(*report.metrics);
    for (const ConnectionMetrics& connection : report.metrics->connections) connections.push_back(lent(connection));
  }
  for (const ElementMetrics& element : report.elements) elements.push_back(lent(element));
  if (report.diagnostic) error.emplace(*report.diagnostic).ownedByReport = true;
}

int32_t scriptella_report_outcome(const scriptella_report* report) {
  if (report == nullptr || report->report.outcome == Outcome::Failed) return SCRIPTELLA_OUTCOME_FAILED;
  return report->report.outcome == Outcome::Success ? SCRIPTELLA_OUTCOME_SUCCESS : SCRIPTELLA_OUTCOME_CANCELLED;
}

int64_t scriptella_report_statements(const scriptella_report* report) {
  return report != nullptr && report->metrics ? report->metrics->executed_statements : -1;
}

const char* scriptella_report_json(const scriptella_report* report) {
  return report != nullptr ? report->json.c_str() : nullptr;
}

const scriptella_summary* scriptella_report_summary(const scriptella_report* report) {
  return report != nullptr ? &report->summary : nullptr;
}

const scriptella_metrics* scriptella_report_metrics(const scriptella_report* report) {
  return report != nullptr && report->metrics ? &*report->metrics : nullptr;
}

const scriptella_connection_metrics* scriptella_report_connection(const scriptella_report* report, size_t index) {
  return report != nullptr && index < report->connections.size() ? &report->connections[index] : nullptr;
}

const scriptella_element_metrics* scriptella_report_element(const scriptella_report* report, size_t index) {
  return report != nullptr && index < report->elements.size() ? &report->elements[index] : nullptr;
}

const scriptella_error* scriptella_report_error(const scriptella_report* report) {
  return report != nullptr && report->error ? &*report->error : nullptr;
}

scriptella_status scriptella_report_write(const scriptella_report* report, const char* path, scriptella_error** error) {
  return guarded(error, [&] { required(report, "report")->report.writeTo(required(path, "path")); });
}

void scriptella_report_free(scriptella_report* report) { delete report; }
