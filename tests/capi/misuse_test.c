/* NULL and misused arguments get a status, and neither crash nor leak. */
#include <scriptella/scriptella.h>

#include "check.h"

#define MISUSED(call) CHECK((call) == SCRIPTELLA_MISUSE)

static int destroyed;
static void destroy(void* data) { destroyed += data == NULL; }
static scriptella_status nothing(void* data, scriptella_call* call) { return data == NULL && call != NULL ? 0 : 1; }

static scriptella_executor* passThrough(void) {
  static const char xml[] = "<etl><query connection-id='in'><script connection-id='out'/></query></etl>";
  scriptella_executor* executor = NULL;
  CHECK(scriptella_from_string(xml, sizeof xml - 1, NULL, &executor, NULL) == SCRIPTELLA_OK);
  return executor;
}

static void testNullHandles(void) {
  const scriptella_driver driver = {.size = sizeof driver};
  scriptella_executor* executor = NULL;
  scriptella_report* report = NULL;
  scriptella_error* error = NULL;
  MISUSED(scriptella_from_file(NULL, &executor, &error));
  CHECK(executor == NULL && has(scriptella_error_message(error), "'path' is NULL"));
  scriptella_error_free(error);
  MISUSED(scriptella_from_file("a", NULL, NULL));
  MISUSED(scriptella_from_string(NULL, 5, NULL, &executor, NULL));
  MISUSED(scriptella_from_copy(NULL, &executor, NULL));
  MISUSED(scriptella_from_flatten(NULL, &executor, NULL));
  MISUSED(scriptella_from_sql(NULL, &executor, NULL));
  MISUSED(scriptella_set_property(NULL, "a", "b", NULL));
  MISUSED(scriptella_execute_report(NULL, &report, NULL));
  MISUSED(scriptella_execute(NULL, NULL));
  MISUSED(scriptella_check(NULL, NULL));
  MISUSED(scriptella_report_write(NULL, "a", NULL));
  scriptella_set_suppress_statistics(NULL, 1);
  scriptella_set_dry_run(NULL, 1);
  scriptella_cancel(NULL);
  scriptella_executor_free(NULL);
  scriptella_report_free(NULL);
  scriptella_error_free(NULL);

  destroyed = 0;
  scriptella_set_progress(NULL, nothing, NULL, destroy);
  scriptella_set_log(NULL, 0, nothing, NULL, destroy);
  MISUSED(scriptella_register_driver(NULL, "a", &driver, NULL, destroy, NULL));
  MISUSED(scriptella_replace_connection(NULL, "a", &driver, NULL, destroy, NULL));
  MISUSED(scriptella_set_source(NULL, "a", nothing, NULL, destroy, NULL));
  MISUSED(scriptella_set_sink(NULL, "a", nothing, NULL, destroy, NULL));
  MISUSED(scriptella_register_function(NULL, "a:b", nothing, NULL, destroy, NULL));
  CHECK(destroyed == 7);

  CHECK(!scriptella_is_repeatable(NULL) && !scriptella_printed_job(NULL) && !scriptella_error_diagnostic(NULL));
  CHECK(scriptella_report_outcome(NULL) == SCRIPTELLA_OUTCOME_FAILED && scriptella_report_statements(NULL) == -1);
  CHECK(!scriptella_report_json(NULL) && !scriptella_report_summary(NULL) && !scriptella_report_metrics(NULL));
  CHECK(!scriptella_report_connection(NULL, 0) && !scriptella_report_element(NULL, 0));
  CHECK(!scriptella_report_error(NULL) && same(scriptella_error_message(NULL), ""));
}

