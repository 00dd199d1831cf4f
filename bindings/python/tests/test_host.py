"""Sources, sinks and functions."""

import collections
import enum
import itertools
import sqlite3
import sys
import traceback
import uuid
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime, time, timedelta, timezone
from decimal import Decimal
from pathlib import Path

import numpy
import pandas
import pytest
import scriptella

PASS = '<query connection-id="in"><script connection-id="out"/></query>'
VALUES = [
    *(None, True, False, 0, -(2**63), 2**63, -(10**400), 0.1, float("inf"), "", "é\0😀", b"", b"\0\xff"),
    *map(Decimal, ("1.10", "7", "-0.000", "1E+40", "0.1234567890123456789012345678901234567890")),
    *(datetime(1969, 12, 31, 23, 59, 59, 999999), datetime.max, datetime.min, datetime(2027, 3, 1, tzinfo=UTC)),
    *(date(1, 1, 1), date(2027, 3, 1), time(23, 59, 59, 5), [], {}, [1, [None, {"a": {}}]], {1: "one", "1": "text"}),
]


@pytest.fixture
def through(job):
    def run(records, body=PASS, **options):
        taken = []
        job(body).run(sources={"in": records}, sinks={"out": taken.append}, **options)
        return taken

    return run


@pytest.mark.parametrize("copies", [1, 500])
def test_values_come_back_as_they_went(through, copies):
    records = [{"v": value} for value in VALUES] * copies
    assert repr(through(records)) == repr(records)


def test_a_function_gets_and_gives_every_value(through):
    body = '<query connection-id="in"><script connection-id="out">?{py:second(1, v)}</script></query>'
    assert repr(through([{"v": v} for v in VALUES], body, functions={"py:second": lambda a, b: b})) == repr(VALUES)


def test_other_objects_become_the_nearest_value(through):
    db = sqlite3.connect(":memory:")
    db.row_factory = sqlite3.Row
    moved = collections.OrderedDict(a=1, b=2)
    moved.move_to_end("a")
    pairs = [
        (datetime(2027, 3, 1, 2, tzinfo=timezone(timedelta(hours=2))), datetime(2027, 3, 1, tzinfo=UTC)),
        ((1, bytearray(b"x")), [1, b"x"]),
        (moved, {"b": 2, "a": 1}),
        (collections.namedtuple("Point", "x y")(1, 2), {"x": 1, "y": 2}),
        (db.execute("SELECT 1 AS n").fetchone(), {"n": 1}),
        ([enum.IntEnum("N", "one").one, enum.Enum("S", {"a": "b"}, type=str).a], [1, "b"]),
        (uuid.UUID(int=1), "00000000-0000-0000-0000-000000000001"),
        ([numpy.int64(3), numpy.bool_(True), numpy.array([0.5]), numpy.str_("s"), pandas.NaT], [3, True, [0.5], "s", None]),
        (pandas.Timestamp("1969-03-01 00:00:00.000000007"), "1969-03-01T00:00:00.000000007"),
    ]
    assert repr(through([given for given, _ in pairs])) == repr([expected for _, expected in pairs])
    assert through([10**5000]) == [10**5000]


def test_a_value_that_has_no_equal_is_refused(through):
    endless = []
    endless.append(endless)
    for value, error in [({1}, TypeError), (time(1, tzinfo=UTC), TypeError), ("\ud800", UnicodeError), (endless, ValueError)]:
        with pytest.raises(error):
            through([{"v": value}])
    with pytest.raises(scriptella.EtlError, match="cannot be a key"):
        through([{(1, 2): 3}])


def test_records_reach_a_file_and_come_from_one(job):
    job('<connection id="out" url="o.jsonl"/><query connection-id="in"><script connection-id="out">?{row}</script></query>').run(
        sources={"in": [{"price": Decimal("1.10"), "day": date(2027, 3, 1), "tags": ["a"]}]}
    )
    assert Path("o.jsonl").read_text() == '{"price":1.10,"day":"2027-03-01","tags":["a"]}\n'
    taken = []
    job(f'<connection id="in" url="o.jsonl"/>{PASS}').run(sinks={"out": taken.append})
    assert repr(taken) == repr([{"price": Decimal("1.10"), "day": "2027-03-01", "tags": ["a"]}])


