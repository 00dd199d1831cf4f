"""Speed is invisible: generated jobs give the same outputs, errors and counts with threads and batching on and off."""

import csv
import json
import random
import shutil
import sqlite3
from contextlib import closing

import pytest
from conftest import psql

SETTINGS = [
    ["-Dscriptella.threads=1", "-Dscriptella.batching=false"],
    [],
    ["-Dscriptella.threads=1"],
    ["-Dscriptella.threads=5"],
]
TABLES = """
    CREATE TABLE parent (id bigint PRIMARY KEY, name text NOT NULL, amount numeric CHECK (amount >= 0));
    CREATE TABLE child (parent bigint, position bigint, qty bigint CHECK (qty > 0));
    CREATE TABLE total (name text PRIMARY KEY, n bigint);
    CREATE TABLE log (n bigint, what text)"""
DUMP = [f"SELECT * FROM {table} ORDER BY 1, 2" for table in ("parent", "child", "total", "log")]

STATEMENTS = [
    "INSERT INTO parent VALUES (?id, ?name, ?amount)",
    "INSERT INTO parent VALUES (?id, ?name, ?amount) ON CONFLICT DO NOTHING",
    "INSERT INTO total VALUES (?{name ?: '-'}, 1) ON CONFLICT (name) DO UPDATE SET n = total.n + 1",
    "INSERT INTO log VALUES (?rownum, ?{100 / divisor})",
    "INSERT INTO log VALUES (?rownum, 'seen')",
    "UPDATE parent SET amount = ?amount WHERE id = ?{id - 1}",
]
LINES = {
    "json": ['{"n": ?{rownum}, "name": ?{name}}', '{"share": ?{100 / divisor}}'],
    "text": ["$rownum ${name}", "${100 / divisor}\nsecond line"],
}
CONDITIONS = ["", "", "id % 3 != 0", "rownum gt 10", "100 / divisor != 7"]
HANDLERS = [
    "<onerror/>",
    "<onerror connection-id='text'>$rownum failed: ${error.type}</onerror>",
    "<onerror connection-id='db'>INSERT INTO log VALUES (?rownum, ?{error.type})</onerror>",
    "<onerror type='Constraint' retry='true' connection-id='db'>DELETE FROM parent WHERE id = ?id</onerror><onerror/>",
    "<onerror type='Expression'/>",
]


def records(rng, count):
    rate = rng.choice([0, 0.0002, 0.01])

    def rarely(bad, good):
        return bad if rng.random() < rate else good

    for number in range(1, count + 1):
        yield {
            "id": rarely(max(1, number - 7), number),
            "name": rarely(None, rng.choice(["Ada", "Zoë", 'say "hi"', "a,b"])),
            "amount": rarely(-1, rng.randrange(100_000) / 100),
            "divisor": rarely(0, rng.randint(1, 9)),
            "padding": "x" * rng.randrange(200),
            "items": rarely(7, [{"qty": rarely(0, rng.randint(1, 5))} for _ in range(rng.randrange(4))]),
        }


def write_source(rng, folder, kind, count):
    """Gives the connection, and the text of its query."""
    rows = list(records(rng, count))
    columns = ["id", "name", "amount", "divisor", "padding"]
    if kind == "csv":
        with (folder / "in.csv").open("w", newline="") as file:
            csv.writer(file).writerows([columns, *([row[name] for name in columns] for row in rows)])
        return "<connection id='in' url='in.csv'/>", ""
    if kind == "sqlite":
        with closing(sqlite3.connect(folder / "in.db")) as db, db:
            db.execute(f"CREATE TABLE source ({', '.join(columns)})")
            db.executemany("INSERT INTO source VALUES (:id, :name, :amount, :divisor, :padding)", rows)
        return "<connection id='in' url='sqlite:in.db'/>", "SELECT * FROM source"
    lines = [json.dumps(row) for row in rows]
    if rng.random() < 0.3:
        lines[rng.randrange(count)] = '{"id": 1, "name": tru}'
    if kind == "json":
        (folder / "in.json").write_text("[" + ",\n".join(lines) + "]")
        return "<connection id='in' url='in.json'/>", ""
    (folder / "in.jsonl").write_text("\n".join(lines))
    return f"<connection id='in' url='in.jsonl'>{rng.choice(['', 'rejects=bad.jsonl'])}</connection>", ""


