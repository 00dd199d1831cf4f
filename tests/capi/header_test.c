/* The C interface, used from C99. Run it in an empty folder. */
#include <scriptella/scriptella.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "check.h"

static scriptella_executor* load(const char* xml) {
  scriptella_executor* executor = NULL;
  CHECK(scriptella_from_string(xml, strlen(xml), NULL, &executor, NULL) == SCRIPTELLA_OK);
  return executor;
}

static void writeFile(const char* path, const char* text) {
  FILE* file = fopen(path, "w");
  CHECK(file != NULL && fputs(text, file) >= 0 && fclose(file) == 0);
}

/* NULL if there is no such file. */
static const char* readFile(const char* path) {
  static char text[4096];
  FILE* file = fopen(path, "r");
  if (file == NULL) return NULL;
  text[fread(text, 1, sizeof text - 1, file)] = '\0';
  CHECK(fclose(file) == 0);
  return text;
}

static void succeed(scriptella_executor* executor) {
  scriptella_error* error = NULL;
  if (scriptella_execute(executor, &error) != SCRIPTELLA_OK) fail(__LINE__, scriptella_error_message(error));
  scriptella_executor_free(executor);
}

static const char* const kLoad =
    "<etl><connection id='in' url='in.jsonl'/><connection id='db' url='sqlite::memory:'/>\n"
    "<script connection-id='db'>CREATE TABLE t (id PRIMARY KEY)</script>\n"
    "<query connection-id='in'><script connection-id='db'>INSERT INTO t VALUES (?id % $modulus)</script></query></etl>";

static void testReports(void) {
  scriptella_executor* executor = NULL;
  scriptella_report *good = NULL, *bad = NULL;
  writeFile("in.jsonl", "{\"id\":1}\n{\"id\":2}\n{\"id\":3}\n");
  writeFile("load.xml", kLoad);
  CHECK(scriptella_from_file("load.xml", &executor, NULL) == SCRIPTELLA_OK);
  CHECK(scriptella_set_property(executor, "modulus", "9", NULL) == SCRIPTELLA_OK);
  CHECK(scriptella_check(executor, NULL) == SCRIPTELLA_OK && !scriptella_is_repeatable(executor));
  CHECK(scriptella_execute_report(executor, &good, NULL) == SCRIPTELLA_OK);
  CHECK(scriptella_set_property(executor, "modulus", "2", NULL) == SCRIPTELLA_OK);
  scriptella_set_suppress_statistics(executor, 1);
  CHECK(scriptella_execute_report(executor, &bad, NULL) == SCRIPTELLA_OK);
  scriptella_executor_free(executor);

  CHECK(scriptella_report_outcome(good) == SCRIPTELLA_OUTCOME_SUCCESS && scriptella_report_error(good) == NULL);
  CHECK(scriptella_report_statements(good) == 5 && scriptella_report_metrics(good)->query_rows_emitted == 3);
  CHECK(scriptella_report_metrics(good)->rejected_rows == -1);
  CHECK(same(scriptella_report_connection(good, 1)->id, "db") && scriptella_report_connection(good, 2) == NULL);
  CHECK(scriptella_report_element(good, 2)->successful_executions == 3 && scriptella_report_element(good, 3) == NULL);
  CHECK(scriptella_report_write(good, "reports/good.json", NULL) == SCRIPTELLA_OK);
  CHECK(has(readFile("reports/good.json"), scriptella_report_json(good)));
  CHECK(has(scriptella_report_json(good), scriptella_version()));

  const scriptella_diagnostic* why = scriptella_error_diagnostic(scriptella_report_error(bad));
  CHECK(scriptella_report_outcome(bad) == SCRIPTELLA_OUTCOME_FAILED && scriptella_report_metrics(bad) == NULL);
  CHECK(scriptella_report_summary(bad)->error_category == SCRIPTELLA_CATEGORY_EXECUTION);
  CHECK(has(why->file, "load.xml") && why->line == 3 && same(why->element, "/etl/query[1]/script[1]"));
  CHECK(has(why->cause, "UNIQUE") && why->vendor_code == 19 && has(why->rows[0], "3") && why->rows[1] == NULL);
  CHECK(!has(scriptella_report_json(bad), "UNIQUE"));
  scriptella_report_free(good);
  scriptella_report_free(bad);
}

