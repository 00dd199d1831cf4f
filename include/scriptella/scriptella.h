/* The C interface of Scriptella. C99. Its ABI only grows.
 *
 * Handles are opaque. Each owned one has a `_free` that accepts NULL.
 * Ownership: inputs are copied; out-parameters are the caller's; getters lend until their handle is freed.
 * Text is UTF-8. It ends in a NUL unless it comes with a length. A length out-parameter may be NULL.
 * Errors: an error out-parameter may be NULL. Otherwise it is set to NULL or to an error that the caller frees.
 *   A NULL or misused argument gives SCRIPTELLA_MISUSE; from a getter, NULL or 0.
 * Structs start with `size`, which is their sizeof, and only grow at the end. Zero the fields that you do not use.
 * Threads: one thread uses a handle at a time; only `scriptella_cancel` is safe from any. Executors are independent.
 * Callbacks run on the thread that executes the job, and must return: no longjmp. `destroy` may be NULL. It runs once,
 *   when the callback is replaced or its executor is freed, or at once if registration fails.
 */
#ifndef SCRIPTELLA_H
#define SCRIPTELLA_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef struct scriptella_executor scriptella_executor;
typedef struct scriptella_report scriptella_report;
typedef struct scriptella_error scriptella_error;
/* Gives a callback its inputs and takes its rows, result or error. It and all that it lends last until the callback
   returns, unless a function says otherwise. */
typedef struct scriptella_call scriptella_call;
typedef struct scriptella_value scriptella_value;

typedef int32_t scriptella_status;
enum {
  SCRIPTELLA_OK = 0,
  SCRIPTELLA_MISUSE = 1,
  SCRIPTELLA_HOST_ERROR = 2, /* A callback failed. */
  SCRIPTELLA_CANCELLED = 3,
  SCRIPTELLA_FAILED = 4,
  SCRIPTELLA_NO_MEMORY = 5,
  SCRIPTELLA_BAD_OPTIONS = 6,  /* A command's options do not fit its files or each other. */
  SCRIPTELLA_MISSING_INPUT = 7 /* A command's input file does not exist. */
};

/* Returns SCRIPTELLA_OK; SCRIPTELLA_CANCELLED to cancel the job; or any other status to fail. */
typedef scriptella_status (*scriptella_fn)(void* data, scriptella_call* call);
typedef void (*scriptella_destroy)(void* data);

/* Such as "0.1.0". */
const char* scriptella_version(void);

/* ---- Jobs ---- */

/* The job loads each time that it runs, so a load error gets a report too. */
scriptella_status scriptella_from_file(const char* path, scriptella_executor** executor, scriptella_error** error);
/* Relative paths in the job start at `base_dir` or, if that is NULL, at the working directory. */
scriptella_status scriptella_from_string(const char* xml, size_t length, const char* base_dir,
                                         scriptella_executor** executor, scriptella_error** error);
/* In one of its own callbacks, it cancels the run and takes effect when that has ended. */
void scriptella_executor_free(scriptella_executor* executor);

/* A running executor refuses every setter. A NULL `value` removes the property, and a NULL `fn` the callback. */
scriptella_status scriptella_set_property(scriptella_executor* executor, const char* name, const char* value,
                                          scriptella_error** error);
void scriptella_set_suppress_statistics(scriptella_executor* executor, int32_t suppress);
/* Runs the job and keeps nothing. */
void scriptella_set_dry_run(scriptella_executor* executor, int32_t dry_run);

/* Called at most about 20 times a second, also during a long statement. See `scriptella_call_progress`. */
void scriptella_set_progress(scriptella_executor* executor, scriptella_fn fn, void* data, scriptella_destroy destroy);

enum { SCRIPTELLA_LOG_DEBUG = 0, SCRIPTELLA_LOG_INFO = 1, SCRIPTELLA_LOG_WARNING = 2 };
/* Receives the messages from `level` up. See `scriptella_call_text` and `scriptella_call_log_level`. */
void scriptella_set_log(scriptella_executor* executor, int32_t level, scriptella_fn fn, void* data,
                        scriptella_destroy destroy);

