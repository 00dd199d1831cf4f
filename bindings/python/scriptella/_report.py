"""What a run tells of itself. These are plain values: keep them, compare them and pickle them."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal

Outcome = Literal["success", "failed", "cancelled"]


@dataclass(frozen=True)
class Progress:
    fraction: float
    """Of the job, from 0 to 1. It never falls, and is 1 only after a success."""
    input_fraction: float | None
    """Of the input of the top-level query that is running, where its size is known."""
    message: str
    statements: int
    rows: int
    elapsed_nanos: int


@dataclass(frozen=True)
class Diagnostic:
    """Everything known about a failure. It may quote data, so it is not part of a report's JSON."""

    text: str
    """All of it, for people."""
    cause: str
    file: str | None = None
    line: int | None = None
    element: str | None = None
    rows: tuple[str, ...] = ()
    """The current row of each enclosing query, outermost first."""
    statement: str | None = None
    statement_origin: str | None = None
    sub_job: str | None = None
    types: tuple[str, ...] = ()
    codes: tuple[str, ...] = ()
    sql_state: str | None = None
    vendor_code: int | None = None

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class ReportError:
    category: Literal["setup", "execution", "cancellation"]
    location: str | None
    exception_type: str
    sql_state: str | None
    vendor_code: int | None


@dataclass(frozen=True)
class ConnectionMetrics:
    id: str | None
    open_attempts: int
    opened: int
    open_failures: int
    initialization_nanos: int
    close_attempts: int
    closed: int
    close_failures: int


@dataclass(frozen=True)
class Metrics:
    executed_statements: int | None
    affected_rows_reported: int | None
    query_rows_emitted: int
    rejected_rows: int | None
    connections: tuple[ConnectionMetrics, ...]


@dataclass(frozen=True)
class ElementMetrics:
    location: str
    successful_executions: int
    failed_executions: int
    statements: int | None
    query_rows_emitted: int
    working_nanos: int


_ERROR = ("category", "location", "exceptionType", "sqlState", "vendorCode")
_METRICS = ("executedStatements", "affectedRowsReported", "queryRowsEmitted", "rejectedRows")
_CONNECTION = ("id", "openAttempts", "opened", "openFailures", "initializationNanos", "closeAttempts", "closed", "closeFailures")
_ELEMENT = ("location", "successfulExecutions", "failedExecutions", "statements", "queryRowsEmitted", "workingNanos")


def _pick(source: dict[str, Any], keys: Iterable[str]) -> list[Any]:
    return list(map(source.get, keys))


def _metrics(source: dict[str, Any]) -> Metrics:
    statements, affected, emitted, rejected = _pick(source, _METRICS)
    connections = tuple(ConnectionMetrics(*_pick(connection, _CONNECTION)) for connection in source["connections"])
    return Metrics(statements, affected, emitted, rejected, connections)


def report_fields(text: str, diagnostic: Diagnostic | None) -> dict[str, Any]:
    """The arguments of `Report` for a report's JSON."""
    source = json.loads(text)
    return {
        "outcome": source["outcome"],
        "execution_id": source["executionId"],
        "started": datetime.fromisoformat(source["started"]),
        "finished": datetime.fromisoformat(source["finished"]),
        "elapsed_nanos": source["elapsedNanos"],
        "dry_run": source.get("dryRun", False),
        "error": source["error"] and ReportError(*_pick(source["error"], _ERROR)),
        "metrics": source["metrics"] and _metrics(source["metrics"]),
        "elements": tuple(ElementMetrics(*_pick(element, _ELEMENT)) for element in source["elements"]),
        "diagnostic": diagnostic,
        "_json": text,
    }


def html_table(caption: str, headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    from html import escape  # Only a notebook needs it, and it is slow to import.

    def line(tag: str, cells: Sequence[object]) -> str:
        texts = (f"{cell:,}" if isinstance(cell, int) else "" if cell is None else escape(str(cell)) for cell in cells)
        return "<tr>" + "".join(f"<{tag}>{text}</{tag}>" for text in texts) + "</tr>"

    body = "".join(line("td", row) for row in rows)
    return f"<table><caption>{escape(caption)}</caption><thead>{line('th', headings)}</thead><tbody>{body}</tbody></table>"


@dataclass(frozen=True)
class Report:
    """What a run did. docs/report.md defines the fields, under their JSON names."""

    outcome: Outcome
    execution_id: str
    started: datetime
    finished: datetime
    elapsed_nanos: int
    dry_run: bool
    error: ReportError | None
    metrics: Metrics | None
    """None if the run had `statistics=False`."""
    elements: tuple[ElementMetrics, ...]
    diagnostic: Diagnostic | None = field(repr=False)
    _json: str = field(repr=False)

    def to_json(self) -> str:
        """As `scriptella --report` writes it."""
        return self._json

    def _repr_html_(self) -> str:
        caption = f"{self.outcome}{' (dry run)' if self.dry_run else ''} in {self.elapsed_nanos / 1e9:.3f} s"
        if self.error and self.error.category != "cancellation":
            caption += f": {self.error.exception_type} in {self.error.location or self.error.category}"
        rows = (
            (e.location, e.successful_executions, e.failed_executions, e.statements, e.query_rows_emitted, seconds)
            for e in self.elements
            for seconds in [f"{e.working_nanos / 1e9:.3f}"]
        )
        return html_table(caption, ("Element", "Succeeded", "Failed", "Statements", "Rows", "Seconds"), rows)


class EtlError(Exception):
    """A job failed or was cancelled."""

    def __init__(self, report: Report) -> None:
        super().__init__(report)
        assert report.diagnostic is not None
        self.report = report
        self.diagnostic = report.diagnostic

    def __str__(self) -> str:
        return self.diagnostic.text


class Cancelled(Exception):
    """Raise it in any callback to cancel the job."""
