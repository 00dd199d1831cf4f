"""Jobs that nobody has to write. Options that do not fit raise ValueError, and a missing input FileNotFoundError."""

import os
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, TypedDict, Unpack, cast

from . import _native
from ._job import Job, Path, RunOptions, property_texts
from ._report import Report


class CopyOptions(TypedDict, total=False):
    """As the options of `scriptella copy`."""

    table: str | None
    query: str | None
    key: str | Sequence[str] | None
    """Upsert by these columns."""
    append: bool
    replace: bool
    flatten: bool
    from_format: str | None
    to_format: str | None
    source_properties: Mapping[str, object] | None
    target_properties: Mapping[str, object] | None


class CopyAndRunOptions(CopyOptions, RunOptions, total=False):
    pass


def _copy(source: Path, target: Path, options: CopyAndRunOptions, print_job: bool) -> "tuple[_native.Executor, Report]":
    key = options.get("key") or ()
    executor = _native.from_copy(
        os.fsencode(source),
        os.fsencode(target),
        options.get("from_format"),
        options.get("to_format"),
        options.get("table"),
        options.get("query"),
        tuple(key.split(",") if isinstance(key, str) else key),
        property_texts(options.get("source_properties")),
        property_texts(options.get("target_properties")),
        options.get("append", False),
        options.get("replace", False),
        options.get("flatten", False),
        print_job,
    )
    others: dict[str, Any] = {name: value for name, value in options.items() if name not in CopyOptions.__optional_keys__}
    return executor, Job(lambda: executor).run(**others)


def copy(source: Path, target: Path, **options: Unpack[CopyAndRunOptions]) -> Report:
    """Copies records between two files, tables or collections, as `scriptella copy` does."""
    return _copy(source, target, options, print_job=False)[1]


def copy_job_text(source: Path, target: Path, **options: Unpack[CopyAndRunOptions]) -> str:
    """The XML of the job that `copy` would run. It reads the whole source, and copies nothing."""
    executor, _ = _copy(source, target, {**options, "check": True}, print_job=True)
    return cast(str, _native.printed_job(executor))


def flatten(
    source: Path,
    target: Path,
    *,
    path: str | None = None,
    format: str | None = None,
    delimiter: str = ",",
    separator: str = ".",
    max_fields: int | None = None,
    **options: Unpack[RunOptions],
) -> Report:
    """Writes nested JSON as CSV, as `scriptella flatten` does."""
    if max_fields is not None and not 0 < max_fields < 2**63:
        raise ValueError("max_fields must be a positive number")
    arguments = (os.fsencode(source), os.fsencode(target), path, format, delimiter, separator, max_fields or 0)
    return Job(partial(_native.from_flatten, *arguments)).run(**options)


def execute_sql(
    file: Path,
    url: str,
    *,
    user: str | None = None,
    password: str | None = None,
    driver: str | None = None,
    substitution: bool = True,
    **options: Unpack[RunOptions],
) -> Report:
    """Runs a file of SQL statements, as `scriptella execute-sql` does."""
    return Job(partial(_native.from_sql, os.fsencode(file), url, user, password, driver, substitution)).run(**options)
