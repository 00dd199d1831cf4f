"""The values that the extension does not convert itself."""

import numbers
from collections.abc import Mapping, Sequence
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from typing import Any

# The kinds of scriptella.h. With PLAIN, the content is an object that the extension does convert.
PLAIN, BIG_INTEGER, DECIMAL, INSTANT, DATE_TIME, DATE, TIME = 0, 4, 5, 8, 9, 10, 11
_EPOCH = datetime(1970, 1, 1)
_UTC_EPOCH = _EPOCH.replace(tzinfo=UTC)
_DAY = 86400


def encode(value: Any) -> tuple[int, object, int]:
    """A kind, its digits or seconds, and its nanoseconds."""
    if isinstance(value, Decimal):
        return (DECIMAL, str(value), 0) if value.is_finite() else (PLAIN, float(value), 0)
    if isinstance(value, datetime):
        if value != value:  # pandas' NaT
            return PLAIN, None, 0
        aware = value.utcoffset() is not None
        since = datetime.__sub__(value, _UTC_EPOCH if aware else _EPOCH)
        nanos = since.microseconds * 1000 + getattr(value, "nanosecond", 0)
        return INSTANT if aware else DATE_TIME, since.days * _DAY + since.seconds, nanos
    if isinstance(value, date):
        return DATE, (value - _EPOCH.date()).days * _DAY, 0
    if isinstance(value, time) and value.tzinfo is None:
        return TIME, value.hour * 3600 + value.minute * 60 + value.second, value.microsecond * 1000
    if type(value) is int:
        return BIG_INTEGER, str(Decimal(value)), 0  # `str` refuses a long int, but not a long Decimal.
    return PLAIN, _plain(value), 0


def _plain(value: Any) -> object:
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, bytearray | memoryview):
        return bytes(value)
    if getattr(getattr(value, "dtype", None), "kind", None) in ("b", "i", "u", "f") and hasattr(value, "tolist"):
        plain = value.tolist()  # NumPy's numbers and arrays of them
        if type(plain) is not type(value):
            return plain
    elif isinstance(value, numbers.Integral) and not hasattr(value, "dtype"):
        return int(value)
    elif isinstance(value, Mapping):
        return dict(value)
    elif isinstance(value, tuple) and hasattr(value, "_asdict"):
        return dict(value._asdict())
    elif isinstance(value, Sequence):
        return _row_or_list(value)
    elif type(value).__module__ == "uuid":
        return str(value)
    zone = " with a time zone" if isinstance(value, time) else ""
    raise TypeError(f"a job has no value for an object of type {type(value).__name__}{zone}")


def _row_or_list(value: Any) -> object:
    """sqlite3.Row is a sequence that has names."""
    return dict(zip(value.keys(), value)) if hasattr(value, "keys") else list(value)


def decode_time(kind: int, seconds: int, nanos: int) -> date | time | str:
    """Python's types stop at microseconds, so a finer time stays whole as ISO 8601 text."""
    moment = (_UTC_EPOCH if kind == INSTANT else _EPOCH) + timedelta(0, seconds, nanos // 1000)
    if kind == DATE:
        return moment.date()
    if nanos % 1000 == 0:
        return moment.time() if kind == TIME else moment
    clock = moment.time() if kind == TIME else moment.replace(tzinfo=None)
    return f"{clock.isoformat(timespec='seconds')}.{nanos:09}{'Z' if kind == INSTANT else ''}"