/* Stops the run in progress or, if there is none, the next one. Safe from any thread and from a signal handler. */
void scriptella_cancel(scriptella_executor* executor);

/* OK means that there is a report. The job may have failed: read the outcome. */
scriptella_status scriptella_execute_report(scriptella_executor* executor, scriptella_report** report,
                                            scriptella_error** error);
/* OK means that the job succeeded. Otherwise FAILED or CANCELLED, with the diagnostic. */
scriptella_status scriptella_execute(scriptella_executor* executor, scriptella_error** error);
/* Loads the job, but opens no connection and runs nothing. Warnings go to the log callback. */
scriptella_status scriptella_check(scriptella_executor* executor, scriptella_error** error);
/* 1 if the job loads and running it twice leaves what running it once does: it only replaces whole files that it does
   not read. A scheduler may then repeat a run whose result it does not know. */
int32_t scriptella_is_repeatable(scriptella_executor* executor);

/* ---- Commands: jobs that nobody has to write. NULL text is an option that is not given. ---- */

typedef struct scriptella_property {
  const char* name;
  const char* value;
} scriptella_property;

typedef struct scriptella_copy_options {
  size_t size;
  const char *source, *target;         /* A path, a URL, or "-". */
  const char *from_format, *to_format; /* Of "-". */
  const char *table, *query;
  const char* const* key;
  size_t key_count;
  const scriptella_property* source_properties;
  size_t source_property_count;
  const scriptella_property* target_properties;
  size_t target_property_count;
  int32_t append, replace, flatten;
  int32_t print_job; /* A run copies nothing, and leaves the job for `scriptella_printed_job`. */
} scriptella_copy_options;
scriptella_status scriptella_from_copy(const scriptella_copy_options* options, scriptella_executor** executor,
                                       scriptella_error** error);
/* The XML that the last run made because of `print_job`, lent until the next; or NULL. */
const char* scriptella_printed_job(const scriptella_executor* executor);

typedef struct scriptella_flatten_options {
  size_t size;
  const char *input, *output; /* Without an output it writes to standard output. */
  const char *path, *format, *delimiter, *separator;
  uint64_t max_fields; /* 0 for the default. */
} scriptella_flatten_options;
scriptella_status scriptella_from_flatten(const scriptella_flatten_options* options, scriptella_executor** executor,
                                          scriptella_error** error);

typedef struct scriptella_sql_options {
  size_t size;
  const char *file, *url, *user, *password, *driver;
  int64_t no_substitution;
} scriptella_sql_options;
scriptella_status scriptella_from_sql(const scriptella_sql_options* options, scriptella_executor** executor,
                                      scriptella_error** error);

/* ---- Reports. A count of -1 is unknown, and absent text is NULL. ---- */

enum { SCRIPTELLA_OUTCOME_SUCCESS = 0, SCRIPTELLA_OUTCOME_FAILED = 1, SCRIPTELLA_OUTCOME_CANCELLED = 2 };
enum { SCRIPTELLA_CATEGORY_SETUP = 1, SCRIPTELLA_CATEGORY_EXECUTION = 2, SCRIPTELLA_CATEGORY_CANCELLATION = 3 };

typedef struct scriptella_summary {
  size_t size;
  const char* execution_id;
  int64_t started_millis, finished_millis; /* Since 1970, in UTC. */
  int64_t elapsed_nanos;
  int32_t dry_run;
  int32_t error_category; /* 0 after a success. */
  const char *error_location, *error_type;
} scriptella_summary;

typedef struct scriptella_metrics {
  size_t size;
  int64_t executed_statements, affected_rows_reported, query_rows_emitted, rejected_rows;
} scriptella_metrics;

