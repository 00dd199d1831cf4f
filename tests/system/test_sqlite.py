"""SQLite: a job leaves the database that Python's sqlite3 leaves with the same statements, and dumps load back."""

import json
import random
import sqlite3
import subprocess
from contextlib import closing

import pytest

COLUMNS = "id INTEGER PRIMARY KEY, name TEXT, n INTEGER"
LOG = "CREATE TABLE log (what, changed, last)"
SCHEMAS = {
    "plain": f"CREATE TABLE t ({COLUMNS})",
    "constraints": "CREATE TABLE t (id INTEGER PRIMARY KEY, name TEXT NOT NULL, n INTEGER CHECK (n >= 0 AND length(n) < 9))",
    "failing check": "CREATE TABLE t (id INTEGER PRIMARY KEY, name TEXT, n CHECK (json(n) IS NOT NULL))",
    "failing operator": "CREATE TABLE t (id INTEGER PRIMARY KEY, name TEXT, n CHECK (n -> '$' IS NOT NULL))",
    "strict": f"CREATE TABLE t ({COLUMNS}) STRICT",
    "autoincrement": "CREATE TABLE t (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, n INTEGER)",
    "without rowid": f"CREATE TABLE t ({COLUMNS}) WITHOUT ROWID",
    "descending key": "CREATE TABLE t (id INTEGER PRIMARY KEY DESC, name TEXT, n INTEGER)",
    "two keys": "CREATE TABLE t (id INTEGER, name TEXT, n INTEGER, PRIMARY KEY (id, name))",
    "unique index": "CREATE TABLE t (id INTEGER, name TEXT, n INTEGER); CREATE UNIQUE INDEX i ON t (id)",
    "conflict clauses": "CREATE TABLE t (id INTEGER PRIMARY KEY ON CONFLICT REPLACE, name NOT NULL ON CONFLICT IGNORE, n)",
    "foreign key": "CREATE TABLE t (id INTEGER PRIMARY KEY, name TEXT, n INTEGER REFERENCES t)",
    "default": f"CREATE TABLE t ({COLUMNS}, before DEFAULT (last_insert_rowid()))",
    "generated": f"CREATE TABLE t ({COLUMNS}, twice AS (n * 2) CHECK (twice >= 0))",
    "trigger": f"""CREATE TABLE t ({COLUMNS}); CREATE TRIGGER g AFTER INSERT ON t BEGIN
        SELECT RAISE(ABORT, 'negative') WHERE new.n < 0; INSERT INTO log VALUES (new.id, changes(), NULL); END""",
}
INTO = "INTO t (id, name, n) VALUES (?id, ?name, ?n)"
STATEMENTS = [
    f"INSERT {INTO}",
    f"INSERT OR IGNORE {INTO}",
    f"INSERT OR REPLACE {INTO}",
    f"INSERT {INTO} ON CONFLICT DO NOTHING",
    f"INSERT {INTO} ON CONFLICT DO UPDATE SET n = n + excluded.n, name = excluded.name WHERE id % 2 = 0",
    f"INSERT {INTO} ON CONFLICT DO UPDATE SET name = typeof(excluded.n) || (SELECT count(*) FROM t)",
    f"INSERT {INTO} ON CONFLICT DO UPDATE SET name = nullif(typeof(excluded.n), 'null'), id = id + 7",
]
NOTE = "INSERT INTO log VALUES (?rownum, changes(), last_insert_rowid())"


def make_rows(rng, rate):
    def rarely(odd, usual):
        return rng.choice(odd) if rng.random() < rate else usual

    return [
        {
            "id": rarely([max(1, number - 5), max(1, number - 5), None, number + 3, -number], number),
            "name": rarely([None], f"name {number}"),
            "n": rarely([-1, "x", number + 1], rng.choice([1, "1"])),
        }
        for number in range(1, 701)
    ]


