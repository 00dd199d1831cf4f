// The report as JSON.
#include "scriptella/report.hpp"

#include "io/text_file.hpp"
#include "scriptella/executor.hpp"
#include "value/json/json.hpp"

namespace scriptella {
namespace {

constexpr int kSchemaVersion = 1;

Value valueOf(const std::string& text) { return Value::text(text); }
Value valueOf(const char* text) { return Value::text(text); }
Value valueOf(bool truth) { return Value::boolean(truth); }
Value valueOf(int number) { return Value::integer(number); }
Value valueOf(std::uint64_t count) { return Value::integer(static_cast<std::int64_t>(count)); }
Value valueOf(const ReportError& error);
Value valueOf(const ConnectionMetrics& connection);
Value valueOf(const Metrics& metrics);
Value valueOf(const ElementMetrics& element);

Value valueOf(std::chrono::system_clock::time_point time) {
  const auto millis = std::chrono::floor<std::chrono::milliseconds>(time.time_since_epoch()).count();
  return Value::instant(millis / 1000, static_cast<std::uint32_t>(millis % 1000) * 1'000'000);
}

template <typename T>
Value valueOf(const std::optional<T>& optional) {
  return optional ? valueOf(*optional) : Value();
}

template <typename T>
Value valueOf(const std::vector<T>& items) {
  Value list = Value::list();
  for (const T& item : items) list.append(valueOf(item));
  return list;
}

struct Object {
  template <typename T>
  Object& add(const char* key, const T& member) {
    value.put(Value::text(key), valueOf(member));
    return *this;
  }
  Value value = Value::map();
};

Value valueOf(const ReportError& error) {
  constexpr const char* kCategories[] = {"setup", "execution", "cancellation"};
  return Object()
      .add("category", kCategories[static_cast<int>(error.category)])
      .add("terminal", true)
      .add("location", error.location)
      .add("exceptionType", error.exceptionType)
      .add("message", "Execution failed; sensitive details omitted.")
      .add("sqlState", error.sqlState)
      .add("vendorCode", error.vendorCode)
      .value;
}

Value valueOf(const ConnectionMetrics& connection) {
  return Object()
      .add("id", connection.id)
      .add("openAttempts", connection.openAttempts)
      .add("opened", connection.opened)
      .add("openFailures", connection.openFailures)
      .add("initializationNanos", connection.initializationNanos)
      .add("closeAttempts", connection.closeAttempts)
      .add("closed", connection.closed)
      .add("closeFailures", connection.closeFailures)
      .value;
}

Value valueOf(const Metrics& metrics) {
  Object object;
  object.add("executedStatements", metrics.executedStatements)
      .add("affectedRowsReported", metrics.affectedRowsReported)
      .add("queryRowsEmitted", metrics.queryRowsEmitted)
      .add("connections", metrics.connections);
  if (metrics.rejectedRows) object.add("rejectedRows", metrics.rejectedRows);
  return object.value;
}

Value valueOf(const ElementMetrics& element) {
  return Object()
      .add("location", element.location)
      .add("successfulExecutions", element.successfulExecutions)
      .add("failedExecutions", element.failedExecutions)
      .add("statements", element.statements)
      .add("queryRowsEmitted", element.queryRowsEmitted)
      .add("workingNanos", element.workingNanos)
      .value;
}

// People read reports too, so each member and element gets a line.
void appendIndented(Buffer& out, const Value& value, const std::string& lineStart) {
  if (!value.isContainer() || value.size() == 0) return appendJson(out, value, TimeZone());
  const std::string inner = lineStart + "  ";
  for (std::size_t i = 0; i < value.size(); ++i) {
    out.append(i > 0 ? ',' : value.isMap() ? '{' : '[');
    out.append(inner);
    if (value.isMap()) {
      appendJsonString(out, value.keyAt(i).chars());
      out.append(": ");
    }
    appendIndented(out, value.isMap() ? value.valueAt(i) : value.elements()[i], inner);
  }
  out.append(lineStart);
  out.append(value.isMap() ? '}' : ']');
}

}  // namespace

std::string ExecutionReport::toJson() const {
  constexpr const char* kOutcomes[] = {"success", "failed", "cancelled"};
  Object report;
  report.add("schemaVersion", kSchemaVersion)
      .add("scriptellaVersion", version())
      .add("executionId", executionId)
      .add("outcome", kOutcomes[static_cast<int>(outcome)])
      .add("started", started)
      .add("finished", finished)
      .add("elapsedNanos", elapsedNanos)
      .add("complete", outcome == Outcome::Success)
      .add("error", error)
      .add("metrics", metrics)
      .add("elements", elements);
  if (dryRun) report.add("dryRun", true);
  Buffer out;
  appendIndented(out, report.value, "\n");
  return out.str();
}

void ExecutionReport::writeTo(const std::string& path) const { replaceFile(path, toJson() + "\n"); }

}  // namespace scriptella