typedef struct scriptella_connection_metrics {
  size_t size;
  const char* id;
  int64_t open_attempts, opened, open_failures, initialization_nanos, close_attempts, closed, close_failures;
} scriptella_connection_metrics;

typedef struct scriptella_element_metrics {
  size_t size;
  const char* location;
  int64_t successful_executions, failed_executions, statements, query_rows_emitted, working_nanos;
} scriptella_element_metrics;

/* A NULL report counts as failed. */
int32_t scriptella_report_outcome(const scriptella_report* report);
int64_t scriptella_report_statements(const scriptella_report* report);
const char* scriptella_report_json(const scriptella_report* report);
const scriptella_summary* scriptella_report_summary(const scriptella_report* report);
/* NULL if statistics were suppressed. */
const scriptella_metrics* scriptella_report_metrics(const scriptella_report* report);
/* NULL past the last. */
const scriptella_connection_metrics* scriptella_report_connection(const scriptella_report* report, size_t index);
const scriptella_element_metrics* scriptella_report_element(const scriptella_report* report, size_t index);
/* NULL after a success. The report owns it. It may quote data, so it is not part of the JSON. */
const scriptella_error* scriptella_report_error(const scriptella_report* report);
/* Replaces the file with the JSON, whole, making missing folders. */
scriptella_status scriptella_report_write(const scriptella_report* report, const char* path, scriptella_error** error);
void scriptella_report_free(scriptella_report* report);

/* ---- Errors ---- */

typedef struct scriptella_diagnostic {
  size_t size;
  const char* cause;
  const char *file, *element; /* The job file, and the location of the element in it. */
  const char *statement, *statement_origin, *sub_job, *sql_state;
  const char* const* types; /* These three lists end in NULL. */
  const char* const* codes;
  const char* const* rows; /* The current row of each enclosing query, outermost first. */
  int32_t line;            /* Of the element's start tag, or 0. */
  int32_t vendor_code;     /* SQLite's primary result code, or 0. */
} scriptella_diagnostic;

/* All that is known, for people. Never NULL. */
const char* scriptella_error_message(const scriptella_error* error);
const scriptella_diagnostic* scriptella_error_diagnostic(const scriptella_error* error);
void scriptella_error_free(scriptella_error* error);

/* ---- A host's drivers and functions ---- */

enum {
  SCRIPTELLA_DRIVER_COUNTS_STATEMENTS = 1, /* It calls `scriptella_call_count`, so a count of zero is known. */
  SCRIPTELLA_DRIVER_SUPPORTS_DRY_RUN = 2,  /* It keeps nothing in a dry run. Otherwise a dry run refuses it. */
  SCRIPTELLA_DRIVER_PUBLISHES_FILES = 4,   /* It commits after all the databases have. */
  SCRIPTELLA_DRIVER_CHANGES_VARIABLES = 8  /* It evaluates expressions that assign, or change a list or map. */
};

/* A job ends an open connection with `commit` or `rollback` (after a failed commit, both), and then `close`. */
typedef struct scriptella_driver {
  size_t size;
  /* See `scriptella_call_config`. Without it, the connection is the driver's `data`. */
  scriptella_status (*open)(void* data, scriptella_call* call, void** connection);
  scriptella_fn script, query, commit, rollback, close; /* Given the connection. May be NULL. */
  scriptella_fn write; /* In place of `script`: takes records as a sink does (`scriptella_set_sink`). */
  uint64_t flags;
} scriptella_driver;

/* Makes `driver="name"` mean this driver. */
scriptella_status scriptella_register_driver(scriptella_executor* executor, const char* name,
                                             const scriptella_driver* driver, void* data, scriptella_destroy destroy,
                                             scriptella_error** error);
/* Has the connection with this id use the driver, whatever the job says. The job need not declare it. */
scriptella_status scriptella_replace_connection(scriptella_executor* executor, const char* id,
                                                const scriptella_driver* driver, void* data, scriptella_destroy destroy,
                                                scriptella_error** error);