static void testNullCallsAndValues(void) {
  size_t length = 1;
  MISUSED(scriptella_call_fail(NULL, "a", NULL, NULL));
  MISUSED(scriptella_call_status(NULL));
  MISUSED(scriptella_call_count(NULL, 1, 1));
  MISUSED(scriptella_call_checkpoint(NULL));
  MISUSED(scriptella_set_columns(NULL, NULL, 0));
  MISUSED(scriptella_emit_row(NULL));
  MISUSED(scriptella_emit_records(NULL));
  MISUSED(scriptella_push_null(NULL));
  MISUSED(scriptella_push_boolean(NULL, 1));
  MISUSED(scriptella_push_integer(NULL, 1));
  MISUSED(scriptella_push_double(NULL, 1));
  MISUSED(scriptella_push_chars(NULL, SCRIPTELLA_TEXT, "a", 1));
  MISUSED(scriptella_push_text(NULL, "a"));
  MISUSED(scriptella_push_time(NULL, SCRIPTELLA_TIME, 0, 0));
  MISUSED(scriptella_push_value(NULL, NULL));
  MISUSED(scriptella_make_list(NULL, 0));
  MISUSED(scriptella_make_map(NULL, 0));
  MISUSED(scriptella_truncate(NULL, 0));
  CHECK(!scriptella_call_progress(NULL) && !scriptella_call_log_level(NULL) && !scriptella_call_config(NULL));
  CHECK(!scriptella_call_text(NULL, &length) && length == 0 && !scriptella_call_argument(NULL, 0));
  CHECK(!scriptella_call_next(NULL) && !scriptella_call_variable(NULL, "a") && !scriptella_call_evaluate(NULL, "a"));
  CHECK(!scriptella_call_row(NULL) && !scriptella_call_substitute(NULL, "a", NULL));
  CHECK(!scriptella_call_text_of(NULL, NULL, NULL) && scriptella_value_kind(NULL) == SCRIPTELLA_NULL);
  CHECK(!scriptella_value_boolean(NULL) && !scriptella_value_integer(NULL) && scriptella_value_double(NULL) == 0);
  CHECK(!scriptella_value_chars(NULL, NULL) && !scriptella_value_seconds(NULL) && !scriptella_value_nanos(NULL));
  CHECK(!scriptella_value_size(NULL) && !scriptella_value_at(NULL, 0) && !scriptella_value_key(NULL, 0));
  CHECK(!scriptella_value_find(NULL, NULL, 1));
}

static void testBadArguments(void) {
  scriptella_executor* executor = passThrough();
  struct {
    scriptella_driver known;
    size_t later;
  } newer = {{.size = sizeof newer}, 0};
  scriptella_driver driver = {.size = 0};
  MISUSED(scriptella_execute_report(executor, NULL, NULL));
  MISUSED(scriptella_set_property(executor, NULL, "b", NULL));
  MISUSED(scriptella_set_property(executor, "a", "\xff", NULL));
  MISUSED(scriptella_set_source(executor, NULL, nothing, NULL, NULL, NULL));
  MISUSED(scriptella_set_sink(executor, "a", NULL, NULL, NULL, NULL));
  MISUSED(scriptella_register_function(executor, "no namespace", nothing, NULL, NULL, NULL));
  MISUSED(scriptella_register_driver(executor, "a", NULL, NULL, NULL, NULL));
  MISUSED(scriptella_register_driver(executor, "a", &driver, NULL, NULL, NULL));
  driver = (scriptella_driver){.size = sizeof driver, .flags = 1U << 30};
  MISUSED(scriptella_register_driver(executor, "a", &driver, NULL, NULL, NULL));

  /* What an older or newer caller's struct lacks, or leaves zero, does no harm. */
  driver.size = offsetof(scriptella_driver, flags);
  CHECK(scriptella_register_driver(executor, "a", &driver, NULL, NULL, NULL) == SCRIPTELLA_OK);
  CHECK(scriptella_replace_connection(executor, "a", &newer.known, NULL, NULL, NULL) == SCRIPTELLA_OK);
  newer.later = 1;
  MISUSED(scriptella_replace_connection(executor, "a", &newer.known, NULL, NULL, NULL));

  destroyed = 0;
  scriptella_set_progress(executor, nothing, NULL, destroy);
  scriptella_set_progress(executor, nothing, NULL, destroy);
  CHECK(destroyed == 1);
  scriptella_executor_free(executor);
  CHECK(destroyed == 2);
}

