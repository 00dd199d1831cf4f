"""Logging in to PostgreSQL, losing it, and stopping it in the middle of a statement."""

import json
import os
import select
import signal
import socket
import subprocess
import threading
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote, urlsplit
from xml.sax.saxutils import quoteattr

import pytest
from postgresql_jobs import Database, each_row, script, show
from postgresql_server import HOST, PostgreSqlServer, unprivileged

pytest_plugins = "postgresql_jobs"

PASSWORD = "s3cr@t/ä:?&%+word"
WRONG = "wr0ng@guess/9"
SLEEPING = "EXISTS (SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'PgSleep')"
ALONE = "NOT EXISTS (SELECT FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'scriptella')"


@pytest.fixture(scope="module")
def server():
    with PostgreSqlServer(PASSWORD) as started:
        yield started


@contextmanager
def running(folder):
    command = [os.environ["SCRIPTELLA_EXE"], "--quiet", "--report=report.json"]
    with subprocess.Popen(command, cwd=folder, stdin=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as job:
        try:
            yield job
        finally:
            job.kill()


def report(folder):
    return json.loads((folder / "report.json").read_text())


def logins(port, password):
    """The attributes and properties of a connection, and the environment."""
    address, encoded = f"{HOST}:{port}/postgres", quote(password, safe="")
    jdbc = f"url='jdbc:postgresql://{address}'"
    return {
        "libpq URL": (f"url='postgres://postgres:{encoded}@{address}'", "", {}),
        "URL options": (f"url='jdbc:postgresql://{address}?user=postgres&amp;password={encoded}' password='loses'", "", {}),
        "attributes": (f"{jdbc} user='postgres' password={quoteattr(password)}", "password=loses", {}),
        "properties": (jdbc, f"<![CDATA[user=postgres\npassword={password}]]>", {}),
        "environment": (
            "url='jdbc:postgresql:postgres'",
            "",
            {"PGHOST": HOST, "PGPORT": str(port), "PGUSER": "postgres", "PGPASSWORD": password},
        ),
    }


@pytest.mark.parametrize("password", [PASSWORD, WRONG], ids=["right", "wrong"])
@pytest.mark.parametrize("way", logins(0, ""))
def test_password(way, password, server, scriptella, tmp_path):
    attributes, properties, environment = logins(server.port, password)[way]
    job = f"<etl><connection {attributes}>{properties}</connection><script>SELECT 1</script></etl>"
    (tmp_path / "etl.xml").write_text(job)

    ran = scriptella("--debug", "--report=report.json", env=os.environ | environment)

    if password == PASSWORD:
        assert ran.returncode == 0, ran.stderr
    else:
        assert "password authentication failed" in ran.stderr
        assert (report(tmp_path)["error"]["category"], report(tmp_path)["error"]["sqlState"]) == ("setup", "28P01")
    output = ran.stdout + ran.stderr + (tmp_path / "report.json").read_text()
    assert password[:4] not in output


@pytest.mark.parametrize("password", ["hunter2@x", "hunter2/x", "hunter2%zz", "hunter2?x", "5/hunter2", "x@hunter2/x"])
def test_a_password_that_was_not_encoded_stays_hidden(password, server, scriptella, tmp_path):
    (tmp_path / "a.sql").write_text("SELECT 1")
    # With `hostaddr`, whatever passes for the host is never looked up or called.
    url = f"postgresql://postgres:{password}@{HOST}:{server.port}/postgres?hostaddr={HOST}&port={server.port}"
    ran = scriptella("--debug", "execute-sql", "--url", url, "a.sql")
    assert ran.returncode == 1
    assert "hunter2" not in ran.stdout + ran.stderr


def test_ssl_needs_a_server_with_a_trusted_certificate(server, scriptella, tmp_path):
    db = Database(server.url, tmp_path)
    rows = "SELECT ssl, generate_series(1, 100000) AS n FROM pg_stat_ssl WHERE pid = pg_backend_pid()"
    copy = f"<query connection-id='db'>{rows}{script('INSERT INTO t VALUES (?ssl, ?n)')}</query>"
    db.write_job(script("CREATE TABLE t (ssl boolean, n int)") + copy, [], "ssl=true\nsslrootcert=$trusted")
    db.empty()
    assert "SSL was required" in scriptella("-Dtrusted=none").stderr

    data = Path(db("SHOW data_directory")[0])
    request = "openssl req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:prime256v1".split()
    for name in ("server", "other"):
        names = ["-subj", f"/CN={HOST}", "-keyout", f"{name}.key", "-out", f"{name}.crt"]
        subprocess.run(request + names, cwd=data, check=True, capture_output=True, **unprivileged())
    server.stop()
    (data / "postgresql.auto.conf").write_text("ssl = on")
    server.start()

    assert "certificate verify failed" in scriptella(f"-Dtrusted={data}/other.crt").stderr
    assert scriptella(f"-Dtrusted={data}/server.crt").returncode == 0
    assert db("SELECT bool_and(ssl), count(*) FROM t") == ["t|100000"]


def test_connect_timeout(scriptella, tmp_path):
    (tmp_path / "a.sql").write_text("SELECT 1")
    with socket.create_server((HOST, 0)) as silent:
        url = f"jdbc:postgresql://{HOST}:{silent.getsockname()[1]}/db?connectTimeout=1"
        ran = scriptella("execute-sql", "--url", url, "a.sql")
    assert ran.returncode == 1
    assert "timeout expired" in ran.stderr


SLOW_TABLE = "CREATE TABLE t (n int PRIMARY KEY CHECK (n != 150 OR pg_sleep(600)::text = ''))"
SLOW_WORK = {
    "script": script("INSERT INTO t VALUES (1); SELECT pg_sleep(600)<onerror/>"),
    "DDL": script("INSERT INTO t VALUES (1); CREATE TABLE u AS SELECT pg_sleep(600)::text<onerror/>"),
    "query": script("INSERT INTO t VALUES (1)") + show("SELECT pg_sleep(600)", "never"),
    "copy": each_row(script("INSERT INTO t VALUES (?n)<onerror/>")),
    "pipeline": each_row(script("INSERT INTO t VALUES (?n) ON CONFLICT DO NOTHING<onerror/>")),
    "new-tx": each_row(script("INSERT INTO t VALUES (?n)", "new-tx='true'")),
}
ROWS = [{"n": n} for n in range(300)]


@pytest.mark.parametrize("work", SLOW_WORK)
def test_cancelling_stops_the_running_statement(work, db, tmp_path):
    db(SLOW_TABLE)
    db.write_job(SLOW_WORK[work], ROWS)
    with running(tmp_path) as job:
        db.wait_until(SLEEPING)
        job.send_signal(signal.SIGTERM)
        assert job.wait(60) == 143
    db.wait_until(ALONE)
    assert report(tmp_path)["outcome"] == "cancelled"
    assert db("SELECT count(*) FROM t") == ["0"]


@pytest.mark.parametrize(
    ("work", "how"), [("script", signal.SIGINT), ("query", signal.SIGQUIT), ("copy", signal.SIGQUIT), ("pipeline", signal.SIGINT)]
)
def test_no_handler_outlives_a_stopped_server(work, how, server, tmp_path):
    db = Database(server.url, tmp_path)
    db.empty()
    db(SLOW_TABLE)
    db.write_job("<script connection-id='json'>{}</script>" + SLOW_WORK[work], ROWS)
    with running(tmp_path) as job:
        db.wait_until(SLEEPING)
        server.stop(how)
        server.start()
        assert job.wait(60) == 1
        assert "connection" in job.stderr.read()
    assert report(tmp_path)["error"]["sqlState"] in ("57P01", "08006")
    assert not (tmp_path / "out.jsonl").exists()
    assert db("SELECT count(*) FROM t") == ["0"]


def test_a_session_that_ended_before_commit_has_a_known_result(db, tmp_path):
    db("CREATE TABLE t (n int)")
    db.write_job(script("INSERT INTO t VALUES (1)") + "<query connection-id='text'>.*</query>")
    with running(tmp_path) as job:
        db.wait_until(
            """count(pg_terminate_backend(pid)) = 1 FROM pg_stat_activity
            WHERE datname = current_database() AND query LIKE 'INSERT%' AND state = 'idle in transaction'"""
        )
        db.wait_until(ALONE)
        errors = job.communicate(timeout=60)[1]
    assert job.returncode == 1
    assert "was lost" in errors
    assert "unknown" not in errors


def relay_until_answer_to(words, listener, target):
    """Passes one connection on, and cuts it when the server answers a message that holds `words`."""
    with listener.accept()[0] as client, socket.create_connection(target) as upstream:
        is_doomed = False
        while True:
            source = select.select([client, upstream], [], [])[0][0]
            data = source.recv(65536)
            if not data or (is_doomed and source is upstream):
                return
            is_doomed |= source is client and words in data
            (upstream if source is client else client).sendall(data)


@pytest.mark.parametrize(
    ("properties", "ending", "words"),
    [("", "", b"COMMIT"), ("", ";COMMIT", b"COMMIT"), ("autocommit.size=1", "", b"COMMIT"), ("autocommit=true", "", b"INSERT")],
)
def test_a_commit_without_an_answer_has_an_unknown_result(properties, ending, words, db, scriptella, tmp_path):
    db("CREATE TABLE t (n int)")
    url = urlsplit(db.url)
    with socket.create_server((HOST, 0)) as listener:
        relay = threading.Thread(target=relay_until_answer_to, args=(words, listener, (url.hostname, url.port)), daemon=True)
        relay.start()
        relayed = url._replace(netloc=f"{url.username}@{HOST}:{listener.getsockname()[1]}", query="sslmode=disable")
        Database(relayed.geturl(), tmp_path).write_job(script(f"INSERT INTO t VALUES (1){ending}<onerror/>"), [], properties)
        ran = scriptella("--quiet", "--report=report.json")
    assert ran.returncode == 1
    assert "is unknown" in ran.stderr
    assert report(tmp_path)["error"]["sqlState"] == "08007"
    assert db("TABLE t") == ["1"]
