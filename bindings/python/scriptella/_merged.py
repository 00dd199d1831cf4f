"""One report for all the shares of a job."""

import json
import uuid
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from typing import Any, Literal

from . import _native
from ._report import Diagnostic, Report, html_table, report_fields

UNKNOWN_RESULT = "scriptella.UnknownResult"
_WITHOUT_RUN = {
    "cancelled": ("cancellation", "scriptella.core.EtlCancelledException", "the job was cancelled before the share started"),
    "not started": ("setup", "scriptella.ShareNotStarted", "the share could not start: {}"),
    "unknown": ("execution", UNKNOWN_RESULT, "the result of the share is unknown: {}. It may or may not have committed"),
}


@dataclass(frozen=True)
class PartitionedReport(Report):
    """The counts are sums over the shares. `error` and `diagnostic` are those of the first share that failed."""

    partitions: int
    shares: Mapping[int, Report] = field(repr=False)
    """Each share that was asked for, by its number."""
    committed: list[int]
    remaining: list[int]
    """The shares that failed or were cancelled. Give them as `only` to run them again."""
    unknown: list[int]
    """The shares that may or may not have committed. Look at the target before running one again."""

    def _repr_html_(self) -> str:
        rows = (
            (index, "unknown" if index in self.unknown else share.outcome, f"{share.elapsed_nanos / 1e9:.3f}")
            for index, share in self.shares.items()
        )
        return super()._repr_html_() + html_table(f"of {self.partitions} shares", ("Share", "Outcome", "Seconds"), rows)


def _document(outcome: str, elapsed_nanos: int, error: object) -> dict[str, Any]:
    def text(moment: datetime) -> str:
        return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")

    now = datetime.now(UTC)
    return {
        "schemaVersion": 1,
        "scriptellaVersion": _native.version(),
        "executionId": str(uuid.uuid4()),
        "outcome": outcome,
        "started": text(now - timedelta(microseconds=elapsed_nanos // 1000)),
        "finished": text(now),
        "elapsedNanos": elapsed_nanos,
        "complete": outcome == "success",
        "error": error,
        "metrics": None,
        "elements": [],
    }


def report_without_run(why: Literal["cancelled", "not started", "unknown"], cause: str = "") -> Report:
    category, kind, message = _WITHOUT_RUN[why]
    message = message.format(cause)
    error = {
        "category": category,
        "terminal": True,
        "location": None,
        "exceptionType": kind,
        "message": "Execution failed; sensitive details omitted.",
        "sqlState": None,
        "vendorCode": None,
    }
    document = _document("cancelled" if why == "cancelled" else "failed", 0, error)
    return Report(**report_fields(json.dumps(document), Diagnostic(message, message, types=(kind,))))


def _add(total: dict[str, Any], counts: dict[str, Any]) -> None:
    """A count stays null only if it is null in every share."""
    for name, count in counts.items():
        if isinstance(count, int):
            total[name] = (total.get(name) or 0) + count
        else:
            total.setdefault(name, count)


def _sums(rows: Iterable[dict[str, Any]], key: str) -> list[dict[str, Any]]:
    totals: dict[object, dict[str, Any]] = {}
    for row in rows:
        _add(totals.setdefault(row[key], {}), row)
    return list(totals.values())


def _summary(shares: dict[int, Report], first: int, remaining: list[int], unknown: list[int]) -> Diagnostic:
    diagnostic = shares[first].diagnostic
    assert diagnostic is not None
    lines = [f"share {first}: {diagnostic.text}"]
    if remaining:
        lines.append(f"These shares failed or were cancelled: {remaining}")
    if unknown:
        lines.append(f"The result of these shares is unknown: {unknown}")
    return replace(diagnostic, text="\n".join(lines))


def merge(reports: Mapping[int, Report], partitions: int, elapsed_nanos: int, dry_run: bool) -> PartitionedReport:
    shares = dict(sorted(reports.items()))
    documents = {index: json.loads(share.to_json()) for index, share in shares.items()}
    unknown = [index for index, share in shares.items() if share.error and share.error.exception_type == UNKNOWN_RESULT]
    remaining = sorted({index for index, share in shares.items() if share.error} - set(unknown))
    first = min(remaining + unknown, key=lambda index: (shares[index].outcome == "cancelled", index), default=None)

    outcome, error = ("success", None) if first is None else (shares[first].outcome, documents[first]["error"])
    merged = _document(outcome, elapsed_nanos, error)
    if counted := [document["metrics"] for document in documents.values() if document["metrics"]]:
        merged["metrics"] = {}
        for metrics in counted:
            _add(merged["metrics"], metrics)
        merged["metrics"]["connections"] = _sums((row for metrics in counted for row in metrics["connections"]), "id")
    merged["elements"] = _sums((row for document in documents.values() for row in document["elements"]), "location")
    if dry_run:
        merged["dryRun"] = True
    merged |= {"partitions": partitions, "shares": documents}

    diagnostic = None if first is None else _summary(shares, first, remaining, unknown)
    return PartitionedReport(
        **report_fields(json.dumps(merged), diagnostic),
        partitions=partitions,
        shares=shares,
        committed=[index for index, share in shares.items() if not share.error and not dry_run],
        remaining=remaining,
        unknown=unknown,
    )