static const char* const kFaults[] = {"not valid UTF-8", "not a number",      "too few values", "occurs twice",
                                      "nested more",     "date or time",      "only in a sink", "'chars' is NULL",
                                      "did not emit",    "made of characters"};

/* Commits the fault with that number, and returns as if all were well. */
static scriptella_status faultySource(void* data, scriptella_call* call) {
  const size_t fault = *(size_t*)data;
  if (fault == 0) scriptella_push_text(call, "\xc3");
  if (fault == 1) scriptella_push_chars(call, SCRIPTELLA_DECIMAL, "1,5", 3);
  if (fault == 2) scriptella_make_map(call, (size_t)-1 / 2 + 1);
  for (int i = 0; fault == 3 && i < 4; ++i) scriptella_push_text(call, "k");
  if (fault == 3) scriptella_make_map(call, 2);
  for (size_t depth = 0; fault == 4 && depth < 100000; ++depth) scriptella_make_list(call, depth > 0);
  if (fault == 5) scriptella_push_time(call, SCRIPTELLA_INSTANT, INT64_MAX, 0);
  if (fault == 6) scriptella_call_next(call);
  if (fault == 7) scriptella_push_chars(call, SCRIPTELLA_TEXT, NULL, 1);
  if (fault == 8) scriptella_push_null(call);
  if (fault == 9) scriptella_push_chars(call, 99, "", 0);
  return SCRIPTELLA_OK;
}

static void expectFailure(scriptella_fn source, void* data, const char* cause) {
  scriptella_executor* executor = passThrough();
  scriptella_error* error = NULL;
  CHECK(scriptella_set_source(executor, "in", source, data, NULL, NULL) == SCRIPTELLA_OK);
  CHECK(scriptella_set_sink(executor, "out", nothing, NULL, NULL, NULL) == SCRIPTELLA_OK);
  CHECK(scriptella_execute(executor, &error) == SCRIPTELLA_FAILED);
  if (!has(scriptella_error_message(error), cause)) fail(__LINE__, scriptella_error_message(error));
  scriptella_error_free(error);
  scriptella_executor_free(executor);
}

static scriptella_status oneRecord(void* data, scriptella_call* call) {
  (void)data;
  scriptella_push_integer(call, 1);
  return scriptella_emit_records(call);
}

static scriptella_status meddle(void* executor, scriptella_call* call) {
  MISUSED(scriptella_execute(executor, NULL));
  MISUSED(scriptella_set_property(executor, "a", "b", NULL));
  MISUSED(scriptella_set_sink(executor, "out", nothing, NULL, NULL, NULL));
  scriptella_executor_free(executor);
  return scriptella_call_checkpoint(call);
}

static void testMeddlingWithARunningExecutor(void) {
  scriptella_executor* executor = passThrough();
  scriptella_report* report = NULL;
  destroyed = 0;
  CHECK(scriptella_set_source(executor, "in", meddle, executor, NULL, NULL) == SCRIPTELLA_OK);
  CHECK(scriptella_set_sink(executor, "out", nothing, NULL, destroy, NULL) == SCRIPTELLA_OK);
  CHECK(scriptella_execute_report(executor, &report, NULL) == SCRIPTELLA_OK && destroyed == 1);
  CHECK(scriptella_report_outcome(report) == SCRIPTELLA_OUTCOME_CANCELLED);
  scriptella_error_free((scriptella_error*)scriptella_report_error(report));
  CHECK(has(scriptella_error_message(scriptella_report_error(report)), "cancelled"));
  scriptella_report_free(report);
}

int main(void) {
  testNullHandles();
  testNullCallsAndValues();
  testBadArguments();
  for (size_t fault = 0; fault < sizeof kFaults / sizeof *kFaults; ++fault) {
    expectFailure(faultySource, &fault, kFaults[fault]);
  }
  expectFailure(oneRecord, NULL, "before it had read all its records");
  testMeddlingWithARunningExecutor();
  return 0;
}