/* Replaces a connection. Each query on it calls `fn`, which pushes and emits rows. */
scriptella_status scriptella_set_source(scriptella_executor* executor, const char* id, scriptella_fn fn, void* data,
                                        scriptella_destroy destroy, scriptella_error** error);
/* Replaces a connection. Each execution of a script on it gives one record: the innermost query's row, or the
   parameter's value if the whole script is one `?name` or `?{expression}`. `fn` gets many at a time, and reads them to
   their end with `scriptella_call_next`; if it fails, so does the script of the last one. A dry run does not call it.
 */
scriptella_status scriptella_set_sink(scriptella_executor* executor, const char* id, scriptella_fn fn, void* data,
                                      scriptella_destroy destroy, scriptella_error** error);
/* `name` is as a job calls it: "ns:f". `fn` pushes its result, or nothing for null. */
scriptella_status scriptella_register_function(scriptella_executor* executor, const char* name, scriptella_fn fn,
                                               void* data, scriptella_destroy destroy, scriptella_error** error);

/* ---- In a callback ----
   Once a function has failed on a call, the later ones do nothing, and the callback ends with that failure whatever it
   returns. So it is enough to check the status where that saves work. */

/* Fails the callback, and returns SCRIPTELLA_HOST_ERROR. `<onerror>` matches `type` and `code`, which may be NULL. */
scriptella_status scriptella_call_fail(scriptella_call* call, const char* message, const char* type, const char* code);
scriptella_status scriptella_call_status(const scriptella_call* call);

typedef struct scriptella_progress {
  size_t size;
  double fraction;       /* Of the job, from 0 to 1. It never falls, and is 1 only after a success. */
  double input_fraction; /* Of the input of the top-level query that is running, or -1. */
  const char* message;
  int64_t statements, rows, elapsed_nanos;
} scriptella_progress;
const scriptella_progress* scriptella_call_progress(scriptella_call* call);
int32_t scriptella_call_log_level(scriptella_call* call);
/* A log message, or the content of a script or query as written. It ends in a NUL too. */
const char* scriptella_call_text(scriptella_call* call, size_t* length);

typedef struct scriptella_config {
  size_t size;
  const char *id, *url, *user, *password; /* Empty if absent. */
  const char* job_folder;
  const scriptella_property* properties;
  size_t property_count;
  int64_t dry_run;
} scriptella_config;
/* In `open`: the `<connection>`, with the job's properties expanded. */
const scriptella_config* scriptella_call_config(scriptella_call* call);

/* In a function: its arguments. NULL past the last. */
const scriptella_value* scriptella_call_argument(scriptella_call* call, size_t index);
/* In a sink: the next record, valid until it is called again. NULL at the end, and after a failure. */
const scriptella_value* scriptella_call_next(scriptella_call* call);

/* In a script or query. NULL is a failure or, from `_variable`, an undefined name. In a query, results last until the
   next emit has returned. */
const scriptella_value* scriptella_call_variable(scriptella_call* call, const char* name);
const scriptella_value* scriptella_call_evaluate(scriptella_call* call, const char* expression);
/* The innermost query's row: the record itself, or a map of the columns. A null value outside a query. */
const scriptella_value* scriptella_call_row(scriptella_call* call);
/* `text` with `$name` and `${expression}` replaced; and a value as `$name` writes it. They end in a NUL too. */
const char* scriptella_call_substitute(scriptella_call* call, const char* text, size_t* length);
const char* scriptella_call_text_of(scriptella_call* call, const scriptella_value* value, size_t* length);
/* Adds to the report's counts. */
scriptella_status scriptella_call_count(scriptella_call* call, uint64_t statements, uint64_t affected_rows);
/* Call it during long work. It reports progress, and gives SCRIPTELLA_CANCELLED if the job was cancelled. */
scriptella_status scriptella_call_checkpoint(scriptella_call* call);

