from collections.abc import Callable, Iterator
from typing import Any, NewType, TypeAlias

Executor = NewType("Executor", object)
# Properties, sources, sinks, functions, the exception that cancels, progress, whether this thread handles signals,
# the log and its level, dry run, statistics.
_Settings: TypeAlias = tuple[
    dict[str, str],
    dict[str, Callable[[], Iterator[Any]]],
    dict[str, Callable[[Any], object]],
    dict[str, Callable[..., object]],
    type[Exception],
    Callable[[float, float, str, int, int, int], object] | None,
    bool,
    Callable[[int, str], object],
    int,
    bool,
    bool,
]
_Diagnostic: TypeAlias = tuple[Any, ...] | None

def version() -> str: ...
def from_file(path: bytes, /) -> Executor: ...
def from_string(xml: bytes, folder: bytes, /) -> Executor: ...
def from_copy(
    source: bytes,
    target: bytes,
    from_format: str | None,
    to_format: str | None,
    table: str | None,
    query: str | None,
    key: tuple[str, ...],
    source_properties: dict[str, str],
    target_properties: dict[str, str],
    append: bool,
    replace: bool,
    flatten: bool,
    print_job: bool,
    /,
) -> Executor: ...
def from_flatten(
    source: bytes, target: bytes, path: str | None, format: str | None, delimiter: str, separator: str, max_fields: int, /
) -> Executor: ...
def from_sql(
    file: bytes, url: str, user: str | None, password: str | None, driver: str | None, substitution: bool, /
) -> Executor: ...
def cancel(executor: Executor, /) -> None: ...
def printed_job(executor: Executor, /) -> str | None: ...

# An executor takes one of these three, once.
def execute(executor: Executor, settings: _Settings, /) -> tuple[str, _Diagnostic, Exception | None, BaseException | None]: ...
def check(executor: Executor, settings: _Settings, /) -> tuple[_Diagnostic, BaseException | None]: ...
def is_repeatable(executor: Executor, settings: _Settings, /) -> bool: ...