static scriptella_status noteProgress(void* data, scriptella_call* call) {
  *(double*)data = scriptella_call_progress(call)->fraction;
  return SCRIPTELLA_OK;
}

static scriptella_status cancelLater(void* data, scriptella_call* call) {
  (void)data;
  return scriptella_call_progress(call)->elapsed_nanos > 0 && scriptella_call_progress(call)->statements > 0
             ? SCRIPTELLA_CANCELLED
             : SCRIPTELLA_OK;
}

static scriptella_status countWarning(void* data, scriptella_call* call) {
  CHECK(scriptella_call_log_level(call) == SCRIPTELLA_LOG_WARNING && has(scriptella_call_text(call, NULL), "colour"));
  ++*(int*)data;
  return SCRIPTELLA_OK;
}

static void testProgressLogAndCancel(void) {
  double fraction = 0;
  int warnings = 0;
  scriptella_executor* executor = load("<etl><connection url='sqlite::memory:' colour='red'/></etl>");
  scriptella_cancel(executor);
  CHECK(scriptella_execute(executor, NULL) == SCRIPTELLA_CANCELLED);
  scriptella_set_progress(executor, noteProgress, &fraction, NULL);
  scriptella_set_log(executor, SCRIPTELLA_LOG_WARNING, countWarning, &warnings, NULL);
  succeed(executor);
  CHECK(fraction == 1 && warnings == 1);

  executor = load(
      "<etl><connection url='sqlite::memory:'/><script>CREATE TABLE t (n)</script>"
      "<query>WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n FROM c) SELECT count(*) FROM c</query></etl>");
  scriptella_set_progress(executor, cancelLater, NULL, NULL);
  CHECK(scriptella_execute(executor, NULL) == SCRIPTELLA_CANCELLED);
  scriptella_executor_free(executor);
}

enum { kRecords = 5000 };

static scriptella_status produce(void* data, scriptella_call* call) {
  (void)data;
  for (int n = 0; n < kRecords; ++n) {
    scriptella_push_text(call, "n");
    scriptella_push_integer(call, n);
    scriptella_push_text(call, "all");
    scriptella_push_null(call);
    scriptella_push_boolean(call, 1);
    scriptella_push_double(call, 0.5);
    scriptella_push_chars(call, SCRIPTELLA_BIG_INTEGER, "18446744073709551616", 20);
    scriptella_push_chars(call, SCRIPTELLA_DECIMAL, "1.10", 4);
    scriptella_push_chars(call, SCRIPTELLA_BYTES, "\0\xff", 2);
    scriptella_push_time(call, SCRIPTELLA_INSTANT, -1, 7);
    scriptella_make_list(call, 7);
    scriptella_make_map(call, 2);
  }
  return scriptella_emit_records(call);
}

static int hasChars(const scriptella_value* value, int32_t kind, const char* expected, size_t size) {
  size_t length = 0;
  const char* chars = scriptella_value_chars(value, &length);
  return scriptella_value_kind(value) == kind && length == size && memcmp(chars, expected, size) == 0;
}

static scriptella_status consume(void* data, scriptella_call* call) {
  for (const scriptella_value* record; (record = scriptella_call_next(call)) != NULL; ++*(int*)data) {
    const scriptella_value* all = scriptella_value_find(record, "all", 3);
    CHECK(hasChars(scriptella_value_key(record, 0), SCRIPTELLA_TEXT, "n", 1) && scriptella_value_size(all) == 7);
    CHECK(scriptella_value_integer(scriptella_value_at(record, 0)) == *(int*)data);
    CHECK(scriptella_value_kind(scriptella_value_at(all, 0)) == SCRIPTELLA_NULL);
    CHECK(scriptella_value_boolean(scriptella_value_at(all, 1)));
    CHECK(scriptella_value_double(scriptella_value_at(all, 2)) == 0.5);
    CHECK(hasChars(scriptella_value_at(all, 3), SCRIPTELLA_BIG_INTEGER, "18446744073709551616", 20));
    CHECK(hasChars(scriptella_value_at(all, 4), SCRIPTELLA_DECIMAL, "1.10", 4));
    CHECK(hasChars(scriptella_value_at(all, 5), SCRIPTELLA_BYTES, "\0\xff", 2));
    CHECK(scriptella_value_seconds(scriptella_value_at(all, 6)) == -1);
    CHECK(scriptella_value_nanos(scriptella_value_at(all, 6)) == 7 && scriptella_value_at(all, 7) == NULL);
  }
  return SCRIPTELLA_OK;
}