/* In a query. Each emit takes all the pushed values, and the nested elements have run when it returns. */
scriptella_status scriptella_set_columns(scriptella_call* call, const char* const* names, size_t count);
/* One row, with a value for each column. */
scriptella_status scriptella_emit_row(scriptella_call* call);
/* A row for each value, like a JSON record: it is `row`, and a map's keys are variables. Thousands at once go fastest.
 */
scriptella_status scriptella_emit_records(scriptella_call* call);

/* ---- Values ---- */

enum {
  SCRIPTELLA_NULL = 0,
  SCRIPTELLA_BOOLEAN = 1,
  SCRIPTELLA_INTEGER = 2,
  SCRIPTELLA_DOUBLE = 3,
  SCRIPTELLA_BIG_INTEGER = 4, /* Beyond 64 bits. Its characters are its digits. */
  SCRIPTELLA_DECIMAL = 5,     /* Exact. Its characters are in the syntax of a JSON number. */
  SCRIPTELLA_TEXT = 6,
  SCRIPTELLA_BYTES = 7,
  SCRIPTELLA_INSTANT = 8,   /* Seconds since 1970-01-01 00:00:00 in UTC. */
  SCRIPTELLA_DATE_TIME = 9, /* The same, but on a clock without a zone. */
  SCRIPTELLA_DATE = 10,     /* The same, at midnight. */
  SCRIPTELLA_TIME = 11,     /* Seconds since midnight. */
  SCRIPTELLA_LIST = 12,
  SCRIPTELLA_MAP = 13
};

/* A NULL pointer reads as a null value. A value of another kind than the getter's gives 0 or NULL. */
int32_t scriptella_value_kind(const scriptella_value* value);
int32_t scriptella_value_boolean(const scriptella_value* value);
int64_t scriptella_value_integer(const scriptella_value* value);
double scriptella_value_double(const scriptella_value* value);
/* Of text, bytes, a big integer or a decimal. They do not end in a NUL. */
const char* scriptella_value_chars(const scriptella_value* value, size_t* length);
int64_t scriptella_value_seconds(const scriptella_value* value);
uint32_t scriptella_value_nanos(const scriptella_value* value);
/* Of a list or map. `_at` gives an element or a member's value. NULL past the last, and for a missing key. */
size_t scriptella_value_size(const scriptella_value* value);
const scriptella_value* scriptella_value_at(const scriptella_value* value, size_t index);
const scriptella_value* scriptella_value_key(const scriptella_value* value, size_t index);
const scriptella_value* scriptella_value_find(const scriptella_value* value, const char* key, size_t length);

/* A call has a stack on which a query builds rows and a function its result. */
scriptella_status scriptella_push_null(scriptella_call* call);
scriptella_status scriptella_push_boolean(scriptella_call* call, int32_t truth);
scriptella_status scriptella_push_integer(scriptella_call* call, int64_t number);
scriptella_status scriptella_push_double(scriptella_call* call, double number);
/* Text, bytes, a big integer or a decimal. Text that is not UTF-8, and digits that are not a number, fail. */
scriptella_status scriptella_push_chars(scriptella_call* call, int32_t kind, const char* chars, size_t length);
scriptella_status scriptella_push_text(scriptella_call* call, const char* text);
/* An instant, a date and time, a date or a time. */
scriptella_status scriptella_push_time(scriptella_call* call, int32_t kind, int64_t seconds, uint32_t nanos);
scriptella_status scriptella_push_value(scriptella_call* call, const scriptella_value* value);
/* Replace the last `size` values, or pairs of key and value, with a list or map of them. At most 1000 levels deep. */
scriptella_status scriptella_make_list(scriptella_call* call, size_t size);
scriptella_status scriptella_make_map(scriptella_call* call, size_t size);
/* Drops all but the oldest `size` values, such as those of a record that could not be finished. */
scriptella_status scriptella_truncate(scriptella_call* call, size_t size);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
