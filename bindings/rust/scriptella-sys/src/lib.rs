//! The declarations of `scriptella/scriptella.h`, which documents them. The `scriptella` crate is the safe interface.
#![allow(non_camel_case_types)]

mod types;

use std::os::raw::{c_char, c_void};

pub use types::*;

extern "C" {
    pub fn scriptella_version() -> *const c_char;
    pub fn scriptella_from_file(
        path: *const c_char,
        executor: *mut *mut scriptella_executor,
        error: *mut *mut scriptella_error,
    ) -> scriptella_status;
    pub fn scriptella_from_string(
        xml: *const c_char,
        length: usize,
        base_dir: *const c_char,
        executor: *mut *mut scriptella_executor,
        error: *mut *mut scriptella_error,
    ) -> scriptella_status;
    pub fn scriptella_executor_free(executor: *mut scriptella_executor);
    pub fn scriptella_set_property(
        executor: *mut scriptella_executor,
        name: *const c_char,
        value: *const c_char,
        error: *mut *mut scriptella_error,
    ) -> scriptella_status;
    pub fn scriptella_set_suppress_statistics(executor: *mut scriptella_executor, suppress: i32);
    pub fn scriptella_set_dry_run(executor: *mut scriptella_executor, dry_run: i32);
    pub fn scriptella_set_progress(
        executor: *mut scriptella_executor,
        callback: scriptella_fn,
        data: *mut c_void,
        destroy: scriptella_destroy,
    );
    pub fn scriptella_set_log(
        executor: *mut scriptella_executor,
        level: i32,
        callback: scriptella_fn,
        data: *mut c_void,
        destroy: scriptella_destroy,
    );
    pub fn scriptella_cancel(executor: *mut scriptella_executor);
    pub fn scriptella_execute_report(
        executor: *mut scriptella_executor,
        report: *mut *mut scriptella_report,
        error: *mut *mut scriptella_error,
    ) -> scriptella_status;
    pub fn scriptella_execute(
        executor: *mut scriptella_executor,
        error: *mut *mut scriptella_error,
    ) -> scriptella_status;
    pub fn scriptella_check(executor: *mut scriptella_executor, error: *mut *mut scriptella_error)
        -> scriptella_status;
    pub fn scriptella_is_repeatable(executor: *mut scriptella_executor) -> i32;
    pub fn scriptella_from_copy(
        options: *const scriptella_copy_options,
        executor: *mut *mut scriptella_executor,
        error: *mut *mut scriptella_error,
    ) -> scriptella_status;
    pub fn scriptella_printed_job(executor: *const scriptella_executor) -> *const c_char;
    pub fn scriptella_from_flatten(
        options: *const scriptella_flatten_options,
        executor: *mut *mut scriptella_executor,
        error: *mut *mut scriptella_error,
    ) -> scriptella_status;
    pub fn scriptella_from_sql(
        options: *const scriptella_sql_options,
        executor: *mut *mut scriptella_executor,
        error: *mut *mut scriptella_error,
    ) -> scriptella_status;
    pub fn scriptella_report_outcome(report: *const scriptella_report) -> i32;
    pub fn scriptella_report_statements(report: *const scriptella_report) -> i64;
    pub fn scriptella_report_json(report: *const scriptella_report) -> *const c_char;
    pub fn scriptella_report_summary(report: *const scriptella_report) -> *const scriptella_summary;
    pub fn scriptella_report_metrics(report: *const scriptella_report) -> *const scriptella_metrics;
    pub fn scriptella_report_connection(
        report: *const scriptella_report,
        index: usize,
    ) -> *const scriptella_connection_metrics;
    pub fn scriptella_report_element(
        report: *const scriptella_report,
        index: usize,
    ) -> *const scriptella_element_metrics;
    pub fn scriptella_report_error(report: *const scriptella_report) -> *const scriptella_error;
    pub fn scriptella_report_write(
        report: *const scriptella_report,
        path: *const c_char,
        error: *mut *mut scriptella_error,
    ) -> scriptella_status;
    pub fn scriptella_report_free(report: *mut scriptella_report);
    pub fn scriptella_error_message(error: *const scriptella_error) -> *const c_char;
    pub fn scriptella_error_diagnostic(error: *const scriptella_error) -> *const scriptella_diagnostic;
    pub fn scriptella_error_free(error: *mut scriptella_error);
    pub fn scriptella_register_driver(
        executor: *mut scriptella_executor,
        name: *const c_char,
        driver: *const scriptella_driver,
        data: *mut c_void,
        destroy: scriptella_destroy,
        error: *mut *mut scriptella_error,
    ) -> scriptella_status;
    pub fn scriptella_replace_connection(
        executor: *mut scriptella_executor,
        id: *const c_char,
        driver: *const scriptella_driver,
        data: *mut c_void,
        destroy: scriptella_destroy,
        error: *mut *mut scriptella_error,
    ) -> scriptella_status;
    pub fn scriptella_set_source(
        executor: *mut scriptella_executor,
        id: *const c_char,
        callback: scriptella_fn,
        data: *mut c_void,
        destroy: scriptella_destroy,
        error: *mut *mut scriptella_error,
    ) -> scriptella_status;
    pub fn scriptella_set_sink(
        executor: *mut scriptella_executor,
        id: *const c_char,
        callback: scriptella_fn,
        data: *mut c_void,
        destroy: scriptella_destroy,
        error: *mut *mut scriptella_error,
    ) -> scriptella_status;
    pub fn scriptella_register_function(
        executor: *mut scriptella_executor,
        name: *const c_char,
        callback: scriptella_fn,
        data: *mut c_void,
        destroy: scriptella_destroy,
        error: *mut *mut scriptella_error,
    ) -> scriptella_status;
    pub fn scriptella_call_fail(
        call: *mut scriptella_call,
        message: *const c_char,
        kind: *const c_char,
        code: *const c_char,
    ) -> scriptella_status;
    pub fn scriptella_call_status(call: *const scriptella_call) -> scriptella_status;
    pub fn scriptella_call_progress(call: *mut scriptella_call) -> *const scriptella_progress;
    pub fn scriptella_call_log_level(call: *mut scriptella_call) -> i32;
    pub fn scriptella_call_text(call: *mut scriptella_call, length: *mut usize) -> *const c_char;
    pub fn scriptella_call_config(call: *mut scriptella_call) -> *const scriptella_config;
    pub fn scriptella_call_argument(call: *mut scriptella_call, index: usize) -> *const scriptella_value;
    pub fn scriptella_call_next(call: *mut scriptella_call) -> *const scriptella_value;
    pub fn scriptella_call_variable(call: *mut scriptella_call, name: *const c_char) -> *const scriptella_value;
    pub fn scriptella_call_evaluate(call: *mut scriptella_call, expression: *const c_char) -> *const scriptella_value;
    pub fn scriptella_call_row(call: *mut scriptella_call) -> *const scriptella_value;
    pub fn scriptella_call_substitute(
        call: *mut scriptella_call,
        text: *const c_char,
        length: *mut usize,
    ) -> *const c_char;
    pub fn scriptella_call_text_of(
        call: *mut scriptella_call,
        value: *const scriptella_value,
        length: *mut usize,
    ) -> *const c_char;
    pub fn scriptella_call_count(call: *mut scriptella_call, statements: u64, affected_rows: u64) -> scriptella_status;
    pub fn scriptella_call_checkpoint(call: *mut scriptella_call) -> scriptella_status;
    pub fn scriptella_set_columns(
        call: *mut scriptella_call,
        names: *const *const c_char,
        count: usize,
    ) -> scriptella_status;
    pub fn scriptella_emit_row(call: *mut scriptella_call) -> scriptella_status;
    pub fn scriptella_emit_records(call: *mut scriptella_call) -> scriptella_status;
    pub fn scriptella_value_kind(value: *const scriptella_value) -> i32;
    pub fn scriptella_value_boolean(value: *const scriptella_value) -> i32;
    pub fn scriptella_value_integer(value: *const scriptella_value) -> i64;
    pub fn scriptella_value_double(value: *const scriptella_value) -> f64;
    pub fn scriptella_value_chars(value: *const scriptella_value, length: *mut usize) -> *const c_char;
    pub fn scriptella_value_seconds(value: *const scriptella_value) -> i64;
    pub fn scriptella_value_nanos(value: *const scriptella_value) -> u32;
    pub fn scriptella_value_size(value: *const scriptella_value) -> usize;
    pub fn scriptella_value_at(value: *const scriptella_value, index: usize) -> *const scriptella_value;
    pub fn scriptella_value_key(value: *const scriptella_value, index: usize) -> *const scriptella_value;
    pub fn scriptella_value_find(
        value: *const scriptella_value,
        key: *const c_char,
        length: usize,
    ) -> *const scriptella_value;
    pub fn scriptella_push_null(call: *mut scriptella_call) -> scriptella_status;
    pub fn scriptella_push_boolean(call: *mut scriptella_call, truth: i32) -> scriptella_status;
    pub fn scriptella_push_integer(call: *mut scriptella_call, number: i64) -> scriptella_status;
    pub fn scriptella_push_double(call: *mut scriptella_call, number: f64) -> scriptella_status;
    pub fn scriptella_push_chars(
        call: *mut scriptella_call,
        kind: i32,
        chars: *const c_char,
        length: usize,
    ) -> scriptella_status;
    pub fn scriptella_push_text(call: *mut scriptella_call, text: *const c_char) -> scriptella_status;
    pub fn scriptella_push_time(call: *mut scriptella_call, kind: i32, seconds: i64, nanos: u32) -> scriptella_status;
    pub fn scriptella_push_value(call: *mut scriptella_call, value: *const scriptella_value) -> scriptella_status;
    pub fn scriptella_make_list(call: *mut scriptella_call, size: usize) -> scriptella_status;
    pub fn scriptella_make_map(call: *mut scriptella_call, size: usize) -> scriptella_status;
    pub fn scriptella_truncate(call: *mut scriptella_call, size: usize) -> scriptella_status;
}