static scriptella_status identity(void* data, scriptella_call* call) {
  (void)data;
  CHECK(scriptella_call_argument(call, 1) == NULL);
  return scriptella_push_value(call, scriptella_call_argument(call, 0));
}

static void testSourceSinkAndFunction(void) {
  static const char* const jobs[] = {
      "<etl><query connection-id='in'><script connection-id='out'/></query></etl>",
      "<etl><query connection-id='in'><script connection-id='out'>?{c:same(row)}</script></query></etl>"};
  for (size_t i = 0; i < 2; ++i) {
    int taken = 0;
    scriptella_executor* executor = load(jobs[i]);
    CHECK(scriptella_set_source(executor, "in", produce, NULL, NULL, NULL) == SCRIPTELLA_OK);
    CHECK(scriptella_set_sink(executor, "out", consume, &taken, NULL, NULL) == SCRIPTELLA_OK);
    CHECK(scriptella_register_function(executor, "c:same", identity, NULL, NULL, NULL) == SCRIPTELLA_OK);
    scriptella_set_dry_run(executor, 1);
    CHECK(scriptella_execute(executor, NULL) == SCRIPTELLA_OK && taken == 0);
    scriptella_set_dry_run(executor, 0);
    succeed(executor);
    CHECK(taken == kRecords);
  }
}

/* A driver that writes down what it is asked. */
static char journal[512];

static scriptella_status note(const char* event) {
  const size_t used = strlen(journal);
  CHECK(snprintf(journal + used, sizeof journal - used, "%s;", event) > 0);
  return SCRIPTELLA_OK;
}

static scriptella_status journalOpen(void* data, scriptella_call* call, void** connection) {
  const scriptella_config* config = scriptella_call_config(call);
  CHECK(config->property_count == 1 && same(config->properties[0].name, "k") && same(config->url, "here"));
  *connection = data;
  return note(config->properties[0].value);
}

static scriptella_status journalQuery(void* connection, scriptella_call* call) {
  static const char* const columns[] = {"n"};
  CHECK(connection == journal);
  scriptella_set_columns(call, columns, 1);
  for (int n = 1; n <= 2 && scriptella_call_checkpoint(call) == SCRIPTELLA_OK; ++n) {
    scriptella_push_integer(call, n);
    scriptella_emit_row(call);
  }
  return scriptella_call_status(call);
}

static scriptella_status journalScript(void* connection, scriptella_call* call) {
  const char* text = scriptella_call_substitute(call, scriptella_call_text(call, NULL), NULL);
  CHECK(connection == journal && scriptella_call_variable(call, "undefined") == NULL);
  CHECK(scriptella_value_size(scriptella_call_row(call)) == 1);
  if (same(text, "2")) return scriptella_call_fail(call, "too many", "Overflow", "E2");
  note(text);
  note(scriptella_call_text_of(call, scriptella_call_evaluate(call, "n * 10"), NULL));
  return scriptella_call_count(call, 1, 1);
}

static scriptella_status journalCommit(void* data, scriptella_call* call) { return data && call ? note("commit") : 1; }
static scriptella_status journalUndo(void* data, scriptella_call* call) { return data && call ? note("rollback") : 1; }
static scriptella_status journalClose(void* data, scriptella_call* call) { return data && call ? note("close") : 1; }
static void journalDestroy(void* data) { note(data == journal ? "destroy" : "?"); }

