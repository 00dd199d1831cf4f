"""One share of a job, on a Dask worker."""

import time
from dataclasses import astuple, dataclass, field

from distributed import Event, Queue, get_client

from ._job import Job
from ._merged import report_without_run
from ._report import Cancelled, Progress, Report

# How often a running share tells of its progress, and asks whether the run was cancelled.
_NEWS_SECONDS = 0.25


@dataclass(frozen=True)
class Share:
    """Dask logs the `repr` of a task's arguments, and properties may hold passwords."""

    run_name: str
    index: int
    path: str
    properties: dict[str, str] = field(repr=False)
    idempotent: bool
    dry_run: bool
    statistics: bool


def run_share(share: Share) -> None:
    """Posts the result rather than returning it: Dask would forget a returned one if this worker were then lost."""
    client = get_client()
    news = Queue(f"{share.run_name}-news", client=client)
    ticket = Queue(f"{share.run_name}-ticket-{share.index}", client=client)
    # The client keeps both open. Closing only gives up this worker's claim on them, which would leak if it were lost.
    news.close()
    ticket.close()
    stop = Event(f"{share.run_name}-stop", client=client)
    job, properties = Job.from_file(share.path), share.properties | {"partition.index": str(share.index)}
    counts, due = (0.0, 0, 0), time.monotonic() + _NEWS_SECONDS

    def tell(progress: Progress) -> None:
        nonlocal counts, due
        counts = (progress.fraction, progress.statements, progress.rows)
        if progress.fraction < 1 and time.monotonic() >= due:
            news.put((share.index, counts, None))
            if stop.is_set():
                raise Cancelled
            due = time.monotonic() + _NEWS_SECONDS

    def attempt() -> Report:
        # The scheduler hands the share's one ticket to one attempt, however many it starts.
        if not ticket.get(batch=True):
            repeatable = share.idempotent or share.dry_run or job.is_repeatable(properties=properties)
            if not repeatable or stop.is_set():
                return report_without_run("unknown", "its worker was lost")
        return job.run(properties=properties, progress=tell, dry_run=share.dry_run, statistics=share.statistics, check=False)

    report = attempt()
    news.put((share.index, counts, (report.to_json(), report.diagnostic and astuple(report.diagnostic))))