def test_a_sink_uses_the_callers_sqlite_connection(job):
    db = sqlite3.connect(":memory:")
    db.execute("CREATE TABLE t (n)")
    query = "WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c LIMIT 30000) SELECT n FROM c"
    body = f'<connection id="in" url="sqlite::memory:"/><query connection-id="in">{query}<script connection-id="out"/></query>'
    job(body).run(sinks={"out": lambda row: db.execute("INSERT INTO t VALUES (:n)", row)})
    assert db.execute("SELECT count(*), sum(n) FROM t").fetchone() == (30000, 30000 * 30001 // 2)


def test_a_source_may_reuse_its_dict_and_streams(job):
    record, made, leads = {}, itertools.count(), []

    def records():
        for n in range(200_000):
            record["n"] = next(made)
            yield record
            leads.append(n - len(taken))

    taken = []
    job(PASS).run(sources={"in": records()}, sinks={"out": lambda row: taken.append(row["n"])})
    assert taken == list(range(200_000))
    assert max(leads) < 50_000


def test_an_iterator_is_not_silently_empty_the_second_time(through):
    assert through([1], PASS * 2) == through(lambda: iter([1]), PASS * 2) == [1, 1]
    with pytest.raises(RuntimeError, match="was read already"):
        through(iter([1]), PASS * 2)


def explode(*arguments):
    raise KeyError("boom")


@pytest.mark.parametrize(
    "options",
    [
        {"sources": {"in": map(explode, [1])}},
        {"sinks": {"out": explode}},
        {"functions": {"py:f": explode}},
        {"progress": explode},
    ],
    ids=lambda options: next(iter(options)),
)
def test_a_callbacks_exception_comes_back_with_its_traceback(job, options):
    working = {"sources": {"in": [1]}, "sinks": {"out": id}, "functions": {"py:f": id}}
    with pytest.raises(KeyError, match="boom") as raised:
        job('<query connection-id="in"><script connection-id="out">?{py:f(row)}</script></query>').run(**working | options)
    assert traceback.extract_tb(raised.value.__traceback__)[-1].name == "explode"


def test_records_before_a_sources_exception_run(job):
    taken = []
    with pytest.raises(ZeroDivisionError):
        job(PASS).run(sources={"in": ({"a": 1, "n": 6 // n} for n in (3, 2, 0))}, sinks={"out": taken.append})
    assert [record["n"] for record in taken] == [2, 3]


HANDLED = """<query connection-id="in"><script connection-id="out">
  <onerror type="%s" connection-id="bad">?{row}</onerror></script></query>"""


def test_a_handler_takes_a_sinks_exception_and_no_record_runs_twice(job):
    good, bad = [], []
    sinks = {"out": lambda n: explode() if n % 100 == 7 else good.append(n), "bad": bad.append}
    job(HANDLED % "KeyError").run(sources={"in": range(5000)}, sinks=sinks)
    assert bad == list(range(7, 5000, 100))
    assert good == [n for n in range(5000) if n % 100 != 7]

    with pytest.raises(scriptella.EtlError, match="nonsense"):
        body = (
            '<connection id="db" url="sqlite::memory:"/>' + HANDLED % "KeyError" + '<script connection-id="db">nonsense</script>'
        )
        job(body).run(sources={"in": [7]}, sinks=sinks)


def test_no_handler_takes_an_exit(job):
    bad = []
    with pytest.raises(SystemExit):
        job(HANDLED % ".*").run(sources={"in": range(100)}, sinks={"out": sys.exit, "bad": bad.append})
    assert bad == []


def test_runs_leave_no_references(through):
    text, function = "x" * 99 + str(id), lambda value: value
    body = '<query connection-id="in"><script connection-id="out">?{py:f(row)}</script></query>'

    def run():
        through([{text: [text, Decimal(1), date.min]}] * 50, body, functions={"py:f": function}, progress=function)
        return sys.getrefcount(text), sys.getrefcount(function), sys.getallocatedblocks()

    *references, blocks = run()
    *later_references, later_blocks = [run() for _ in range(200)][-1]
    assert later_references == references
    assert later_blocks - blocks < 2000


def test_jobs_run_on_many_threads_and_inside_each_other(through):
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda n: through(range(n * 5000)), range(8))) == [list(range(n * 5000)) for n in range(8)]
    assert through(through([n]) for n in range(3)) == [[0], [1], [2]]
