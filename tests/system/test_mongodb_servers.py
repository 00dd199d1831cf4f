"""The MongoDB driver on servers of the tests' own: authentication, a replica set, and a server that stops."""

import json
import os
import re
import signal
import subprocess

import pytest
from mongodb_jobs import command, exported, for_each_record, operation, printing, script, wait_until, write_job, write_records
from mongodb_server import mongodb_server

PASSWORD = "Tr0ub/a@dor%"
ENCODED = "Tr0ub%2Fa%40dor%25"
INSERT = operation("insert", "t", "'?row'")
IGNORE = "<onerror/>"


def run_on(url, body, folder):
    job = write_job(folder, url, body, name="aside.xml")
    return subprocess.check_output([os.environ["SCRIPTELLA_EXE"], "--quiet", job], cwd=folder, text=True)


def url_of(server, credentials=f"loader:{ENCODED}@"):
    return f"mongodb://{credentials}127.0.0.1:{server.port}/shop?authSource=admin"


def add_users(server, folder):
    loader = command(f"{{createUser: 'loader', pwd: '{PASSWORD}', roles: ['root']}}")
    run_on(server.url, script(loader), folder)
    reader = command("{createUser: 'reader', pwd: 'Tr0ub', roles: ['read']}")
    run_on(url_of(server), script(reader), folder)


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    with mongodb_server("--auth") as server:
        add_users(server, tmp_path_factory.mktemp("users"))
        yield server


@pytest.fixture(scope="module")
def replica_set(tmp_path_factory):
    folder = tmp_path_factory.mktemp("replica")
    with mongodb_server("--replSet", "one", "--setParameter", "enableTestCommands=1") as server:
        direct = f"{server.url}/?directConnection=true"
        run_on(direct, script(command("{replSetInitiate: {}}")), folder)
        wait_until(lambda: run_on(direct, printing(command("{hello: 1}"), "$isWritablePrimary"), folder) == "true\n")
        yield server


def fail_command(server, folder, skip, data, name="insert"):
    """Makes the server fail that command: once, or always after it has run `skip` of them."""
    mode = f"{{skip: {skip}}}" if skip else "{times: 1}"
    point = f"{{configureFailPoint: 'failCommand', mode: {mode}, data: {{failCommands: ['{name}'], {data}}}}}"
    run_on(server.url, script(command(point)), folder)


def test_credentials_come_from_the_url_or_the_attributes(guarded, scriptella, tmp_path):
    who = printing(command("{connectionStatus: 1}"), "${authInfo.authenticatedUsers[0].user}")
    for url, attributes in [
        (url_of(guarded), 'user="other" password="wrong"'),
        (url_of(guarded, ""), f'user="loader" password="{PASSWORD}"'),
        (url_of(guarded, "loader@"), f'password="{PASSWORD}"'),
    ]:
        ran = scriptella("--debug", write_job(tmp_path, url, who, attributes=attributes))
        assert (ran.returncode, ran.stdout) == (0, "loader\n"), ran.stderr
        assert "Tr0ub" not in ran.stderr


@pytest.mark.parametrize(
    ("credentials", "attributes", "cause"),
    [
        ("loader:Tr0ubWrong@", "", "Authentication failed"),
        ("", 'user="loader" password="Tr0ubWrong"', "Authentication failed"),
        ("", "", "requires authentication"),
        (f"loader:{PASSWORD}@", "", "percent-encode"),
        ("loader:Tr0ub%zz@", "", "malformed"),
    ],
)
def test_a_refused_login_gives_its_cause_and_no_password(credentials, attributes, cause, guarded, scriptella, tmp_path):
    job = write_job(tmp_path, url_of(guarded, credentials), script(operation("insert", "t", "{}")), attributes=attributes)

    ran = scriptella("--debug", "--report=report.json", job)

    assert ran.returncode == 1
    assert cause in ran.stderr
    assert "Tr0ub" not in ran.stdout + ran.stderr + (tmp_path / "report.json").read_text()