class JobMaker:
    def __init__(self, rng, has_lists, isolates):
        self.rng, self.has_lists, self.isolates = rng, has_lists, isolates
        self.handles = rng.random() < 0.7

    def script(self, connection, text):
        rng = self.rng
        handler = rng.choice(HANDLERS) if self.handles and rng.random() < 0.9 else ""
        isolated = self.isolates and connection == "db" and rng.random() < 0.1
        attributes = f"connection-id='{connection}' if='{rng.choice(CONDITIONS)}' new-tx='{isolated}'"
        return f"<script {attributes}>{text}{handler}</script>"

    def element(self):
        rng = self.rng
        kind = rng.choice(["db"] * 5 + ["json", "text", "text", "list", "list", "lookup", "counter"])
        if kind in LINES:
            return self.script(kind, rng.choice(LINES[kind]))
        if kind == "list" and self.has_lists:
            insert = self.script("db", "INSERT INTO child VALUES (?id, ?rownum, ?{item.qty})")
            line = rng.choice(["", self.script("text", "item $rownum of $id")])
            return f"<query connection-id='in'>?{{items}} as item {insert}{line}</query>"
        if kind == "lookup":
            line = self.script("text", "$id after $known")
            return f"<query connection-id='db'>SELECT id AS known FROM parent WHERE id = ?{{id - 1}} {line}</query>"
        if kind == "counter":
            return self.script("text", "${etl.globals['n'] = etl.globals['n'] + divisor}")
        return self.script("db", "; ".join(rng.sample(STATEMENTS, rng.choice([1, 1, 2, 3]))))


def write_job(seed, folder, target, count):
    rng = random.Random(seed)
    kind = rng.choice(["jsonl", "jsonl", "json", "csv", "sqlite"])
    source, query = write_source(rng, folder, kind, count)
    # A PostgreSQL session of its own would wait for the job's uncommitted tables.
    maker = JobMaker(rng, has_lists=kind.startswith("json"), isolates=target.startswith("sqlite"))
    (folder / "etl.xml").write_text(f"""<etl>
        {source}
        <connection id='db' url='{target}' lazy-init='{rng.random() < 0.2}'/>
        <connection id='json' url='out.jsonl'/>
        <connection id='text' driver='text'/>
        <script connection-id='db'>{TABLES}</script>
        <query connection-id='in'>{query}
          {chr(10).join(maker.element() for _ in range(rng.randint(1, 4)))}
        </query></etl>""")


def without_times(value):
    if isinstance(value, list):
        return [without_times(item) for item in value]
    if not isinstance(value, dict):
        return value
    varying = ("Nanos", "executionId", "started", "finished")
    return {key: without_times(item) for key, item in value.items() if not key.endswith(varying)}


def compare_settings(scriptella, folder, read_tables):
    results = []
    for number, settings in enumerate(SETTINGS):
        copy = shutil.copytree(folder, folder.with_name(f"run{number}"))
        ran = scriptella("--quiet", "--report=report.json", *settings, cwd=copy)
        results.append(
            {
                "status": ran.returncode,
                "errors": ran.stderr.replace(str(copy), ""),
                "report": without_times(json.loads((copy / "report.json").read_text())),
                "console": ran.stdout.splitlines(),
                "files": {path.name: path.read_text().splitlines() for path in copy.glob("[ob]*.jsonl")},
                "tables": read_tables(copy) if ran.returncode == 0 else None,
            }
        )
        shutil.rmtree(copy)
    plain = results[0]
    assert plain["report"]["metrics"]["queryRowsEmitted"] > 0, plain["errors"]
    for settings, result in zip(SETTINGS[1:], results[1:], strict=True):
        for aspect, expected in plain.items():
            same = result[aspect] == expected  # Outside the assertion, which would compare long lists line by line.
            assert same, f"{aspect} with {settings}: {str(result[aspect])[:1500]} != {str(expected)[:1500]}"


@pytest.mark.parametrize("seed", range(60))
def test_into_sqlite(seed, scriptella, tmp_path):
    def read_tables(folder):
        with closing(sqlite3.connect(folder / "out.db")) as db:
            return [db.execute(query).fetchall() for query in DUMP]

    (tmp_path / "job").mkdir()
    write_job(seed, tmp_path / "job", "sqlite:out.db", 8000)
    compare_settings(scriptella, tmp_path / "job", read_tables)


@pytest.mark.parametrize("seed", range(100, 115))
def test_into_postgresql(seed, scriptella, tmp_path, postgresql_url):
    def read_tables(_folder):
        return psql(postgresql_url, "; ".join([*DUMP, "DROP TABLE parent, child, total, log"]))

    (tmp_path / "job").mkdir()
    write_job(seed, tmp_path / "job", postgresql_url, 2500)
    compare_settings(scriptella, tmp_path / "job", read_tables)
