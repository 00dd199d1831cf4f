"""COPY and the pipeline give what one statement at a time gives, whatever the table does with a row."""

import json
import random

import pytest
from postgresql_jobs import PLAIN_PATH, each_row, script, show

pytest_plugins = "postgresql_jobs"

INSERT = "INSERT INTO t (n, v) VALUES (?n, ?v)"
UPSERT = INSERT + " ON CONFLICT (n) DO UPDATE SET v = t.v + excluded.v"
HANDLER = "<onerror>INSERT INTO log SELECT ?rownum || ' ' || ?{error.message} || ' ' || count(*) FROM t</onerror>"
COLUMNS = "n int UNIQUE, v int CHECK (v >= 0)"
COUNT_ROWS = "CREATE FUNCTION rows() RETURNS bigint LANGUAGE plpgsql STABLE AS 'BEGIN RETURN count(*) FROM t; END';"
NOTE = """CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS
    'BEGIN INSERT INTO log SELECT TG_OP || count(*) FROM t; RETURN CASE WHEN NEW.n % 7 = 0 THEN NULL ELSE NEW END; END';"""
PARTITIONS = f"""CREATE TABLE t ({COLUMNS}) PARTITION BY RANGE (n);
    CREATE TABLE low PARTITION OF t FOR VALUES FROM (0) TO (100);
    CREATE TABLE high PARTITION OF t FOR VALUES FROM (100) TO (290);"""
KEYS = "CREATE TABLE k AS SELECT generate_series(0, 8) AS k; ALTER TABLE k ADD PRIMARY KEY (k);"

# Whether clean rows travel as COPY, and the table.
TABLES = {
    "plain": (True, f"CREATE TABLE t ({COLUMNS})"),
    "serial": (True, f"CREATE TABLE t (id serial PRIMARY KEY, {COLUMNS})"),
    "identity": (True, f"CREATE TABLE t (id int GENERATED ALWAYS AS IDENTITY, {COLUMNS})"),
    "defaults": (True, f"CREATE TABLE t ({COLUMNS}, d text DEFAULT upper('x'), g int GENERATED ALWAYS AS (v * 2) STORED)"),
    "domain": (True, "CREATE DOMAIN size AS int CHECK (VALUE >= 0); CREATE TABLE t (n int UNIQUE, v size)"),
    "partitions": (True, PARTITIONS),
    "foreign key": (True, KEYS + "CREATE TABLE t (n int UNIQUE, v int REFERENCES k)"),
    "deferrable key": (True, "CREATE TABLE t (n int UNIQUE DEFERRABLE, v int)"),
    "exclusion": (True, "CREATE TABLE t (n int, v int, EXCLUDE (n WITH =))"),
    "key to itself": (False, "CREATE TABLE t (n int UNIQUE, v int REFERENCES t (n)); INSERT INTO t VALUES (0, 0)"),
    "default of a domain": (False, f"CREATE DOMAIN five AS int NOT NULL DEFAULT 5; CREATE TABLE t ({COLUMNS}, d five)"),
    "default that reads": (False, COUNT_ROWS + f"CREATE TABLE t ({COLUMNS}, d bigint DEFAULT rows())"),
    "check that reads": (False, COUNT_ROWS + f"CREATE TABLE t ({COLUMNS}, CHECK (rows() != 250))"),
    "rule": (False, f"CREATE TABLE t ({COLUMNS}); CREATE RULE r AS ON INSERT TO t DO ALSO INSERT INTO log VALUES (NEW.n)"),
    "view": (False, f"CREATE TABLE b ({COLUMNS}); CREATE VIEW t AS SELECT * FROM b WHERE n != 200 WITH CHECK OPTION"),
    "row security": (
        False,
        f"""CREATE TABLE t ({COLUMNS}); ALTER TABLE t ENABLE ROW LEVEL SECURITY; CREATE POLICY p ON t USING (n != 200);
        GRANT ALL ON t, log TO pg_monitor; SET ROLE pg_monitor""",
    ),
    "row trigger": (
        False,
        f"CREATE TABLE t ({COLUMNS});{NOTE} CREATE TRIGGER g BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION note()",
    ),
    "statement trigger": (
        False,
        f"CREATE TABLE t ({COLUMNS});{NOTE} CREATE TRIGGER g AFTER INSERT ON t EXECUTE FUNCTION note()",
    ),
    "trigger of a partition": (
        False,
        f"{PARTITIONS}{NOTE} CREATE TRIGGER g AFTER INSERT ON low FOR EACH ROW EXECUTE FUNCTION note()",
    ),
}


def clean_rows(count):
    return [{"n": n, "v": 0} for n in range(1, count + 1)]


def faulty_rows(seed):
    """A few faults of different kinds, close enough together for one COPY to meet the later one first."""
    rng = random.Random(seed)
    rows = clean_rows(300)
    faults = [{"n": 3}, {"v": -1}, {"v": "many"}, {"v": 2**40}, {"v": 299}, {"v": 1.5}, {"v": True}, {"v": "1\0"}]
    for fault in rng.sample(faults, 4):
        rng.choice(rows[100:]).update(fault)
    return rows


def outcome(scriptella, db, settings):
    db.empty()
    ran = scriptella("--quiet", "--report=report.json", *settings)
    metrics = json.loads((db.folder / "report.json").read_text())["metrics"]
    counts = [metrics[name] for name in ("executedStatements", "affectedRowsReported", "queryRowsEmitted")]
    return {"status": ran.returncode, "errors": ran.stderr, "tables": ran.stdout.splitlines(), "counts": counts}