def contents(db):
    tables = [name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table' ORDER BY name")]
    return {name: [repr(row) for row in db.execute(f'SELECT * FROM "{name}"')] for name in tables}


def model(schema, statement, rows, handles):
    """Runs each statement alone. Gives the row that fails the job, the count of changed rows, and the tables."""
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as db:
        db.executescript(f"PRAGMA foreign_keys={int('REFERENCES' in schema)}; {LOG}; {schema}; BEGIN")

        def run(sql, row):
            return db.execute(sql.replace("?", ":"), row).rowcount

        changed = 0
        for rownum, row in enumerate(rows, 1):
            try:
                changed += run(statement, row)
            except sqlite3.Error:
                if not handles:
                    return rownum, changed, {}
                changed += run(NOTE, {"rownum": rownum})
            if rownum % 250 == 0:
                changed += run(NOTE, {"rownum": rownum})
        return None, changed, contents(db)


@pytest.mark.parametrize("schema", SCHEMAS)
@pytest.mark.parametrize(("rate", "handles"), [(0.002, False), (0.02, False), (0.02, True)])
def test_merged_inserts_do_what_single_ones_do(schema, rate, handles, scriptella, tmp_path):
    for statement in STATEMENTS:
        rows = make_rows(random.Random(schema + statement), rate)
        (tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, rows)))
        (tmp_path / "etl.xml").write_text(f"""<etl>
            <connection id="in" url="in.jsonl"/>
            <connection id="db" url="sqlite:out.db?synchronous=off">foreign_keys={"REFERENCES" in SCHEMAS[schema]}</connection>
            <script connection-id="db"><![CDATA[{LOG}; {SCHEMAS[schema]}]]></script>
            <query connection-id="in">
              <script connection-id="db">{statement}{f"<onerror>{NOTE}</onerror>" if handles else ""}</script>
              <script connection-id="db" if="rownum % 250 == 0">{NOTE}</script>
            </query></etl>""")
        failed_row, changed, tables = model(SCHEMAS[schema], statement, rows, handles)

        ran = scriptella("--quiet", "--report=report.json")

        assert ran.returncode == (1 if failed_row else 0), (statement, ran.stderr)
        assert not failed_row or f"row {failed_row} " in ran.stderr, statement
        assert json.loads((tmp_path / "report.json").read_text())["metrics"]["affectedRowsReported"] == changed, statement
        with closing(sqlite3.connect(tmp_path / "out.db")) as db:
            assert contents(db) == tables, statement
        (tmp_path / "out.db").unlink()


def dump(database):
    return subprocess.check_output(["sqlite3", database, ".dump"])


def test_dump_loads_back(scriptella, tmp_path):
    rng = random.Random(1)
    pieces = ["a", "é", "'", '"', ";", "\n", "\r", "\\n", "--", "/*", "//", "$name", "${1 + 1}", "?x", "{d '1'}", "  ", "END;"]
    makers = [
        lambda: None,
        lambda: rng.randint(-(2**63), 2**63 - 1) >> rng.randrange(64),
        lambda: rng.choice([-(2**63), float("inf"), 0.1, 1e300]),
        lambda: rng.randrange(10**7) / 100,
        lambda: rng.randbytes(rng.randrange(9)),
        lambda: "".join(rng.choices(pieces, k=rng.randrange(12))),
    ]
    with closing(sqlite3.connect(tmp_path / "source.db")) as db, db:
        db.executescript("""
            CREATE TABLE "odd; name" (id INTEGER PRIMARY KEY AUTOINCREMENT, a, b TEXT, c NUMERIC, d REAL);
            CREATE TABLE log (what);
            CREATE INDEX by_b ON "odd; name" (b) WHERE b IS NOT NULL;
            CREATE VIEW v AS SELECT a FROM "odd; name";
            CREATE TRIGGER g AFTER DELETE ON "odd; name" BEGIN INSERT INTO log SELECT CASE WHEN 1 THEN ';' END; END;
            CREATE VIRTUAL TABLE words USING fts5(body);
            INSERT INTO words VALUES ('a full text');""")
        rows = ([rng.choice(makers)() for _ in range(4)] for _ in range(30_000))
        db.executemany('INSERT INTO "odd; name" (a, b, c, d) VALUES (?, ?, ?, ?)', rows)
    (tmp_path / "dump.sql").write_bytes(dump(tmp_path / "source.db"))
    subprocess.run(["sqlite3", "-bail", "shell.db", ".read dump.sql"], cwd=tmp_path, check=True)

    ran = scriptella("execute-sql", "--no-substitution", "--url", "sqlite:copy.db", "dump.sql")

    assert ran.returncode == 0, ran.stderr
    assert dump(tmp_path / "copy.db").splitlines() == dump(tmp_path / "shell.db").splitlines()


def test_error_in_a_streamed_file_names_its_line(scriptella, tmp_path):
    inserts = [f"INSERT INTO t VALUES ({number}, 'two\nlines');" for number in [*range(50_000), 7]]
    (tmp_path / "dump.sql").write_text("\n".join(["CREATE TABLE t (id PRIMARY KEY, note);", *inserts]))

    ran = scriptella("execute-sql", "--url", "sqlite:out.db", "dump.sql")

    assert ran.returncode == 1
    assert "dump.sql:100002" in ran.stderr


def test_statement_that_never_ends_is_refused(scriptella, tmp_path):
    (tmp_path / "dump.sql").write_text("SELECT 1;\nSELECT 'never closed;\n" + "SELECT 2;\n" * 1_000_000)
    (tmp_path / "etl.xml").write_text("""<etl>
        <connection url="sqlite::memory:">statement.maxSize=3000000</connection>
        <script><include href="dump.sql"/></script></etl>""")

    ran = scriptella()

    assert ran.returncode == 1
    assert "dump.sql:2 is longer than statement.maxSize=3000000 bytes" in ran.stderr
