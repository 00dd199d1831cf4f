//! What a run did. docs/report.md defines the fields, under their JSON names. A count of `None` is unknown.

use std::time::{Duration, SystemTime};

use scriptella_sys::*;

use crate::{text::owned, Diagnostic};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Success,
    Failed,
    Cancelled,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorCategory {
    Setup,
    Execution,
    Cancellation,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReportError {
    pub category: ErrorCategory,
    pub location: Option<String>,
    pub exception_type: String,
    pub diagnostic: Diagnostic,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ConnectionMetrics {
    pub id: Option<String>,
    pub open_attempts: u64,
    pub opened: u64,
    pub open_failures: u64,
    pub initialization: Duration,
    pub close_attempts: u64,
    pub closed: u64,
    pub close_failures: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Metrics {
    pub executed_statements: Option<u64>,
    pub affected_rows_reported: Option<u64>,
    pub query_rows_emitted: u64,
    pub rejected_rows: Option<u64>,
    pub connections: Vec<ConnectionMetrics>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ElementMetrics {
    pub location: String,
    pub successful_executions: u64,
    pub failed_executions: u64,
    pub statements: Option<u64>,
    pub query_rows_emitted: u64,
    pub working: Duration,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    pub outcome: Outcome,
    pub execution_id: String,
    pub started: SystemTime,
    pub finished: SystemTime,
    pub elapsed: Duration,
    pub dry_run: bool,
    pub error: Option<ReportError>,
    /// `None` if statistics were suppressed.
    pub metrics: Option<Metrics>,
    pub elements: Vec<ElementMetrics>,
    /// As `scriptella --report` writes it.
    pub json: String,
}

pub(crate) fn duration(nanos: i64) -> Duration {
    Duration::from_nanos(nanos as u64)
}

fn count(number: i64) -> Option<u64> {
    number.try_into().ok()
}

fn moment(millis: i64) -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::from_millis(count(millis).unwrap_or(0))
}

/// # Safety
/// `report` is alive.
unsafe fn metrics_of(report: *const scriptella_report) -> Option<Metrics> {
    let metrics = scriptella_report_metrics(report).as_ref()?;
    let connections = (0..).map_while(|index| scriptella_report_connection(report, index).as_ref());
    let connections = connections.map(|connection| ConnectionMetrics {
        id: owned(connection.id),
        open_attempts: connection.open_attempts as u64,
        opened: connection.opened as u64,
        open_failures: connection.open_failures as u64,
        initialization: duration(connection.initialization_nanos),
        close_attempts: connection.close_attempts as u64,
        closed: connection.closed as u64,
        close_failures: connection.close_failures as u64,
    });
    Some(Metrics {
        executed_statements: count(metrics.executed_statements),
        affected_rows_reported: count(metrics.affected_rows_reported),
        query_rows_emitted: metrics.query_rows_emitted as u64,
        rejected_rows: count(metrics.rejected_rows),
        connections: connections.collect(),
    })
}

impl Report {
    /// # Safety
    /// `report` is alive.
    pub(crate) unsafe fn of(report: *const scriptella_report) -> Self {
        let summary = &*scriptella_report_summary(report);
        let elements = (0..).map_while(|index| scriptella_report_element(report, index).as_ref());
        let elements = elements.map(|element| ElementMetrics {
            location: owned(element.location).unwrap_or_default(),
            successful_executions: element.successful_executions as u64,
            failed_executions: element.failed_executions as u64,
            statements: count(element.statements),
            query_rows_emitted: element.query_rows_emitted as u64,
            working: duration(element.working_nanos),
        });
        Self {
            outcome: match scriptella_report_outcome(report) {
                SCRIPTELLA_OUTCOME_SUCCESS => Outcome::Success,
                SCRIPTELLA_OUTCOME_CANCELLED => Outcome::Cancelled,
                _ => Outcome::Failed,
            },
            execution_id: owned(summary.execution_id).unwrap_or_default(),
            started: moment(summary.started_millis),
            finished: moment(summary.finished_millis),
            elapsed: duration(summary.elapsed_nanos),
            dry_run: summary.dry_run != 0,
            error: Diagnostic::of(scriptella_report_error(report)).map(|diagnostic| ReportError {
                category: match summary.error_category {
                    SCRIPTELLA_CATEGORY_SETUP => ErrorCategory::Setup,
                    SCRIPTELLA_CATEGORY_CANCELLATION => ErrorCategory::Cancellation,
                    _ => ErrorCategory::Execution,
                },
                location: owned(summary.error_location),
                exception_type: owned(summary.error_type).unwrap_or_default(),
                diagnostic,
            }),
            metrics: metrics_of(report),
            elements: elements.collect(),
            json: owned(scriptella_report_json(report)).unwrap_or_default(),
        }
    }
}
