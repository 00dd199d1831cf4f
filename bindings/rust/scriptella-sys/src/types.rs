use std::os::raw::{c_char, c_void};

#[repr(C)]
pub struct scriptella_executor {
    _opaque: [u8; 0],
}

#[repr(C)]
pub struct scriptella_report {
    _opaque: [u8; 0],
}

#[repr(C)]
pub struct scriptella_error {
    _opaque: [u8; 0],
}

#[repr(C)]
pub struct scriptella_call {
    _opaque: [u8; 0],
}

#[repr(C)]
pub struct scriptella_value {
    _opaque: [u8; 0],
}

pub type scriptella_status = i32;
pub type scriptella_fn =
    Option<unsafe extern "C" fn(data: *mut c_void, call: *mut scriptella_call) -> scriptella_status>;
pub type scriptella_destroy = Option<unsafe extern "C" fn(data: *mut c_void)>;

pub const SCRIPTELLA_OK: i32 = 0;
pub const SCRIPTELLA_MISUSE: i32 = 1;
pub const SCRIPTELLA_HOST_ERROR: i32 = 2;
pub const SCRIPTELLA_CANCELLED: i32 = 3;
pub const SCRIPTELLA_FAILED: i32 = 4;
pub const SCRIPTELLA_NO_MEMORY: i32 = 5;
pub const SCRIPTELLA_BAD_OPTIONS: i32 = 6;
pub const SCRIPTELLA_MISSING_INPUT: i32 = 7;

pub const SCRIPTELLA_LOG_DEBUG: i32 = 0;
pub const SCRIPTELLA_LOG_INFO: i32 = 1;
pub const SCRIPTELLA_LOG_WARNING: i32 = 2;

pub const SCRIPTELLA_OUTCOME_SUCCESS: i32 = 0;
pub const SCRIPTELLA_OUTCOME_FAILED: i32 = 1;
pub const SCRIPTELLA_OUTCOME_CANCELLED: i32 = 2;

pub const SCRIPTELLA_CATEGORY_SETUP: i32 = 1;
pub const SCRIPTELLA_CATEGORY_EXECUTION: i32 = 2;
pub const SCRIPTELLA_CATEGORY_CANCELLATION: i32 = 3;

pub const SCRIPTELLA_DRIVER_COUNTS_STATEMENTS: u64 = 1;
pub const SCRIPTELLA_DRIVER_SUPPORTS_DRY_RUN: u64 = 2;
pub const SCRIPTELLA_DRIVER_PUBLISHES_FILES: u64 = 4;
pub const SCRIPTELLA_DRIVER_CHANGES_VARIABLES: u64 = 8;

pub const SCRIPTELLA_NULL: i32 = 0;
pub const SCRIPTELLA_BOOLEAN: i32 = 1;
pub const SCRIPTELLA_INTEGER: i32 = 2;
pub const SCRIPTELLA_DOUBLE: i32 = 3;
pub const SCRIPTELLA_BIG_INTEGER: i32 = 4;
pub const SCRIPTELLA_DECIMAL: i32 = 5;
pub const SCRIPTELLA_TEXT: i32 = 6;
pub const SCRIPTELLA_BYTES: i32 = 7;
pub const SCRIPTELLA_INSTANT: i32 = 8;
pub const SCRIPTELLA_DATE_TIME: i32 = 9;
pub const SCRIPTELLA_DATE: i32 = 10;
pub const SCRIPTELLA_TIME: i32 = 11;
pub const SCRIPTELLA_LIST: i32 = 12;
pub const SCRIPTELLA_MAP: i32 = 13;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct scriptella_property {
    pub name: *const c_char,
    pub value: *const c_char,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct scriptella_copy_options {
    pub size: usize,
    pub source: *const c_char,
    pub target: *const c_char,
    pub from_format: *const c_char,
    pub to_format: *const c_char,
    pub table: *const c_char,
    pub query: *const c_char,
    pub key: *const *const c_char,
    pub key_count: usize,
    pub source_properties: *const scriptella_property,
    pub source_property_count: usize,
    pub target_properties: *const scriptella_property,
    pub target_property_count: usize,
    pub append: i32,
    pub replace: i32,
    pub flatten: i32,
    pub print_job: i32,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct scriptella_flatten_options {
    pub size: usize,
    pub input: *const c_char,
    pub output: *const c_char,
    pub path: *const c_char,
    pub format: *const c_char,
    pub delimiter: *const c_char,
    pub separator: *const c_char,
    pub max_fields: u64,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct scriptella_sql_options {
    pub size: usize,
    pub file: *const c_char,
    pub url: *const c_char,
    pub user: *const c_char,
    pub password: *const c_char,
    pub driver: *const c_char,
    pub no_substitution: i64,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct scriptella_summary {
    pub size: usize,
    pub execution_id: *const c_char,
    pub started_millis: i64,
    pub finished_millis: i64,
    pub elapsed_nanos: i64,
    pub dry_run: i32,
    pub error_category: i32,
    pub error_location: *const c_char,
    pub error_type: *const c_char,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct scriptella_metrics {
    pub size: usize,
    pub executed_statements: i64,
    pub affected_rows_reported: i64,
    pub query_rows_emitted: i64,
    pub rejected_rows: i64,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct scriptella_connection_metrics {
    pub size: usize,
    pub id: *const c_char,
    pub open_attempts: i64,
    pub opened: i64,
    pub open_failures: i64,
    pub initialization_nanos: i64,
    pub close_attempts: i64,
    pub closed: i64,
    pub close_failures: i64,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct scriptella_element_metrics {
    pub size: usize,
    pub location: *const c_char,
    pub successful_executions: i64,
    pub failed_executions: i64,
    pub statements: i64,
    pub query_rows_emitted: i64,
    pub working_nanos: i64,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct scriptella_diagnostic {
    pub size: usize,
    pub cause: *const c_char,
    pub file: *const c_char,
    pub element: *const c_char,
    pub statement: *const c_char,
    pub statement_origin: *const c_char,
    pub sub_job: *const c_char,
    pub sql_state: *const c_char,
    pub types: *const *const c_char,
    pub codes: *const *const c_char,
    pub rows: *const *const c_char,
    pub line: i32,
    pub vendor_code: i32,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct scriptella_driver {
    pub size: usize,
    pub open: Option<
        unsafe extern "C" fn(
            data: *mut c_void,
            call: *mut scriptella_call,
            connection: *mut *mut c_void,
        ) -> scriptella_status,
    >,
    pub script: scriptella_fn,
    pub query: scriptella_fn,
    pub commit: scriptella_fn,
    pub rollback: scriptella_fn,
    pub close: scriptella_fn,
    pub write: scriptella_fn,
    pub flags: u64,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct scriptella_progress {
    pub size: usize,
    pub fraction: f64,
    pub input_fraction: f64,
    pub message: *const c_char,
    pub statements: i64,
    pub rows: i64,
    pub elapsed_nanos: i64,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct scriptella_config {
    pub size: usize,
    pub id: *const c_char,
    pub url: *const c_char,
    pub user: *const c_char,
    pub password: *const c_char,
    pub job_folder: *const c_char,
    pub properties: *const scriptella_property,
    pub property_count: usize,
    pub dry_run: i64,
}
