"""Seeded records through every pair of ends of `copy` and back, its printed jobs, and its passwords."""

import itertools
import json
import os
import random
import sqlite3
import subprocess
from contextlib import closing
from decimal import Decimal

import pytest

ENDS = ["json", "jsonl.gz", "csv", "tsv.zst", "sqlite", "postgresql", "mongodb"]
TEXTS = ["", " ", " padded ", "007", "1e5", "null", "true", "a,b", "a\tb", 'say "x"', "it's", "a\r\nb\n", "\\N", "C:\\", "\\.",
         "$id", "${1 + 1}", "?id", "?{id}", "=1+1", "<&>", "Ünï", "日本語", "😀", "\ufeff", "\x01\x7f", "x" * 3000]  # fmt: skip
NAME = 'a "b".c, ${d} ?{e}; --\''


def generate(seed):
    """Each column has one type. The last record has the only value of `late`, and the only `code` that is no number."""
    rng = random.Random(seed)

    def maybe(value):
        return None if rng.random() < 0.15 else value

    def exact(digits, scale):
        return Decimal(f"{rng.randrange(-(10**digits), 10**digits)}e-{scale}")

    records = [
        {
            "id": number,
            "whole": maybe(rng.choice([0, -1, 2**31, 2**53 + 1, 2**63 - 1, -(2**63), rng.getrandbits(40)])),
            "price": maybe(exact(8, 2)),
            "long": maybe(exact(30, rng.choice([0, 12]))),
            "flag": maybe(rng.random() < 0.5),
            NAME: maybe("".join(rng.choices(TEXTS, k=rng.choice([1, 1, 3])))),
            "nested": maybe(rng.choice([[], {}, [1, None, "x"], {"k": {"text": rng.choice(TEXTS), "n": 2**62}}])),
            "code": str(rng.randrange(1, 99999)),
        }
        for number in range(1500)
    ]
    records[-1] |= {"code": "007", "late": "here"}
    return records


def json_line(record):
    members = (f"{json.dumps(k)}:{format(v, 'f') if isinstance(v, Decimal) else json.dumps(v)}" for k, v in record.items())
    return "{" + ",".join(members) + "}\n"


def is_intact(sent, got):
    """Equal, but for the type that an end without booleans, long numbers or nesting must give it."""
    if sent is None or isinstance(sent, str) or got is None:
        return got == sent
    return (json.loads(got, parse_float=Decimal) if isinstance(got, str) else got) == sent


class Ends:
    def __init__(self, scriptella, request):
        self.scriptella, self.request = scriptella, request

    def address(self, kind, name):
        if kind in ("postgresql", "mongodb"):
            return self.request.getfixturevalue(f"{kind}_url")
        return f"{name}.{kind}"

    def arguments(self, source, source_name, target, target_name):
        """One `--table` serves both ends, so a SQL source is read by a query."""
        words = ["copy", "--quiet", self.address(source, source_name), self.address(target, target_name)]
        if source in ("sqlite", "postgresql"):
            words.append("--query=SELECT * FROM t ORDER BY id")
        if source == "mongodb" or target in ("sqlite", "postgresql", "mongodb"):
            words.append("--table=t")
        if source == target and source in ("postgresql", "mongodb"):
            words.append("--replace")
        sides = {"in": source, "out": target}
        return words + [f"--{side}=null_string=NULL" for side, kind in sides.items() if kind[1:3] == "sv"]

    def run(self, *arguments):
        result = self.scriptella(*arguments)
        assert (result.returncode, result.stderr) == (0, "")
        return result.stdout

    def copy(self, *route):
        self.run(*self.arguments(*route))


def check_returned(records, path):
    returned = [json.loads(line, parse_float=Decimal) for line in path.read_bytes().splitlines()]
    assert len(returned) == len(records)
    for sent, got in zip(records, returned):
        for name in (sent.keys() | got.keys()) - {"_id"}:
            assert is_intact(sent.get(name), got.get(name)), (sent["id"], name, sent.get(name), got.get(name))


@pytest.fixture
def records(tmp_path, request):
    generated = generate(request.node.name)
    (tmp_path / "start.jsonl").write_text("".join(map(json_line, generated)))
    return generated


@pytest.mark.parametrize(("first", "second"), list(itertools.product(ENDS, ENDS)))
def test_values_survive_each_pair_of_ends(first, second, records, scriptella, tmp_path, request):
    ends = Ends(scriptella, request)
    ends.copy("jsonl", "start", first, "first")
    ends.copy(first, "first", second, "second")
    ends.copy(second, "second", "jsonl", "end")
    check_returned(records, tmp_path / "end.jsonl")