def compare_paths(scriptella, db, table, elements, rows, properties=""):
    dump = show("SELECT t::text AS t FROM t ORDER BY t.n, 1", "$t") + show("SELECT what FROM log", "$what")
    db.write_job(script(f"CREATE TABLE log (what text); {table}") + each_row(*elements) + dump, rows, properties)
    plain = outcome(scriptella, db, PLAIN_PATH)
    assert plain["counts"][2] > 0, plain["errors"]
    assert outcome(scriptella, db, []) == plain
    return plain


@pytest.mark.parametrize("name", TABLES)
def test_only_an_insert_that_nothing_watches_is_copied(name, scriptella, db):
    is_copied, table = TABLES[name]
    commands = f"SELECT count(DISTINCT cmin::text) AS commands FROM {'b' if name == 'view' else 't'}"
    elements = script(f"CREATE TABLE log (what text); {table}") + each_row(script(INSERT)) + show(commands, "$commands")
    db.write_job(elements, clean_rows(150))
    ran = scriptella("--quiet")
    assert ran.returncode == 0, ran.stderr
    assert (int(ran.stdout) == 1) == is_copied


@pytest.mark.parametrize("handler", ["", HANDLER], ids=["fails", "handles"])
@pytest.mark.parametrize("name", TABLES)
def test_faulty_rows(name, handler, scriptella, db):
    plain = compare_paths(scriptella, db, TABLES[name][1], [script(INSERT + handler)], faulty_rows(name))
    assert plain["status"] == (0 if handler else 1)


@pytest.mark.parametrize("seed", range(20))
def test_seeded_statements(seed, scriptella, db):
    rng = random.Random(seed)
    statements = [
        INSERT,
        INSERT,
        UPSERT,
        "INSERT INTO t (n, v) VALUES (?{n + 1000}, 7)",
        "INSERT INTO t (n, v) VALUES ($n + 2000, ?v)",
        "INSERT INTO t (n, v) VALUES (-?n::int, (SELECT count(*) % 5 FROM t))",
        "UPDATE t SET v = ?v WHERE n = ?{n - 1}",
        "DELETE FROM t WHERE n = ?{n - 50}",
        "INSERT INTO log VALUES (?v)",
    ]
    handler = rng.choice(["", HANDLER, HANDLER, "<onerror/>"])
    elements = [
        script("; ".join(rng.sample(statements, rng.choice([1, 1, 2]))) + handler, rng.choice(["", "if='n % 9 != 0'"]))
        for _ in range(rng.choice([1, 1, 2]))
    ]
    table = TABLES[rng.choice(["plain", "serial", "partitions", "foreign key", "row trigger", "domain"])][1]
    properties = rng.choice(["", "", "autocommit.size=90"])
    compare_paths(scriptella, db, table, elements, faulty_rows(seed), properties)


def test_an_identity_that_is_always_generated_takes_no_value(scriptella, db):
    table = "CREATE TABLE t (n int GENERATED ALWAYS AS IDENTITY, v int)"
    assert "428C9" in compare_paths(scriptella, db, table, [script(INSERT)], clean_rows(200))["errors"]


def test_an_error_quotes_the_number_that_its_row_drew(scriptella, db):
    rows = [*clean_rows(200), {"n": 201, "v": -1}]
    plain = compare_paths(scriptella, db, TABLES["serial"][1], [script(INSERT)], rows)
    assert "(201, 201, -1)" in plain["errors"]


def test_a_trigger_made_by_a_function_in_the_middle_fires(scriptella, db):
    table = f"""CREATE TABLE t ({COLUMNS});{NOTE} CREATE FUNCTION watch() RETURNS void LANGUAGE sql
        AS 'CREATE TRIGGER g AFTER INSERT ON t EXECUTE FUNCTION note()'"""
    elements = [script(INSERT), script("SELECT watch()", "if='n == 100'")]
    assert len(compare_paths(scriptella, db, table, elements, clean_rows(300))["tables"]) == 300 + 200


@pytest.mark.parametrize("statement", [INSERT, UPSERT], ids=["copy", "pipeline"])
def test_one_bad_row_in_a_hundred(statement, scriptella, db):
    """A savepoint that stays holds a lock, and work that is undone leaves dead rows."""
    count = 30_000
    rows = [{"n": n, "v": -1 if n % 100 == 0 else 1} for n in range(1, count + 1)]
    costs = """SELECT count(*) AS kept, pg_stat_get_xact_tuples_inserted('t'::regclass) AS tried,
        count(DISTINCT xmin::text) AS savepoints,
        (SELECT count(*) FROM pg_locks WHERE pid = pg_backend_pid() AND locktype = 'transactionid') AS locks FROM t"""
    load = each_row(script(statement + "<onerror/>"))
    db.write_job(script(TABLES["plain"][1]) + load + show(costs, "$kept $tried $savepoints $locks"), rows)
    ran = scriptella("--quiet")
    assert ran.returncode == 0, ran.stderr
    kept, tried, savepoints, locks = map(int, ran.stdout.split())
    assert (kept, locks) == (count * 99 // 100, 1)
    assert tried <= 3 * count
    assert savepoints <= count // 25


@pytest.mark.parametrize("returning", ["", " RETURNING *"], ids=["notices", "rows"])
def test_a_talkative_server_does_not_block_the_pipeline(returning, scriptella, db):
    """Both directions carry far more than the sockets hold."""
    db("""CREATE TABLE t (n int, v text); CREATE FUNCTION talk() RETURNS trigger LANGUAGE plpgsql
        AS $$BEGIN RAISE NOTICE '%', NEW.v; RETURN NEW; END$$;
        CREATE TRIGGER g BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION talk()""")
    db.write_job(each_row(script("INSERT INTO t VALUES (?n, ?{'x'.repeat(20000)})" + returning)), clean_rows(1000))
    assert scriptella("--quiet").returncode == 0
    assert db("SELECT count(*), sum(length(v)) FROM t") == ["1000|20000000"]
