//! An embeddable ETL engine: jobs that move rows between JSON, CSV, text, SQLite, PostgreSQL, MongoDB and Rust.
//!
//! ```
//! use scriptella::{Executor, Outcome, Value};
//!
//! let job = r#"<etl><query connection-id="in"><script connection-id="out">?{n * 2}</script></query></etl>"#;
//! let mut total = 0;
//! let report = Executor::from_string(job, ".")?
//!     .source("in", (1..=3).map(|n| Value::map([("n", n.into())])))?
//!     .sink("out", |record| {
//!         total += record.as_i64().ok_or("not an integer")?;
//!         Ok(())
//!     })?
//!     .execute_report()?;
//! assert_eq!((report.outcome, total), (Outcome::Success, 12));
//! # Ok::<(), scriptella::Error>(())
//! ```
#![warn(clippy::undocumented_unsafe_blocks)]

mod callback;
mod commands;
mod error;
mod executor;
mod report;
mod text;
mod value;

pub use callback::{HostError, Records};
pub use commands::{CopyOptions, FlattenOptions, SqlOptions};
pub use error::{Diagnostic, Error, ErrorKind};
pub use executor::{CancelHandle, Executor, LogLevel, Progress};
pub use report::{ConnectionMetrics, ElementMetrics, ErrorCategory, Metrics, Outcome, Report, ReportError};
pub use value::{Value, ValueRef};

/// The library's version, such as `0.1.0`.
pub fn version() -> String {
    // SAFETY: it is a static C string.
    unsafe { text::owned(scriptella_sys::scriptella_version()) }.unwrap_or_default()
}