static void runJournal(const char* code, scriptella_status status, const char* expected) {
  const scriptella_driver driver = {.size = sizeof driver,
                                    .open = journalOpen,
                                    .script = journalScript,
                                    .query = journalQuery,
                                    .commit = journalCommit,
                                    .rollback = journalUndo,
                                    .close = journalClose};
  scriptella_executor* executor = load(
      "<etl><connection driver='journal' url='here'>k=open</connection>"
      "<query><script>$n<onerror type='Overflow' codes='$code'>handled</onerror></script></query></etl>");
  journal[0] = '\0';
  CHECK(scriptella_register_driver(executor, "journal", &driver, journal, journalDestroy, NULL) == SCRIPTELLA_OK);
  CHECK(scriptella_set_property(executor, "code", code, NULL) == SCRIPTELLA_OK);
  CHECK(scriptella_execute(executor, NULL) == status);
  scriptella_executor_free(executor);
  if (!same(journal, expected)) fail(__LINE__, journal);
}

static void testCommands(void) {
  static const char* const key[] = {"id"};
  scriptella_copy_options copy = {.size = sizeof copy, .source = "in.jsonl", .target = "a.db", .table = "t"};
  const scriptella_sql_options sql = {.size = sizeof sql, .file = "more.sql", .url = "sqlite:a.db"};
  const scriptella_flatten_options flatten = {.size = sizeof flatten, .input = "back.jsonl", .output = "flat.csv"};
  scriptella_executor* executor = NULL;
  copy.key = key;
  copy.key_count = 1;
  copy.print_job = 1;
  CHECK(scriptella_from_copy(&copy, &executor, NULL) == SCRIPTELLA_OK && scriptella_printed_job(executor) == NULL);
  CHECK(scriptella_execute(executor, NULL) == SCRIPTELLA_OK && has(scriptella_printed_job(executor), "<etl"));
  scriptella_executor_free(executor);
  CHECK(readFile("a.db") == NULL);
  copy.print_job = 0;
  CHECK(scriptella_from_copy(&copy, &executor, NULL) == SCRIPTELLA_OK);
  succeed(executor);

  writeFile("more.sql", "DELETE FROM t WHERE id = 2;");
  CHECK(scriptella_from_sql(&sql, &executor, NULL) == SCRIPTELLA_OK);
  succeed(executor);
  copy = (scriptella_copy_options){.size = sizeof copy, .source = "a.db", .target = "back.jsonl", .table = "t"};
  CHECK(scriptella_from_copy(&copy, &executor, NULL) == SCRIPTELLA_OK);
  succeed(executor);
  CHECK(same(readFile("back.jsonl"), "{\"id\":1}\n{\"id\":3}\n"));
  CHECK(scriptella_from_flatten(&flatten, &executor, NULL) == SCRIPTELLA_OK);
  succeed(executor);
  CHECK(has(readFile("flat.csv"), "3"));

  succeed(
      load("<Transformation><Source>json://back.jsonl</Source><Target>file://padded.csv</Target>"
           "<Fields><Field name='n'>PadLeft($id, 3, \"0\")</Field></Fields></Transformation>"));
  CHECK(has(readFile("padded.csv"), "003"));

  copy = (scriptella_copy_options){.size = sizeof copy, .source = "missing.csv", .target = "a.db"};
  CHECK(scriptella_from_copy(&copy, &executor, NULL) == SCRIPTELLA_MISSING_INPUT && executor == NULL);
  copy =
      (scriptella_copy_options){.size = sizeof copy, .source = "in.jsonl", .target = "a.db", .append = 1, .replace = 1};
  CHECK(scriptella_from_copy(&copy, &executor, NULL) == SCRIPTELLA_BAD_OPTIONS);
}

int main(void) {
  testReports();
  testProgressLogAndCancel();
  testSourceSinkAndFunction();
  runJournal("E2", SCRIPTELLA_OK, "open;1;10;handled;20;commit;close;destroy;");
  runJournal("E3", SCRIPTELLA_FAILED, "open;1;10;rollback;close;destroy;");
  testCommands();
  return 0;
}
