"""Runs the shares of a partitioned job on a Dask cluster. It needs the `dask` extra.

Every worker needs this package, and the job and its files at the same path.
"""

import asyncio
import concurrent.futures
import os
import time
import uuid
from collections.abc import Callable, Iterable, Mapping
from typing import Any, cast

from distributed import Client, Event, Future, Queue, get_client

from ._job import Path, property_texts
from ._merged import PartitionedReport, merge, report_without_run
from ._report import Cancelled, Diagnostic, EtlError, Progress, Report, report_fields
from ._share import Share, run_share

__all__ = ["PartitionedReport", "run"]
_POLL_SECONDS = 0.05


class _Run:
    """The client's side of one run. Shares tell of their progress and result through one queue on the scheduler."""

    def __init__(self, client: Client, indexes: list[int]) -> None:
        self.client, self.indexes = client, indexes
        self.name = f"scriptella-{uuid.uuid4().hex}"
        self.news = Queue(f"{self.name}-news", client=client)
        self.stop = Event(f"{self.name}-stop", client=client)
        self.tickets: dict[int, Queue] = {}
        self.pending: dict[int, Future[None]] = {}
        self.latest: dict[int, tuple[float, int, int]] = {}
        self.reports: dict[int, Report] = {}
        # Kept until its news are taken in, so that Ctrl-C cannot lose a result on its way.
        self.fetching: concurrent.futures.Future[list[Any]] | None = None
        self.marked: set[int] = set()
        self.start = time.monotonic_ns()

    def submit(self, **job: Any) -> None:
        for index in self.indexes:
            ticket = self.tickets[index] = Queue(f"{self.name}-ticket-{index}", client=self.client)
            ticket.put(index)
            share = Share(index=index, run_name=self.name, **job)
            self.pending[index] = self.client.submit(run_share, share, key=f"{self.name}-{index}", pure=False)

    async def fetch(self) -> list[Any]:
        """It waits without a limit, since the scheduler logs a `get` that times out as an error."""
        return [await self.news.get(), *await self.news.get(batch=True)]

    def poll(self) -> None:
        loop = cast(Any, self.client.loop).asyncio_loop
        self.fetching = self.fetching or asyncio.run_coroutine_threadsafe(self.fetch(), loop)
        if concurrent.futures.wait([self.fetching], _POLL_SECONDS).done:
            for index, counts, result in self.fetching.result():
                if index in self.pending:
                    self.take(index, counts, result)
            self.fetching = None
        # A share posts its result before its task ends. So if this mark comes out of the queue first, there is none.
        for index in [index for index, future in self.pending.items() if future.done() and index not in self.marked]:
            self.news.put((index, None, None))
            self.marked.add(index)

    def take(self, index: int, counts: Any, result: Any) -> None:
        if counts is None:
            future = self.pending[index]
            cause = "Dask cancelled its task" if future.cancelled() else repr(future.exception())
            self.settle(index, report_without_run("not started" if self.withdraw(index) else "unknown", cause))
            return
        self.latest[index] = max(self.latest.get(index, (0.0, 0, 0)), tuple(counts))
        if result:
            text, details = result
            fields: list[Any] = [tuple(part) if isinstance(part, list) else part for part in details or ()]
            self.settle(index, Report(**report_fields(text, Diagnostic(*fields) if fields else None)))

    def withdraw(self, index: int) -> bool:
        """Whether the share had not started. If so, it never will."""
        return bool(self.tickets[index].get(batch=True))

    def settle(self, index: int, report: Report) -> None:
        self.reports[index] = report
        if future := self.pending.pop(index, None):
            future.release()

    def cancel(self) -> None:
        """Returns when every share has ended."""
        self.stop.set()
        for index in self.indexes:
            if index not in self.reports and (index not in self.pending or self.withdraw(index)):
                self.settle(index, report_without_run("cancelled"))
        while self.pending:
            self.poll()

    def progress(self) -> Progress:
        fraction, statements, rows = (sum(column) for column in zip((0.0, 0, 0), *self.latest.values()))
        done = sum(report.outcome == "success" for report in self.reports.values())
        fraction = 1.0 if done == len(self.indexes) else min(fraction / len(self.indexes), 0.999)
        message = f"{done} of {len(self.indexes)} shares have committed"
        return Progress(fraction, None, message, int(statements), int(rows), time.monotonic_ns() - self.start)

    def wait(self, progress: Callable[[Progress], object] | None) -> None:
        shown = 0.0
        while self.pending:
            self.poll()
            if progress is not None and (not self.pending or time.monotonic() - shown >= _POLL_SECONDS):
                shown = time.monotonic()
                progress(self.progress())

    def close(self) -> None:
        if self.fetching:
            self.news.put((None, None, None))
            self.fetching.result()
        for queue in (self.news, *self.tickets.values()):
            queue.close()
        if not self.pending:
            self.stop.clear()


def run(
    path: Path,
    *,
    partitions: int,
    client: Client | None = None,
    properties: Mapping[str, object] | None = None,
    only: Iterable[int] | None = None,
    idempotent: bool = False,
    progress: Callable[[Progress], object] | None = None,
    dry_run: bool = False,
    statistics: bool = True,
    check: bool = True,
) -> PartitionedReport:
    """Runs a job as `partitions` shares, or those of them in `only`. Each commits by itself.

    The share of a lost worker runs again only if the job just replaces whole files, or with `idempotent=True`. Otherwise
    it fails, and its result is unknown. To cancel, raise `scriptella.Cancelled` in `progress`, or press Ctrl-C.
    Raises EtlError, with the merged report, unless every share succeeds or `check` is false.
    """
    if partitions < 1:
        raise ValueError("partitions must be at least 1")
    indexes = list(range(partitions)) if only is None else sorted(set(map(int, only)))
    if indexes and not 0 <= indexes[0] <= indexes[-1] < partitions:
        raise ValueError(f"`only` takes the numbers of shares, from 0 to {partitions - 1}")
    texts = property_texts(properties)
    if texts.keys() & {"partition.count", "partition.index"}:
        raise ValueError("partition.count and partition.index are set for each share: use `partitions` and `only`")

    shares = _Run(client or get_client(), indexes)
    texts["partition.count"] = str(partitions)
    try:
        shares.submit(path=os.path.abspath(path), properties=texts, idempotent=idempotent, dry_run=dry_run, statistics=statistics)
        shares.wait(progress)
    except Cancelled:
        shares.cancel()
    except BaseException as error:
        if shares.client.status == "running":
            shares.cancel()
        committed = sorted(index for index, report in shares.reports.items() if report.outcome == "success")
        error.add_note(f"The run was stopped. These shares are known to have committed: {[] if dry_run else committed}")
        raise
    finally:
        if shares.client.status == "running":
            shares.close()

    report = merge(shares.reports, partitions, time.monotonic_ns() - shares.start, dry_run)
    if check and report.outcome != "success":
        raise EtlError(report)
    return report
