"""What pg_dump writes runs as it is."""

import subprocess

import pytest
from postgresql_jobs import script
from postgresql_server import program

pytest_plugins = "postgresql_jobs"

SOURCE = r"""
    CREATE TYPE mood AS ENUM ('ok', 'so; so');
    CREATE TABLE parent (id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY, note text, mood mood, data bytea, doc jsonb);
    CREATE TABLE child (id serial, parent int REFERENCES parent, note text CHECK (note != 'COPY x FROM stdin;'));
    CREATE TABLE empty (n int);
    CREATE INDEX ON parent ((doc ? 'a'));
    CREATE FUNCTION twice(n int) RETURNS int LANGUAGE plpgsql AS $$BEGIN RETURN $1 * 2; END$$;
    CREATE FUNCTION one() RETURNS int BEGIN ATOMIC SELECT CASE WHEN true THEN 1 END; END;
    CREATE VIEW doubled AS SELECT twice(id) FROM parent;
    COMMENT ON TABLE parent IS E'it''s\n\\.\nhere';
    INSERT INTO parent (note, mood, data, doc)
      SELECT E'it''s; -- /* $$ ?a \t\r\n\\.\n' || repeat('é', n % 50), 'so; so', '\x00ff', '{"a": 1}'
      FROM generate_series(1, ROWS) AS n;
    INSERT INTO child (parent, note) VALUES (1, NULL), (2, '\.'), (3, '')"""


def dump(db, *options):
    lines = subprocess.check_output([program("pg_dump"), *options, db.url]).splitlines(keepends=True)
    return b"".join(lines), [line for line in lines if not line.startswith((b"\\restrict", b"\\unrestrict"))]


@pytest.mark.parametrize("rows", [3, 4000], ids=["small", "streamed"])
@pytest.mark.parametrize("style", ["copy", "inserts", "CRLF"])
def test_a_dump_restores_the_database(style, rows, db, scriptella, tmp_path):
    db(SOURCE.replace("ROWS", str(rows)))
    if style == "CRLF":
        db("COMMENT ON TABLE parent IS NULL")
    text, before = dump(db, *(["--column-inserts"] if style == "inserts" else []))
    (tmp_path / "dump.sql").write_bytes(text.replace(b"\n", b"\r\n") if style == "CRLF" else text)
    db.empty()

    ran = scriptella("--quiet", "execute-sql", "--url", db.url, "dump.sql")

    assert ran.returncode == 0, ran.stderr
    is_same = dump(db, *(["--column-inserts"] if style == "inserts" else []))[1] == before
    assert is_same


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("COPY t FROM stdin;\n1\n2", "a line with only \\."),
        ("COPY t FROM stdin;\n1\n\\N\n", "does not end in a line with only \\."),
        ("COPY t FROM stdin; SELECT 1;\n1\n\\.\n", "must start on the next line"),
        ("COPY t FROM stdin;\n1\nx\n\\.\n", "COPY t, line 2"),
        ("COPY t FROM stdin;\n1\n2\n\\.\nSELECT 1 / 0;", "dump.sql:6"),
        ("\\connect other\nSELECT 1;", "\\connect is a command for psql"),
    ],
)
def test_a_faulty_dump_keeps_nothing(text, message, db, scriptella, tmp_path):
    (tmp_path / "dump.sql").write_text("CREATE TABLE t (n int);\n" + text)
    ran = scriptella("execute-sql", "--url", db.url, "dump.sql")
    assert ran.returncode == 1
    assert message in ran.stderr
    assert db("SELECT to_regclass('t') IS NULL") == ["t"]


def test_data_is_not_substituted_and_a_retry_reads_it_again(db, scriptella):
    copy = "COPY $table FROM STDIN (FORMAT csv);\n$table,?table\n\\.\n"
    db.write_job(script(copy + "<onerror retry='true'>CREATE TABLE t (a text, b text)</onerror>"))
    ran = scriptella("--quiet", "-Dtable=t")
    assert ran.returncode == 0, ran.stderr
    assert db("TABLE t") == ["$table|?table"]


def test_many_tables_and_no_final_line_break(db, scriptella, tmp_path):
    blocks = [f"COPY t FROM stdin; -- {n}\r\n" + "1\r\n" * (1000 + n) + "\\.\r\n" for n in range(400)]
    (tmp_path / "dump.sql").write_bytes(("CREATE TABLE t (n int);" + "".join(blocks)).rstrip().encode())
    ran = scriptella("--quiet", "execute-sql", "--url", db.url, "dump.sql")
    assert ran.returncode == 0, ran.stderr
    assert db("SELECT sum(n) FROM t") == [str(sum(range(1000, 1400)))]
