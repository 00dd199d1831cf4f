"""Reports, failures, progress, cancelling, and the commands."""

import ctypes
import gzip
import json
import logging
import os
import pickle
import signal
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing
from pathlib import Path

import pytest
import scriptella

LOAD = """<etl><connection id="in" url="in.jsonl"/><connection id="db" url="sqlite:shop.db"/>
<script connection-id="db">CREATE TABLE IF NOT EXISTS t (id INTEGER PRIMARY KEY, day TEXT)</script>
<query connection-id="in">
  <script connection-id="db">INSERT INTO t VALUES (?id, ?day)</script>
</query></etl>"""
ENDLESS = """<connection id="db" url="sqlite:shop.db"/><script>CREATE TABLE t (n); INSERT INTO t VALUES (1)</script>
<query>WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c) SELECT count(*) FROM c</query>"""


def select(query):
    with closing(sqlite3.connect("shop.db")) as db:
        return db.execute(query).fetchall()


def write_load(*ids):
    Path("in.jsonl").write_text("".join(f'{{"id": {n}}}\n' for n in ids))
    Path("load.etl.xml").write_text(LOAD)


def test_a_report_has_the_counts():
    write_load(1, 2, 3)
    seen = []
    report = scriptella.run(Path("load.etl.xml"), properties={"day": "mañana"}, progress=seen.append)

    assert select("SELECT * FROM t") == [(1, "mañana"), (2, "mañana"), (3, "mañana")]
    assert (report.outcome, report.error, report.diagnostic, report.dry_run) == ("success", None, None, False)
    assert (report.metrics.query_rows_emitted, report.metrics.affected_rows_reported) == (3, 3)
    assert [(c.id, c.opened, c.closed) for c in report.metrics.connections] == [("in", 1, 1), ("db", 1, 1)]
    assert (report.elements[-1].location, report.elements[-1].statements) == ("/etl/query[1]/script[1]", 3)
    assert json.loads(report.to_json())["scriptellaVersion"] == scriptella.__version__
    assert "<td>/etl/query[1]/script[1]</td><td>3</td>" in report._repr_html_()
    assert (seen[-1].fraction, seen[-1].rows) == (1, 3)


def test_a_failure_raises_with_its_diagnostic_and_report():
    write_load(1, 2, 2)
    with pytest.raises(scriptella.EtlError, match=r"load.etl.xml:4: .*row 3.*UNIQUE") as raised:
        scriptella.run("load.etl.xml", properties={"day": 1})

    error = pickle.loads(pickle.dumps(raised.value))
    assert (error.diagnostic.line, error.diagnostic.vendor_code, error.report.outcome) == (4, 19, "failed")
    assert error.report.error.location == "/etl/query[1]/script[1]"
    assert select("SELECT * FROM sqlite_master") == []


def test_without_check_a_failure_is_a_report():
    report = scriptella.run("missing.xml", check=False, statistics=False)
    assert (report.outcome, report.error.category, report.metrics) == ("failed", "setup", None)
    assert "missing.xml" in report.diagnostic.text


def test_a_dry_run_keeps_nothing(job):
    write_load(1)
    assert scriptella.run("load.etl.xml", properties={"day": 1}, dry_run=True).dry_run
    assert not Path("shop.db").exists()
    taken = []
    job('<script connection-id="out">?{1}</script>').run(sinks={"out": taken.append}, dry_run=True)
    assert taken == []


def test_warnings_go_to_logging(job, caplog):
    job('<connection url="sqlite::memory:" colour="100%s"/><script>SELECT 1</script>').run()
    assert [(record.name, record.levelno) for record in caplog.records] == [("scriptella", logging.WARNING)]
    assert "colour" in caplog.text


def test_check_loads_and_runs_nothing(job):
    assert job(ENDLESS).check() is None
    assert "nonsense" in job("<nonsense/>").check().cause
    assert not Path("shop.db").exists()


