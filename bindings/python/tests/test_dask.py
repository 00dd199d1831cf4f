"""Shares on a real cluster of worker processes, on loopback."""

import json
import os
import signal
import time
from pathlib import Path

import psycopg2
import pytest
import scriptella
from distributed import Client, LocalCluster

COUNT = 2000
SOURCE = '<connection id="in" url="in.jsonl">partitioned=true</connection>'
TO_FILES = f"""<etl>{SOURCE}<connection id="out" url="out-${{partition.index}}.jsonl"/>
<connection id="db" url="$db"/>
<query connection-id="in"><script connection-id="out">?{{row}}</script></query>%s</etl>"""
TO_TABLE = f"""<etl>{SOURCE}<connection id="db" url="$db"/>
<query connection-id="in"><script connection-id="db">INSERT INTO t VALUES (?id)</script></query>%s</etl>"""
# Share 1 waits here, with its work not yet committed, for as long as the test holds the lock.
GATE = '<query connection-id="db" if="partition.index == 1">SELECT pg_advisory_xact_lock_shared(1)</query>'


@pytest.fixture(scope="module")
def client():
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        with Client(cluster) as client:
            yield client


@pytest.fixture
def sql(postgresql_url):
    connection = psycopg2.connect(postgresql_url)
    connection.autocommit = True

    def run(statement):
        with connection.cursor() as cursor:
            cursor.execute(statement)
            return [row[0] for row in cursor] if cursor.description else None

    run("CREATE TABLE t (id integer)")
    yield run
    connection.close()


@pytest.fixture
def run(client, postgresql_url):
    Path("in.jsonl").write_text("".join(f'{{"id": {n}}}\n' for n in range(COUNT)))

    def run(xml, **options):
        Path("job.xml").write_text(xml)
        properties = {"db": postgresql_url, "password": "hunter2"}
        return scriptella.dask.run("job.xml", partitions=4, client=client, properties=properties, **options)

    return run


def at_the_gate(sql, action):
    """A progress callback that does `action` once, when share 1 is waiting."""
    sql("SELECT pg_advisory_lock(1)")
    actions = [action]

    def progress(_):
        here = "database = (SELECT oid FROM pg_database WHERE datname = current_database())"
        if actions and sql(f"SELECT 1 FROM pg_locks WHERE locktype = 'advisory' AND NOT granted AND {here}"):
            actions.pop()()

    return progress


@pytest.fixture
def kill_share_one(client, sql):
    def executing(dask_worker):
        return os.getpid(), [task.key for task in dask_worker.state.executing]

    def kill():
        (pid,) = (pid for pid, keys in client.run(executing).values() if any(key.endswith("-1") for key in keys))
        os.kill(pid, signal.SIGKILL)
        sql("SELECT pg_advisory_unlock(1)")
        killed.append(pid)

    killed = []
    client.wait_for_workers(2)
    yield at_the_gate(sql, kill)
    assert killed


def in_files():
    return sorted(json.loads(line)["id"] for path in Path().glob("out-*") for line in path.read_text().splitlines())


def test_every_record_arrives_once_and_the_counts_are_summed(run, sql):
    seen = []
    report = run(TO_TABLE % "", progress=seen.append)
    assert sql("SELECT id FROM t ORDER BY id") == list(range(COUNT))
    assert (report.outcome, report.committed, report.remaining, report.unknown) == ("success", [0, 1, 2, 3], [], [])
    assert report.metrics.query_rows_emitted == report.elements[1].statements == seen[-1].rows == COUNT
    assert all(0 < share.metrics.query_rows_emitted < COUNT for share in report.shares.values())
    assert [p.fraction for p in seen] == sorted(p.fraction for p in seen) and seen[-1].fraction == 1
    assert len(json.loads(report.to_json())["shares"]) == 4 and "<th>Share</th>" in report._repr_html_()


def test_a_dry_run_commits_no_share(run, sql):
    report = run(TO_TABLE % "", dry_run=True)
    assert (report.outcome, report.dry_run, report.committed, sql("SELECT id FROM t")) == ("success", True, [], [])


def test_only_runs_the_failed_share_again(run, sql):
    sql(f"ALTER TABLE t ADD CONSTRAINT small CHECK (id < {COUNT - 1})")
    with pytest.raises(scriptella.EtlError, match=r"share 3: .*small") as raised:
        run(TO_TABLE % "")
    report = raised.value.report
    assert (report.outcome, report.committed, report.remaining, report.error.sql_state) == ("failed", [0, 1, 2], [3], "23514")

    sql("ALTER TABLE t DROP CONSTRAINT small")
    assert run(TO_TABLE % "", only=report.remaining).committed == [3]
    assert sql("SELECT id FROM t ORDER BY id") == list(range(COUNT))
    assert run(TO_TABLE % "", only=[]).shares == {}


def test_a_lost_share_of_a_database_job_is_unknown_and_not_repeated(run, sql, kill_share_one):
    report = run(TO_TABLE % GATE, progress=kill_share_one, check=False)
    assert report.outcome == "failed" and 1 in report.unknown and not report.remaining
    assert "result of the share is unknown" in report.diagnostic.text
    assert len(sql("SELECT id FROM t")) == report.metrics.query_rows_emitted < COUNT

    run(TO_TABLE % "", only=report.unknown)
    assert sql("SELECT id FROM t ORDER BY id") == list(range(COUNT))


def test_a_lost_share_of_an_idempotent_job_is_repeated(run, sql, kill_share_one):
    assert run(TO_TABLE % GATE, progress=kill_share_one, idempotent=True).outcome == "success"
    assert sql("SELECT id FROM t ORDER BY id") == list(range(COUNT))


def test_a_lost_share_of_a_file_job_is_repeated(run, kill_share_one):
    assert run(TO_FILES % GATE, progress=kill_share_one).outcome == "success"
    assert in_files() == list(range(COUNT))


@pytest.mark.parametrize("exception", [scriptella.Cancelled, KeyboardInterrupt])
def test_cancelling_reaches_the_workers(run, sql, exception):
    def cancel():
        raise exception

    with pytest.raises(KeyboardInterrupt if exception is KeyboardInterrupt else scriptella.EtlError) as raised:
        run(TO_FILES % GATE, progress=at_the_gate(sql, cancel))
    assert not Path("out-1.jsonl").exists()
    if exception is scriptella.Cancelled:
        report = raised.value.report
        assert report.outcome == report.shares[1].outcome == "cancelled"
        assert report.committed == [n for n in range(4) if Path(f"out-{n}.jsonl").exists()]


def test_a_task_that_raises_shows_no_password_and_leaves_nothing_on_the_scheduler(run, client):
    def break_workers(broken):
        from scriptella import _share

        _share.Job = None if broken else scriptella.Job

    client.run(break_workers, True)
    report = run(TO_FILES % "", check=False)
    client.run(break_workers, False)
    assert (report.remaining, report.unknown) == ([0, 1, 2, 3], []) and "could not start" in report.diagnostic.text

    logs = str([client.get_worker_logs(), client.get_scheduler_logs(), client.get_events(), report.to_json()])
    assert "from_file" in logs and "hunter2" not in logs and "Exception while handling" not in logs
    while client.run_on_scheduler(lambda dask_scheduler: len(dask_scheduler.tasks)):
        time.sleep(0.05)
    assert client.run_on_scheduler(lambda dask_scheduler: list(dask_scheduler.extensions["queues"].queues)) == []