def test_a_forbidden_write_reaches_its_handler(guarded, scriptella, tmp_path):
    write_records(tmp_path, [{}] * 3)
    handler = '<onerror codes="13" connection-id="out">$rownum</onerror>'
    body = for_each_record(script(INSERT, handler) + script(operation("remove", "u", "{}"), handler))

    ran = scriptella("--quiet", write_job(tmp_path, f"mongodb://reader:Tr0ub@127.0.0.1:{guarded.port}/shop", body))

    assert (ran.returncode, ran.stdout.split()) == (0, ["1", "1", "2", "2", "3", "3"]), ran.stderr


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGSTOP], ids=["killed", "frozen"])
def test_a_server_that_stops_fails_the_job_with_a_true_report(stop, tmp_path):
    with mongodb_server("--auth") as server:
        add_users(server, tmp_path)
        os.mkfifo(tmp_path / "in.jsonl")
        job = write_job(tmp_path, url_of(server), for_each_record(script(INSERT, IGNORE)), "connectTimeoutMS=2000")
        arguments = [os.environ["SCRIPTELLA_EXE"], "--debug", "--report=r.json", job]
        with (tmp_path / "log").open("w") as log, subprocess.Popen(arguments, cwd=tmp_path, stdout=log, stderr=log) as running:
            with (tmp_path / "in.jsonl").open("w") as records:
                print("{}\n" * 499 + "{}", file=records, flush=True)
                wait_until(lambda: len(exported(url_of(server), "t")) == 500)
                server.process.send_signal(stop)
                os.waitid(os.P_PID, server.process.pid, os.WEXITED | os.WSTOPPED | os.WNOWAIT)
                records.write("{}\n" * 20)
            assert running.wait(60) == 1

    output, report = (tmp_path / "log").read_text(), (tmp_path / "r.json").read_text()
    assert re.search(r"row 501\b.*connection to MongoDB was lost.*unknown", output)
    assert "mongoc:" not in output
    assert "Tr0ub" not in output + report
    assert json.loads(report)["metrics"]["affectedRowsReported"] == 500


@pytest.mark.parametrize(
    ("failure", "cause"),
    [("writeConcernError: {code: 64, errmsg: 'too slow'}", "write concern"), ("closeConnection: true", "was lost")],
    ids=["write-concern", "lost-connection"],
)
def test_a_request_of_unknown_result_names_its_rows_and_skips_the_handler(failure, cause, replica_set, scriptella, tmp_path):
    write_records(tmp_path, [{}] * 50)
    fail_command(replica_set, tmp_path, 2, failure)
    job = write_job(tmp_path, f"{replica_set.url}/unknown", for_each_record(script(INSERT, IGNORE)), "batch_size=10")

    ran = scriptella("--quiet", "--report=report.json", job)

    assert ran.returncode == 1
    assert re.search(f"{cause}.*from row 21 to row 30 is unknown", ran.stderr)
    assert json.loads((tmp_path / "report.json").read_text())["metrics"]["affectedRowsReported"] == 20


def test_a_replica_set_retries_a_lost_request_once(replica_set, scriptella, tmp_path):
    write_records(tmp_path, [{"n": n} for n in range(50)])
    fail_command(replica_set, tmp_path, 0, "closeConnection: true")
    url = f"{replica_set.url}/retried?replicaSet=one"
    body = for_each_record(script(INSERT) + script(operation("update", "count", "[{}, {$inc: {n: 1}}, true, false]")))

    ran = scriptella("--quiet", write_job(tmp_path, url, body))

    assert (ran.returncode, ran.stderr) == (0, "")
    assert [document["n"] for document in exported(url, "t")] == list(range(50))
    assert [document["n"] for document in exported(url, "count")] == [50]


def test_a_request_for_several_collections_fails_on_its_write_concern(replica_set, scriptella, tmp_path):
    write_records(tmp_path, [{}] * 50)
    fail_command(replica_set, tmp_path, 0, "writeConcernError: {code: 64, errmsg: 'too slow'}", "bulkWrite")
    body = for_each_record(script(INSERT, IGNORE) + script(operation("insert", "u", "{}"), IGNORE))

    ran = scriptella("--quiet", write_job(tmp_path, f"{replica_set.url}/mixed", body, "retryWrites=false"))

    assert ran.returncode == 1
    assert re.search(r"write concern.*from row \d to row 50 is unknown", ran.stderr)
