"""Runs each recipe of docs/operations.md as the page has it."""

import gzip
import json
import os
import re
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

PAGE = (Path(__file__).resolve().parents[2] / "docs/operations.md").read_text()


def recipe(heading):
    return re.search(rf"^### {heading}\n.*?^```[^\n]*\n(.*?)^```", PAGE, re.S | re.M)[1]


def run_shell(heading, folder):
    path = f"{Path(os.environ['SCRIPTELLA_EXE']).parent}:{os.environ['PATH']}"
    return subprocess.run(["sh", "-c", recipe(heading)], cwd=folder, env=os.environ | {"PATH": path}, check=False).returncode


def sql(database, statement):
    with closing(sqlite3.connect(database)) as connection, connection:
        return connection.execute(statement).fetchall()


def test_a_nightly_load(tmp_path):
    def arrive(day, text):
        (tmp_path / f"inbox/orders-{day}.jsonl.gz").write_bytes(gzip.compress(text.encode()))
        return run_shell("A nightly load", tmp_path)

    (tmp_path / "inbox").mkdir()
    assert arrive(1, '{"id": 1, "status": "new"}\n{"id": 2, "status": "new"}\n') == 0
    assert arrive(2, '{"id": 2, "status": "paid", "fee": 0.5}\n{"id": 3,\n') == 0
    loaded = [(1, "new", None), (2, "paid", 0.5)]
    assert sql(tmp_path / "shop.db", "SELECT * FROM orders") == loaded
    assert json.loads(max((tmp_path / "rejects").iterdir()).read_text())["text"] == '{"id": 3,'
    assert json.loads((tmp_path / "report.json").read_text())["metrics"]["rejectedRows"] == 1
    assert arrive(3, '{"id": 4}\n' + "broken\n" * 20) == 1
    assert sql(tmp_path / "shop.db", "SELECT * FROM orders") == loaded


def test_an_incremental_load(scriptella, tmp_path):
    (tmp_path / "etl.xml").write_text(recipe("An incremental load"))
    sql(tmp_path / "live.db", "CREATE TABLE event (id INTEGER PRIMARY KEY, kind TEXT)")
    for arrivals in (3, 0, 2):
        for _ in range(arrivals):
            sql(tmp_path / "live.db", "INSERT INTO event (kind) VALUES (hex(randomblob(4)))")
        assert scriptella("--report=report.json").returncode == 0
        assert (json.loads((tmp_path / "report.json").read_text())["metrics"]["affectedRowsReported"] or 0) == arrivals
        assert sql(tmp_path / "warehouse.db", "SELECT * FROM event") == sql(tmp_path / "live.db", "SELECT * FROM event")


def test_checking_the_report_in_ci(tmp_path):
    (tmp_path / "load.etl.xml").write_text("""<etl>
      <connection id="in" url="in.jsonl">rejects=bad.jsonl</connection><connection id="out" url="out.jsonl"/>
      <query connection-id="in"><script connection-id="out">{"share": ?{1 / row.n}}</script></query></etl>""")
    for text, passes in [('{"n": 1}', True), ("", False), ('{"n": 1}\n{', False), ('{"n": 0}', False)]:
        (tmp_path / "in.jsonl").write_text(text)
        assert (run_shell("Checking the report in CI", tmp_path) == 0) == passes, text
    assert not (tmp_path / "out.jsonl").exists()