def test_text_of_a_job_keeps_its_characters_whatever_it_declares():
    taken = []
    xml = """<?xml version="1.0" encoding="ISO-8859-1"?><etl><script connection-id="out">?{'é'}</script></etl>"""
    for given in (xml, xml.encode("latin-1")):
        scriptella.Job.from_string(given).run(sinks={"out": taken.append})
    assert taken == ["é", "é"]


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({"propertys": {}}, TypeError),
        ({"properties": {"a": "b\0c"}}, ValueError),
        ({"sources": {"in": {"id": 1}}}, TypeError),
        ({"sinks": {"out": []}}, TypeError),
        ({"functions": {"no namespace": len}}, ValueError),
    ],
)
def test_bad_options_are_refused(job, options, error):
    with pytest.raises(error):
        job("").run(**options)


def test_ctrl_c_cancels_a_long_statement_and_rolls_back(job):
    # The timer's thread can send the signal only because the job has let go of the GIL.
    threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        job(ENDLESS).run()
    assert select("SELECT * FROM sqlite_master") == []


def test_ctrl_c_just_before_the_commit_keeps_nothing(job):
    """Ctrl-C also ends the program that feeds a pipe, and the job then sees what looks like the end of its input."""
    body = """<connection id="db" url="sqlite:shop.db"/><script connection-id="db">CREATE TABLE t (n)</script>
    <script connection-id="signal">?{2}</script>"""
    with pytest.raises(KeyboardInterrupt):
        job(body).run(sinks={"signal": ctypes.CDLL(None)["raise"]})
    assert select("SELECT * FROM sqlite_master") == []


def test_cancelling(job):
    def stop(progress):
        raise scriptella.Cancelled

    endless = job(ENDLESS)
    assert endless.run(progress=stop, check=False).outcome == "cancelled"
    threading.Timer(0.1, endless.cancel).start()
    assert endless.run(check=False).outcome == "cancelled"

    empty = job('<connection url="sqlite::memory:"/>')
    empty.cancel()
    assert [empty.run(check=False).outcome for _ in range(2)] == ["cancelled", "success"]


def test_python_can_exit_while_a_daemon_thread_runs_a_job():
    program = """import itertools, scriptella, threading
running = threading.Event()
job = scriptella.Job.from_string('<etl><query connection-id="in"><script connection-id="out"/></query></etl>')
options = {"sources": {"in": itertools.count()}, "sinks": {"out": lambda record: running.set()}}
threading.Thread(target=job.run, kwargs=options, daemon=True).start()
running.wait()"""
    subprocess.run([sys.executable, "-c", program], check=True, timeout=60)


def test_copy():
    Path("orders.jsonl.gz").write_bytes(gzip.compress(b'{"id": 1, "zip": "007"}\n{"id": 2, "late": true}\n'))
    assert "<etl" in scriptella.copy_job_text("orders.jsonl.gz", "shop.db", key="id")
    assert scriptella.copy("orders.jsonl.gz", "shop.db", key="id", dry_run=True).dry_run
    assert not Path("shop.db").exists()
    for _ in range(2):
        scriptella.copy("orders.jsonl.gz", Path("shop.db"), key="id")
    assert select("SELECT * FROM orders") == [(1, "007", None), (2, None, 1)]

    scriptella.copy("shop.db", "out.csv", query="SELECT id, zip FROM orders", target_properties={"separator": ";"})
    assert Path("out.csv").read_text().splitlines()[:2] == ["id;zip", "1;007"]
    with pytest.raises(FileNotFoundError, match="missing.csv"):
        scriptella.copy("missing.csv", "shop.db")
    with pytest.raises(ValueError, match="append"):
        scriptella.copy("out.csv", "shop.db", append=True, replace=True)


def test_flatten_sql_and_transformation_files():
    Path("in.json").write_text('[{"id": 7, "a": {"b": "x"}}]')
    scriptella.flatten("in.json", "flat.csv", separator="_")
    assert Path("flat.csv").read_text().splitlines() == ["a_b,id", "x,7"]

    Path("make.sql").write_text("CREATE TABLE t (n); INSERT INTO t VALUES ($n);")
    scriptella.execute_sql("make.sql", "sqlite:shop.db", properties={"n": 5})
    assert select("SELECT n FROM t") == [(5,)]

    Path("pad.xml").write_text("""<Transformation><Source>json://in.json</Source>
      <Target config="utf8bom=false">file://padded.csv</Target>
      <Fields><Field name="order">PadLeft($id, 3, "0")</Field></Fields></Transformation>""")
    scriptella.run("pad.xml")
    assert Path("padded.csv").read_text().splitlines() == ["order", "007"]
