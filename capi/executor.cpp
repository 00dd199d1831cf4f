// Making, setting up and running executors.
#include "executor.hpp"

#include <algorithm>

#include "call.hpp"
#include "report.hpp"
#include "scriptella/commands.hpp"

using namespace scriptella;
using namespace scriptella::capi;

namespace {

template <typename Make>
scriptella_status create(scriptella_executor** executor, scriptella_error** error, Make make) noexcept {
  return guarded(error, [&] {
    *required(executor, "executor") = nullptr;
    *executor = new scriptella_executor(make());  // NOLINT(bugprone-unhandled-exception-at-new): it is guarded.
  });
}

// Marks an executor as running, and frees it afterwards if a callback has asked for that.
class Running {
 public:
  explicit Running(scriptella_executor* executor) : executor_(required(executor, "executor")) {
    if (executor_->running.exchange(true)) misuse("the executor is running");
  }
  Running(const Running&) = delete;
  Running& operator=(const Running&) = delete;
  ~Running() {
    if (executor_->freedWhileRunning) {
      delete executor_;
    } else {
      executor_->running = false;
    }
  }

  [[nodiscard]] EtlExecutor& etl() const {
    executor_->etl.setProperties(executor_->properties);
    return executor_->etl;
  }

 private:
  scriptella_executor* const executor_;
};

std::string orEmpty(const char* text) { return text != nullptr ? text : ""; }

Properties propertiesOf(const scriptella_property* properties, std::size_t count) {
  Properties result;
  for (std::size_t i = 0; i < count; ++i) {
    const scriptella_property& property = required(properties, "properties")[i];
    result[utf8Of(property.name, "name")] = utf8Of(property.value, "value");
  }
  return result;
}

CopyOptions copyOptionsOf(const scriptella_copy_options& given) {
  CopyOptions options{.source = required(given.source, "source"),
                      .target = required(given.target, "target"),
                      .from = orEmpty(given.from_format),
                      .to = orEmpty(given.to_format),
                      .table = orEmpty(given.table),
                      .query = orEmpty(given.query),
                      .append = given.append != 0,
                      .replace = given.replace != 0,
                      .flatten = given.flatten != 0,
                      .in = propertiesOf(given.source_properties, given.source_property_count),
                      .out = propertiesOf(given.target_properties, given.target_property_count)};
  for (std::size_t i = 0; i < given.key_count; ++i) options.key.push_back(utf8Of(required(given.key, "key")[i], "key"));
  return options;
}

ProgressIndicator progressOf(scriptella_fn fn, HostData data) {
  return [fn, shared = std::make_shared<HostData>(std::move(data))](const Progress& progress) {
    const std::string message(progress.message);
    const scriptella_progress lent{.size = sizeof(scriptella_progress),
                                   .fraction = progress.fraction,
                                   .input_fraction = progress.inputFraction.value_or(-1),
                                   .message = message.c_str(),
                                   .statements = static_cast<std::int64_t>(progress.statements),
                                   .rows = static_cast<std::int64_t>(progress.rows),
                                   .elapsed_nanos = static_cast<std::int64_t>(progress.elapsedNanos)};
    invoke(fn, shared->get(), {.progress = &lent});
  };
}

static_assert(static_cast<int>(LogLevel::Debug) == SCRIPTELLA_LOG_DEBUG &&
              static_cast<int>(LogLevel::Info) == SCRIPTELLA_LOG_INFO &&
              static_cast<int>(LogLevel::Warning) == SCRIPTELLA_LOG_WARNING);

LogCallback logOf(scriptella_fn fn, HostData data) {
  return [fn, shared = std::make_shared<HostData>(std::move(data))](LogLevel level, std::string_view message) {
    invoke(fn, shared->get(), {.text = std::string(message), .logLevel = static_cast<std::int32_t>(level)});
  };
}

}  // namespace

const char* scriptella_version(void) { return version(); }

scriptella_status scriptella_from_file(const char* path, scriptella_executor** executor, scriptella_error** error) {
  return create(executor, error, [&] { return EtlExecutor::fromFile(required(path, "path")); });
}

scriptella_status scriptella_from_string(const char* xml, size_t length, const char* base_dir,
                                         scriptella_executor** executor, scriptella_error** error) {
  return create(executor, error, [&] {
    return EtlExecutor::fromString(std::string(required(xml, "xml"), length), {}, orEmpty(base_dir));
  });
}

scriptella_status scriptella_from_copy(const scriptella_copy_options* options, scriptella_executor** executor,
                                       scriptella_error** error) {
  return create(executor, error, [&] {
    const scriptella_copy_options given = sized(options, "options");
    CopyOptions copy = copyOptionsOf(given);
    auto printed = std::make_shared<std::optional<std::string>>();
    if (given.print_job != 0) copy.printJob = [printed](std::string_view xml) { *printed = xml; };
    return scriptella_executor(copyJob(std::move(copy)), printed);
  });
}