@pytest.mark.parametrize("kind", ENDS)
def test_a_printed_job_copies_the_same(kind, records, scriptella, tmp_path, request):
    ends = Ends(scriptella, request)
    for route in [("jsonl", "start", kind, "middle"), (kind, "middle", "jsonl", "end")]:
        (tmp_path / "etl.xml").write_text(ends.run(*ends.arguments(*route), "--print-job"))
        ends.run("--quiet")
    check_returned(records, tmp_path / "end.jsonl")


@pytest.mark.parametrize(
    "spelling",
    [
        lambda url: [url.replace("@", ":s3cr%40t@")],
        lambda url: [url.replace("@", ":s3cr/t?@")],
        lambda url: [url + "?password=s3cr"],
        lambda url: ["jdbc:" + url.replace("postgres@", "") + "?user=postgres&password=s3cr&sslpassword=s3cr"],
        lambda url: [url, "--out=password=s3cr"],
    ],
)
def test_no_password_is_in_a_printed_job_or_an_error(spelling, postgresql_url, scriptella, tmp_path):
    (tmp_path / "t.jsonl").write_text('{"a": 1}')
    printed = scriptella("copy", "--debug", "--print-job", "t.jsonl", *spelling(postgresql_url))
    assert "${env.SCRIPTELLA_TARGET_PASSWORD}" in printed.stdout and "s3cr" not in printed.stdout + printed.stderr
    (tmp_path / "etl.xml").write_text(printed.stdout)
    variables = {"SCRIPTELLA_TARGET_PASSWORD": "s3cr", "SCRIPTELLA_TARGET_SSLPASSWORD": "s3cr"}
    assert scriptella(env=os.environ | variables).returncode == 0

    failed = scriptella("copy", "--debug", "t.jsonl", *spelling(postgresql_url + "_missing"))
    assert failed.returncode == 1 and "does not exist" in failed.stderr and "s3cr" not in failed.stderr


def test_no_password_is_in_a_mongodb_error(mongodb_url, scriptella):
    failed = scriptella("copy", "--debug", "--table=t", mongodb_url.replace("//", "//nobody:s3cr%40t@"), "-")
    assert failed.returncode == 1 and "Authentication failed" in failed.stderr and "s3cr" not in failed.stderr


def copy_with_arrival(source, arrival, record, tmp_path):
    """Appends `record` to a file between the two passes. Gives the exit status, the messages and the target's rows."""
    (tmp_path / "a.jsonl").write_text('{"id": 1}\n')
    command = [os.environ["SCRIPTELLA_EXE"], "copy", "--debug", "--table=t", "--out=busy_timeout=60000", source, "t.db"]
    with closing(sqlite3.connect(tmp_path / "t.db", isolation_level=None)) as database:
        database.execute("CREATE TABLE other (a)")
        database.execute("BEGIN IMMEDIATE")
        with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as process:
            next(line for line in process.stderr if "CREATE TABLE" in line)
            with open(tmp_path / arrival, "a") as file:
                file.write(record + "\n")
            database.execute("COMMIT")
            messages = process.stderr.read()
        exists = database.execute("SELECT 1 FROM sqlite_schema WHERE name = 't'").fetchall()
        return process.returncode, messages, exists and database.execute("SELECT * FROM t").fetchall()


@pytest.mark.parametrize(("source", "arrival"), [("a.jsonl", "a.jsonl"), ("*.jsonl", "b.jsonl")])
def test_a_record_that_arrives_between_the_passes_is_not_copied_in_part(source, arrival, tmp_path):
    status, _, rows = copy_with_arrival(source, arrival, '{"id": 2, "late": true}', tmp_path)
    assert (status, rows) == (0, [(1,)])


def test_a_file_of_a_pattern_may_grow_between_the_passes(tmp_path):
    status, _, rows = copy_with_arrival("*.jsonl", "a.jsonl", '{"id": 2}', tmp_path)
    assert (status, rows) == (0, [(1,), (2,)])


@pytest.mark.parametrize(("record", "cause"), [('{"late": 2}', "the column 'late'"), ('{"id": "007"}', "type in 'id'")])
def test_a_column_or_type_that_the_first_pass_never_saw_fails_the_copy(record, cause, tmp_path):
    status, messages, rows = copy_with_arrival("*.jsonl", "a.jsonl", record, tmp_path)
    assert (status, rows) == (1, [])
    assert cause in messages


def test_thousands_of_columns(scriptella, tmp_path):
    record = {f"c{i}": i if i % 2 else f"v{i}" for i in range(3000)}
    (tmp_path / "a.jsonl").write_text((json.dumps(record, separators=(",", ":")) + "\n") * 50)
    assert scriptella("copy", "a.jsonl", "b.csv").returncode == 0
    assert scriptella("copy", "b.csv", "-").stdout == (tmp_path / "a.jsonl").read_text()
