"""Jobs, and the options of a run."""

import logging
import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import Any, Self, TypeAlias, TypedDict, Unpack

from . import _native
from ._report import Cancelled, Diagnostic, EtlError, Progress, Report, report_fields

Path: TypeAlias = str | os.PathLike[str]
Source: TypeAlias = Iterable[Any] | Callable[[], Iterable[Any]]

_logger = logging.getLogger("scriptella")
_LEVELS = (logging.DEBUG, logging.INFO, logging.WARNING)


class RunOptions(TypedDict, total=False):
    properties: Mapping[str, object] | None
    """External properties, which win over the job's own. One whose value is None is not set."""
    progress: Callable[[Progress], object] | None
    """Called at most about 20 times a second."""
    sources: Mapping[str, Source] | None
    """Stand in for the connections with these ids: each query on one reads its records."""
    sinks: Mapping[str, Callable[[Any], object]] | None
    """Stand in for the connections with these ids: each execution of a script on one calls it with a record."""
    functions: Mapping[str, Callable[..., object]] | None
    """Expression functions, by the names that the job calls: `ns:f`."""
    dry_run: bool
    """Run the job and keep nothing."""
    statistics: bool
    """Count statements and rows for the report. True by default."""
    check: bool
    """Raise EtlError unless the job succeeds. True by default."""


def property_texts(properties: Mapping[str, object] | None) -> dict[str, str]:
    def text(value: object) -> str:
        return str(value).lower() if isinstance(value, bool) else os.fsdecode(value) if isinstance(value, bytes) else str(value)

    return {name: text(value) for name, value in (properties or {}).items() if value is not None}


def _opener(name: str, source: Source) -> Callable[[], Iterator[Any]]:
    if isinstance(source, str | bytes | Mapping) or not (isinstance(source, Iterable) or callable(source)):
        raise TypeError(f"the source {name!r} must be an iterable of records, not a {type(source).__name__}")
    if hasattr(source, "itertuples"):
        raise TypeError(f"the source {name!r} is a data frame, which iterates over its headings: give frame.to_dict('records')")
    opened = False

    def records() -> Iterator[Any]:
        nonlocal opened
        if opened and isinstance(source, Iterator):
            raise RuntimeError(f"the source {name!r} is an iterator, and was read already: give a list, or a function")
        opened = True
        return iter(source if isinstance(source, Iterable) else source())

    return records


def _callables(kind: str, given: Mapping[str, Any] | None) -> dict[str, Any]:
    for name, value in (given or {}).items():
        if not callable(value):
            raise TypeError(f"the {kind} {name!r} must be callable, not a {type(value).__name__}")
    return dict(given or {})


def _log(level: int, message: str) -> None:
    _logger.log(_LEVELS[level], "%s", message)


def _settings(options: RunOptions) -> "_native._Settings":
    if unknown := options.keys() - RunOptions.__optional_keys__:
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    progress = options.get("progress")

    def show(fraction: float, of_input: float, message: str, statements: int, rows: int, nanos: int) -> None:
        assert progress is not None
        try:
            progress(Progress(fraction, of_input if of_input >= 0 else None, message, statements, rows, nanos))
        except Exception as error:
            if fraction < 1 or isinstance(error, Cancelled):
                raise
            _logger.exception("the progress callback failed after the job had committed")

    return (
        property_texts(options.get("properties")),
        {name: _opener(name, source) for name, source in (options.get("sources") or {}).items()},
        _callables("sink", options.get("sinks")),
        _callables("function", options.get("functions")),
        Cancelled,
        None if progress is None else show,
        threading.current_thread() is threading.main_thread(),
        _log,
        sum(not _logger.isEnabledFor(level) for level in _LEVELS[:-1]),
        options.get("dry_run", False),
        options.get("statistics", True),
    )


class Job:
    """A job that can run many times, and be cancelled. It is loaded for each run."""

    def __init__(self, make_executor: "Callable[[], _native.Executor]") -> None:
        """Use `from_file` or `from_string`."""
        self._make_executor = make_executor
        self._lock = threading.RLock()  # A signal handler may cancel while its thread holds it.
        self._running: list[_native.Executor] = []
        self._cancel_next = False

    @classmethod
    def from_file(cls, path: Path) -> Self:
        """An `<etl>` or `<Transformation>` file."""
        return cls(partial(_native.from_file, os.fsencode(path)))

    @classmethod
    def from_string(cls, xml: str | bytes, base_dir: Path = "") -> Self:
        """Relative paths in the job start at `base_dir`; by default, at the working directory."""
        if isinstance(xml, str):
            # The text is decoded already, so the encoding that a declaration names no longer holds.
            head, end, rest = xml.removeprefix("\ufeff").partition("?>")
            declared = end and head.startswith("<?xml ")
            xml = ('<?xml version="1.0"' + "\n" * head.count("\n") + end + rest if declared else xml).encode()
        return cls(partial(_native.from_string, xml, os.fsencode(base_dir)))

    def run(self, **options: Unpack[RunOptions]) -> Report:
        """Runs the job on this thread, with the GIL free except in callbacks.

        Raises EtlError unless it succeeds. A callback's exception that ends the job is raised as it is, and so is
        KeyboardInterrupt, after the rollback.
        """
        settings, executor = _settings(options), self._make_executor()
        if sys.__stdout__ and not sys.__stdout__.closed:
            sys.__stdout__.flush()  # The job writes past Python's buffer.
        try:
            with self._lock:
                self._running.append(executor)
                if self._cancel_next:
                    self._cancel_next = False
                    _native.cancel(executor)
            text, details, failure, interruption = _native.execute(executor, settings)
        finally:
            with self._lock:
                self._running = [other for other in self._running if other is not executor]
        if interruption is not None:
            raise interruption
        diagnostic = Diagnostic(*details) if details else None
        if failure is not None and diagnostic and type(failure).__name__ in diagnostic.types:
            failure.add_note(f"It ended the job: {diagnostic}")
            raise failure
        report = Report(**report_fields(text, diagnostic))
        if diagnostic and options.get("check", True):
            raise EtlError(report)
        return report

    def cancel(self) -> None:
        """Stops the runs in progress or, if there is none, the next one. Safe from any thread."""
        with self._lock:
            self._cancel_next = not self._running
            for executor in self._running:
                _native.cancel(executor)

    def check(self, **options: Unpack[RunOptions]) -> Diagnostic | None:
        """Loads the job, but opens no connection and runs nothing. Gives the reason if it does not load."""
        details, interruption = _native.check(self._make_executor(), _settings(options))
        if interruption is not None:
            raise interruption
        return Diagnostic(*details) if details else None

    def is_repeatable(self, **options: Unpack[RunOptions]) -> bool:
        """Whether running it twice leaves what running it once does: it only replaces whole files that it does not read."""
        return _native.is_repeatable(self._make_executor(), _settings(options))


def run(path: Path, **options: Unpack[RunOptions]) -> Report:
    """Runs a job file. See `Job.run`."""
    return Job.from_file(path).run(**options)