const char* scriptella_printed_job(const scriptella_executor* executor) {
  if (executor == nullptr || !executor->printedJob || !*executor->printedJob) return nullptr;
  return (*executor->printedJob)->c_str();
}

scriptella_status scriptella_from_flatten(const scriptella_flatten_options* options, scriptella_executor** executor,
                                          scriptella_error** error) {
  return create(executor, error, [&] {
    const scriptella_flatten_options given = sized(options, "options");
    FlattenOptions flatten{.input = required(given.input, "input"),
                           .output = orEmpty(given.output),
                           .path = orEmpty(given.path),
                           .format = orEmpty(given.format)};
    if (given.delimiter != nullptr) flatten.delimiter = given.delimiter;
    if (given.separator != nullptr) flatten.separator = given.separator;
    if (given.max_fields != 0) flatten.maxFields = given.max_fields;
    return flattenJob(std::move(flatten));
  });
}

scriptella_status scriptella_from_sql(const scriptella_sql_options* options, scriptella_executor** executor,
                                      scriptella_error** error) {
  return create(executor, error, [&] {
    const scriptella_sql_options given = sized(options, "options");
    return executeSqlJob({.file = required(given.file, "file"),
                          .url = required(given.url, "url"),
                          .user = orEmpty(given.user),
                          .password = orEmpty(given.password),
                          .driver = orEmpty(given.driver),
                          .substitution = given.no_substitution == 0});
  });
}

void scriptella_executor_free(scriptella_executor* executor) {
  if (executor != nullptr && executor->running) {
    executor->freedWhileRunning = true;
    executor->etl.cancel();
  } else {
    delete executor;
  }
}

scriptella_status scriptella_set_property(scriptella_executor* executor, const char* name, const char* value,
                                          scriptella_error** error) {
  return guarded(error, [&] {
    Properties& properties = idle(executor).properties;
    if (value != nullptr) {
      properties.insert_or_assign(utf8Of(name, "name"), utf8Of(value, "value"));
    } else {
      properties.erase(required(name, "name"));
    }
  });
}

void scriptella_set_suppress_statistics(scriptella_executor* executor, int32_t suppress) {
  guarded(nullptr, [&] { idle(executor).etl.setSuppressStatistics(suppress != 0); });
}

void scriptella_set_dry_run(scriptella_executor* executor, int32_t dry_run) {
  guarded(nullptr, [&] { idle(executor).etl.setDryRun(dry_run != 0); });
}

void scriptella_set_progress(scriptella_executor* executor, scriptella_fn fn, void* data, scriptella_destroy destroy) {
  HostData held(data, destroy);
  guarded(nullptr, [&] { idle(executor).progress = fn != nullptr ? progressOf(fn, std::move(held)) : nullptr; });
}

void scriptella_set_log(scriptella_executor* executor, int32_t level, scriptella_fn fn, void* data,
                        scriptella_destroy destroy) {
  HostData held(data, destroy);
  guarded(nullptr, [&] {
    idle(executor).log = fn != nullptr ? logOf(fn, std::move(held)) : nullptr;
    const std::int32_t known = std::clamp<std::int32_t>(level, SCRIPTELLA_LOG_DEBUG, SCRIPTELLA_LOG_WARNING);
    executor->etl.setLog(executor->log, static_cast<LogLevel>(known));
  });
}

void scriptella_cancel(scriptella_executor* executor) {
  if (executor != nullptr) executor->etl.cancel();
}

scriptella_status scriptella_execute_report(scriptella_executor* executor, scriptella_report** report,
                                            scriptella_error** error) {
  return guarded(error, [&] {
    *required(report, "report") = nullptr;
    const Running running(executor);
    *report = new scriptella_report(running.etl().executeReport(executor->progress));
  });
}

scriptella_status scriptella_execute(scriptella_executor* executor, scriptella_error** error) {
  return guarded(error, [&] {
    const Running running(executor);
    running.etl().execute(executor->progress);
  });
}

scriptella_status scriptella_check(scriptella_executor* executor, scriptella_error** error) {
  return guarded(error, [&] {
    const Running running(executor);
    const CheckResult result = running.etl().check();
    for (const std::string& warning : result.warnings) {
      if (executor->log) executor->log(LogLevel::Warning, warning);
    }
    if (result.error) throw Error(*result.error);
  });
}

int32_t scriptella_is_repeatable(scriptella_executor* executor) {
  bool repeatable = false;
  guarded(nullptr, [&] { repeatable = Running(executor).etl().check().repeatable; });
  return repeatable ? 1 : 0;
}
