"""Output files through kills, rivals and full disks, and compressed input that expands without end."""

import gzip
import os
import random
import resource
import sqlite3
import stat
import subprocess
import time
from contextlib import closing
from pathlib import Path

import pytest

EXE = os.environ["SCRIPTELLA_EXE"]
KILLS_PER_TARGET = 40
RECORDS = 30_000


def records(tag):
    return "".join(f'{{"id":{i},"text":"{tag} {i * 7919}"}}\n' for i in range(RECORDS))


def limited(kind, amount):
    return lambda: resource.setrlimit(kind, (amount, amount))


def content_of(path):
    if path.suffix != ".db":
        return path.read_bytes()
    with closing(sqlite3.connect(path)) as database:
        return database.execute("SELECT count(*), min(text), max(text) FROM t").fetchall()


def copy_command(source, target):
    return [EXE, "copy", "--quiet", source, target, *(["--table=t", "--replace"] if target.suffix == ".db" else [])]


@pytest.fixture
def sources(tmp_path):
    """Two files of different records, and an empty folder `out`."""
    (tmp_path / "out").mkdir()
    for tag in ("old", "new"):
        (tmp_path / f"{tag}.jsonl").write_text(records(tag))
    return tmp_path / "old.jsonl", tmp_path / "new.jsonl"


@pytest.mark.parametrize("name", ["t.json", "t.csv", "t.jsonl.gz", "t.db"])
def test_a_kill_leaves_the_old_file_or_the_whole_new_one(name, sources, tmp_path):
    target = tmp_path / "out" / name
    wholes = []
    for source in sources:
        start = time.monotonic()
        subprocess.run(copy_command(source, target), check=True)
        duration = time.monotonic() - start
        wholes.append(content_of(target))
    moments, kills = random.Random(name), 0
    while kills < KILLS_PER_TARGET:
        other = sources[1 - wholes.index(content_of(target))]
        with subprocess.Popen(copy_command(other, target)) as process:
            time.sleep(moments.uniform(0, duration))
            process.kill()
        kills += process.returncode < 0
        duration *= 1.05 if process.returncode < 0 else 0.8  # Keeps the moments spread up to the end of a run.
        assert content_of(target) in wholes
    subprocess.run(copy_command(sources[0], target), check=True)
    assert os.listdir(target.parent) == [name]


def test_two_jobs_that_publish_one_path_leave_one_whole_file(sources, tmp_path):
    target = tmp_path / "out/t.jsonl"
    wholes = [source.read_bytes() for source in sources]
    for _ in range(15):
        rivals = [subprocess.Popen(copy_command(source, target)) for source in sources]
        assert [rival.wait() for rival in rivals] == [0, 0]
        assert target.read_bytes() in wholes
        assert os.listdir(target.parent) == [target.name]


@pytest.mark.parametrize("name", ["t.csv", "t.jsonl.zst", "t.db"])
def test_a_disk_without_room_leaves_the_old_file(name, sources, scriptella, tmp_path):
    target = tmp_path / "out" / name
    (tmp_path / "small.jsonl").write_text('{"text": "old"}')
    subprocess.run(copy_command(tmp_path / "small.jsonl", target), check=True)
    old = content_of(target)
    result = scriptella(*copy_command(sources[1], target)[1:], preexec_fn=limited(resource.RLIMIT_FSIZE, 50_000))
    assert result.returncode == 1 and (name in result.stderr or "SQLITE_IOERR" in result.stderr)
    assert content_of(target) == old and os.listdir(target.parent) == [name]


def test_a_full_device_on_standard_output_is_an_error(sources):
    with open("/dev/full", "w") as full:
        result = subprocess.run([EXE, "copy", sources[0], "-"], stdout=full, stderr=subprocess.PIPE, text=True, check=False)
    assert result.returncode == 1 and "standard output: No space left on device" in result.stderr


@pytest.mark.parametrize("arguments", [["-", "t.jsonl"], ["-", "t.jsonl", "--dry-run"], ["-", "t.jsonl", "--from=csv"]])
def test_temporary_files_are_no_more_readable_than_their_destination(arguments, tmp_path):
    (tmp_path / "t.jsonl").touch(0o600)
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    command = [EXE, "copy", "--quiet", *arguments]
    with subprocess.Popen(command, cwd=tmp_path, stdin=subprocess.PIPE, env=environment, umask=0) as process:
        modes = []
        while not modes and process.poll() is None:
            process.stdin.write(b"1\n" * 100_000)
            descriptors = Path(f"/proc/{process.pid}/fd").iterdir()
            modes = [stat.S_IMODE(each.stat().st_mode) for each in descriptors if is_below(each, tmp_path)]
    assert process.returncode == 0 and set(modes) == {0o600}
    assert stat.S_IMODE((tmp_path / "t.jsonl").stat().st_mode) == 0o600


def is_below(descriptor, folder):
    return Path(os.path.realpath(descriptor)).parent == folder


@pytest.mark.parametrize(
    ("name", "start", "filler", "limit"),
    [
        ("t.jsonl.gz", b'{"a": "', b"x", "max_string_size"),
        ("t.jsonl.gz", b"[", b"1,", "max_record_size"),
        ("t.json.gz", b"[[", b"{},", "max_record_size"),
        ("t.csv.gz", b'a\n"', b"x" * 99 + b"\n", "max_record_size"),
        ("t.csv.gz", b"a\n", b",", "max_record_size"),
    ],
)
def test_a_small_file_that_expands_into_one_huge_record_is_refused(name, start, filler, limit, scriptella, tmp_path):
    (tmp_path / name).write_bytes(gzip.compress(start) + gzip.compress(filler * (2**21 // len(filler))) * 1024)
    result = scriptella(
        "copy",
        name,
        "t.db",
        "--in=rejects=bad.jsonl" if "json." not in name else "--quiet",
        preexec_fn=limited(resource.RLIMIT_DATA, 2**30),
    )
    assert result.returncode == 1 and limit in result.stderr and name in result.stderr
