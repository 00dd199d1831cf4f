#!/usr/bin/env python3
"""Times the library through each interface, and checks that all give the same result.

It needs the installed library (pkg-config must find it), the Python package in the Python that runs it, cargo and duckdb.
Each program in hosts/ runs a job RUNS times with a source of COUNT records, a sink and a function. It prints the seconds
that took and the sum of the ids that reached the sink. Of several interleaved rounds, the fastest counts.
"""

import argparse
import json
import os
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from functools import partial
from pathlib import Path

import scriptella
from workload import HERE, PATHS, TABLE

# Every job names both, as a host must not supply a connection that the job does not know.
HOSTED = "".join(f'<connection id="{name}" url="sqlite::memory:" lazy-init="true"/>' for name in ("source", "sink"))
FILE = '<connection id="in" url="orders.jsonl"/>'
TO_SINK = FILE + '<query connection-id="in"><script connection-id="sink"/></query>'
DATABASE = f'<connection id="db" url="sqlite:out.db"/><script connection-id="db">{TABLE}</script>'
INSERT = '<query connection-id="%s"><script connection-id="db">insert into orders%s</script></query>'
COLUMNS = ["id", "customer_id", "name", "email", "status", "amount", "gift", "created_at", "note"]
JOBS = {
    "file": FILE + DATABASE + INSERT % ("in", " values (" + ", ".join(f"?{{{path}}}" for path in PATHS) + ")"),
    "source": DATABASE + INSERT % ("source", "(id, name, amount) values (?id, ?name, ?amount)"),
    "sink": TO_SINK,
    "function": FILE + DATABASE + INSERT % ("in", "(id, status) values (?{host:abs(id)}, ?status)"),
}


def build_hosts():
    flags = subprocess.check_output(["pkg-config", "--cflags", "--libs", "scriptella"], text=True).split()
    hosts = HERE / "hosts"
    subprocess.run(["cc", "-O2", hosts / "host.c", *flags, "-o", "host-c"], check=True)
    subprocess.run(["c++", "-O2", "-std=c++20", hosts / "host.cpp", *flags, "-o", "host-cpp"], check=True)
    cargo = ["cargo", "build", "--quiet", "--offline", "--release", "--target-dir", "rust"]
    subprocess.run([*cargo, "--manifest-path", hosts / "Cargo.toml"], check=True)
    python = [sys.executable, hosts / "host.py"]
    return {"C++": ["./host-cpp"], "C": ["./host-c"], "Rust": ["rust/release/bench-host"], "Python": python}


def prepare(job, count):
    Path("job.xml").write_text(f"<etl>{HOSTED}{job}</etl>")
    if not Path(f"{count}.jsonl").exists():
        with open(f"{count}.jsonl", "wb") as out:
            subprocess.run([sys.executable, HERE / "orders.py", str(count)], stdout=out, check=True)
    Path("orders.jsonl").unlink(missing_ok=True)
    Path("orders.jsonl").symlink_to(f"{count}.jsonl")


def take_database():
    if not Path("out.db").exists():
        return None
    with closing(sqlite3.connect("out.db")) as db:
        digest = db.execute("select count(*), sum(id), total(amount), total(length(name || email)) from orders").fetchone()
    Path("out.db").unlink()
    return digest


def compare(title, ways, rounds):
    """Each way gives its seconds of work (None: all of its time) and a result. The first is the one to compare with."""
    times, results = {name: [] for name in ways}, set()
    for _ in range(rounds):
        for name, way in ways.items():
            start = time.perf_counter()
            work, result = way()
            whole = time.perf_counter() - start
            times[name].append((work or whole, whole))
            results.add((result, take_database()))
    if len(results) != 1:
        sys.exit(f"{title}: results differ: {results}")
    first = min(next(iter(times.values())))[0]
    for name, samples in times.items():
        work, whole = map(min, zip(*samples))
        print(f"{title:22} {name:12} {work * 1e3:10.3f} ms {work / first:8.4f} x {whole * 1e3:10.1f} ms in all", flush=True)


def run_host(command, count, runs=1):
    seconds, total = subprocess.check_output([*command, "job.xml", str(runs), str(count)]).split()
    return float(seconds) / runs, int(total) // runs


def run_program(exe):
    subprocess.run([exe, "--quiet", "--report=report.json", "job.xml"], check=True)
    return json.loads(Path("report.json").read_text())["elapsedNanos"] / 1e9, 0


def time_small_job(hosts, rounds):
    prepare(TO_SINK, 3)
    duckdb = ["duckdb", "-csv", "-noheader", "-c", "select 1 + 2 + 3"]
    ways = {"duckdb": lambda: (None, int(subprocess.check_output(duckdb)))}
    compare("three records", ways | {name: partial(run_host, host, 3, 2000) for name, host in hosts.items()}, rounds)


def time_jobs(hosts, exe, count, rounds):
    for title, job in JOBS.items():
        prepare(job, count)
        ways = {"program": partial(run_program, exe)} if title == "file" else {}
        compare(f"{title}, {count:,}", ways | {name: partial(run_host, host, count) for name, host in hosts.items()}, rounds)


def time_dicts(count, rounds):
    prepare(DATABASE + INSERT % ("source", " values (" + ", ".join(f"?{name}" for name in COLUMNS) + ")"), count)
    with open("orders.jsonl", "rb") as lines:
        flat = ([r["id"], *r["customer"].values(), *(r[name] for name in COLUMNS[4:])] for r in map(json.loads, lines))
        dicts = [dict(zip(COLUMNS, values)) for values in flat]

    def executemany():
        with closing(sqlite3.connect("out.db")) as db, db:
            db.execute(TABLE)
            return None, db.executemany(
                f"insert into orders values ({', '.join(f':{name}' for name in COLUMNS)})", dicts
            ).rowcount

    def ours():
        return None, scriptella.run("job.xml", sources={"source": dicts}).metrics.affected_rows_reported

    compare(f"dicts, {count:,}", {"executemany": executemany, "Python": ours}, rounds)


def time_dask(rounds, shares=200):
    from distributed import Client

    source = '<connection id="in" url="orders.jsonl">partitioned=true</connection>'
    prepare(source + '<query connection-id="in"/>', 1000)
    with Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as client:

        def in_process():
            each = ({"partition.count": shares, "partition.index": index} for index in range(shares))
            return [scriptella.run("job.xml", properties=properties) for properties in each]

        def per_share(run):
            start = time.perf_counter()
            rows = sum(report.metrics.query_rows_emitted for report in run())
            return (time.perf_counter() - start) / shares, rows

        ways = {"in process": in_process, "Dask": lambda: [scriptella.dask.run("job.xml", partitions=shares, client=client)]}
        compare(f"a share of {shares}", {name: partial(per_share, run) for name, run in ways.items()}, rounds)


def main():
    parts = ["small", "jobs", "dicts", "dask"]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--exe", default="scriptella", help="the program")
    parser.add_argument("--count", type=int, default=1_000_000, help="records of the large runs")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--only", action="append", choices=parts)
    arguments = parser.parse_args()
    exe, parts = os.path.abspath(arguments.exe) if "/" in arguments.exe else arguments.exe, arguments.only or parts
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        hosts = build_hosts() if {"small", "jobs"} & set(parts) else {}
        if "small" in parts:
            time_small_job(hosts, arguments.rounds)
        for count in (1000, arguments.count) if "jobs" in parts else ():
            time_jobs(hosts, exe, count, arguments.rounds)
        if "dicts" in parts:
            time_dicts(arguments.count, arguments.rounds)
        if "dask" in parts:
            time_dask(arguments.rounds)


if __name__ == "__main__":
    main()
