"""The MongoDB driver on the shared server: bulk writes, BSON, limits and cancellation."""

import json
import os
import random
import signal
import subprocess

import pytest
from mongodb_jobs import command, exported, for_each_record, operation, printing, script, wait_until, write_job, write_records

MIB = 1 << 20
HANDLER = '<onerror connection-id="out">$rownum ${id}: ${error.message}</onerror>'
WRITES = [
    operation("insert", "a", "{_id: '?id', u: '?u'}"),
    operation("insert", "b", "[{_id: '?{-id}'}, {_id: '?{id + 9000}', n: 0}]"),
    operation("save", "a", "{_id: '?{rownum % 300}', u: '?{rownum + 9000}', n: '?n'}"),
    operation("save", "b", "'?document'"),
    operation("update", "a", "[{_id: '?id'}, {$inc: {n: '?n'}, $push: {seen: '?rownum'}}, true, false]"),
    operation(
        "update", "a", "[{u: {$lt: '?id'}, seen: {$size: 1}}, {$set: {'seen.$[e]': 0}}, {multi: true, arrayFilters: [{e: 7}]}]"
    ),
    operation("update", "b", "[{_id: '?id'}, [{$set: {n: {$add: ['$n', '?n']}}}]]"),
    operation("update", "b", "[{_id: '?u'}, {was: '?id'}]"),
    operation("remove", "a", "[{u: {$gt: '?u'}}, true]"),
    operation("remove", "b", "{_id: {$in: ['?u', '?id']}}"),
    "{operation: 'db.collection.insert', collection: '?target', data: {_id: '?rownum'}}",
]


def seeded_record(rng):
    number = rng.randrange(2000)
    return {
        "id": number,
        "u": rng.randrange(2000),
        "n": "text" if rng.random() < 0.02 else rng.randrange(9),
        "document": {"_id": number, "n": 1} | ({"$price": 2} if rng.random() < 0.1 else {}),
        "target": rng.choice(["b"] * 200 + ["bad$name", 7]),
    }


@pytest.mark.parametrize("seed", range(6))
def test_bulk_writes_equal_single_ones(seed, scriptella, tmp_path, mongodb_url):
    rng = random.Random(seed)
    write_records(tmp_path, [seeded_record(rng) for _ in range(400)])
    # The first seeds use every write between them; the later ones leave failures unhandled or keep to one script.
    writes = [WRITES[::2], WRITES[1::2], WRITES[2:3], WRITES[:1]][seed] if seed < 4 else rng.sample(WRITES, 4)
    scripts = script(f"[{', '.join(writes[:2])}]", HANDLER)
    scripts += "".join(script(write, HANDLER if seed < 5 else "") for write in writes[2:])
    prepare = [command("{drop: 'a'}"), command("{drop: 'b'}"), operation("insert", "a", "{_id: -1, u: 9350}")]
    prepare.append(command("{createIndexes: 'a', indexes: [{key: {u: 1}, name: 'u', unique: true, sparse: true}]}"))
    body = script(f"[{', '.join(prepare)}]") + for_each_record(scripts)

    def outcome(settings, *options):
        ran = scriptella("--quiet", "--report=report.json", *options, write_job(tmp_path, mongodb_url, body, settings))
        metrics = json.loads((tmp_path / "report.json").read_text())["metrics"]
        counts = metrics["executedStatements"], metrics["affectedRowsReported"], metrics["queryRowsEmitted"]
        stored = [exported(mongodb_url, name, "--sort", '{"_id": 1}') for name in "ab"]
        return ran.returncode, ran.stdout, ran.stderr, counts, stored

    single = outcome("", "-Dscriptella.batching=false")
    assert single[1] or single[0] == 1, "no write failed"
    assert outcome("") == single
    assert outcome("batch_size=7") == single


EVERY_TYPE = {
    "double": [{"$numberDouble": text} for text in ("2.0", "-0.0", "-Infinity", "5e-324")],
    "integers": [{"$numberInt": "-2147483648"}, {"$numberLong": "7"}, {"$numberLong": "-9223372036854775808"}],
    "decimal": [{"$numberDecimal": text} for text in ("19.90", "-0", "0E-6176", "1E+6144", "NaN", "-Infinity")],
    "date": [{"$date": {"$numberLong": str(millis)}} for millis in (-1, 0, -(2**63), 2**63 - 1, 253402300800000)],
    "binary": [{"$binary": {"base64": "AAH/", "subType": subtype}} for subtype in ("00", "02", "04", "80")],
    "uuid": {"$binary": {"base64": "ASNFZ4mrze8BI0VniavN7w==", "subType": "04"}},
    "text": ["", "a\u0000b", "é😀", "?id", "$x", "65f1a2b3c4d5e6f708192a3b"],
    "rare": [
        {"$regularExpression": {"pattern": "^a", "options": "im"}},
        {"$timestamp": {"t": 4294967295, "i": 1}},
        {"$code": "f()"},
        {"$code": "g()", "$scope": {"x": {"$numberLong": "1"}}},
        {"$symbol": "s"},
        {"$dbPointer": {"$ref": "d.c", "$id": {"$oid": "65f1a2b3c4d5e6f708192a3b"}}},
        {"$minKey": 1},
        {"$maxKey": 1},
        {"$undefined": True},
    ],
    "keys": {"z": None, "": {}, "a.b": [[]], "$ne": True, "0": 1},
}


def test_every_bson_type_is_copied_without_loss(scriptella, tmp_path, mongodb_url):
    documents = [{"_id": {"$oid": f"{number:024x}"}} | extra | EVERY_TYPE for number, extra in enumerate([{}, {"$price": None}])]
    write_records(tmp_path, documents)
    subprocess.run(["mongoimport", "--quiet", "--uri", mongodb_url, "-c", "source", tmp_path / "in.jsonl"], check=True)
    find = operation("find", "source", "{}")
    copies = script(operation("save", "saved", "'?row'")) + script(operation("insert", "inserted", "'?row'"))
    body = f"""
        <connection id="write" url="dump.jsonl">extended_json=true</connection>
        <connection id="read" url="dump.jsonl">extended_json=true</connection>
        <query connection-id="m">{find}{copies}<script connection-id="write">?{{row}}</script></query>
        <query connection-id="read">{script(operation("insert", "filed", "'?row'"))}</query>
        {printing(command("{dbHash: 1}"), "${collections}")}"""

    ran = scriptella("--quiet", write_job(tmp_path, mongodb_url, body))

    assert ran.returncode == 0, ran.stderr
    assert len(exported(mongodb_url, "source", "-f", "_id")) == 2
    hashes = json.loads(ran.stdout)
    assert hashes == dict.fromkeys(["source", "saved", "inserted", "filed"], hashes["source"])


@pytest.mark.parametrize(
    ("write", "size"),
    [
        (operation("insert", "t", "'?row'"), 17 * MIB),
        # It fits until it is given an `_id`.
        (operation("insert", "t", "{n: '?n', text: '?text'}"), 16 * MIB - 30),
        (operation("update", "t", "[{n: '?n'}, {$set: {text: '?text'}}, {upsert: true}]"), 16 * MIB - 30),
    ],
    ids=["as-written", "with-its-id", "by-an-update"],
)
def test_too_large_a_document_names_its_record(write, size, scriptella, tmp_path, mongodb_url):
    write_records(tmp_path, [{"n": n, "text": "x" * (size if n == 3 else 1)} for n in range(1, 6)])

    failed = scriptella("--quiet", write_job(tmp_path, mongodb_url, for_each_record(script(write))))
    assert failed.returncode == 1
    assert "row 3 " in failed.stderr
    assert "large" in failed.stderr
    assert [document["n"] for document in exported(mongodb_url, "t", "-f", "n")] == [1, 2]

    skip = '<onerror connection-id="out">skipped $rownum</onerror>'
    handled = scriptella("--quiet", write_job(tmp_path, mongodb_url, for_each_record(script(write, skip))))
    assert (handled.returncode, handled.stdout) == (0, "skipped 3\n")


def test_the_largest_documents_are_written_and_read(scriptella, tmp_path, mongodb_url):
    size = 16 * MIB - len(b"size\x10_id\0four\x02text\0size\0\0")
    write_records(tmp_path, [{"_id": n, "text": "x" * size} for n in range(4)])
    body = for_each_record(script(operation("save", "t", "'?row'"))) + printing(operation("find", "t", "{}"), "${size(text)}")

    ran = scriptella("--quiet", write_job(tmp_path, mongodb_url, body))

    assert (ran.returncode, ran.stdout) == (0, f"{size}\n" * 4), ran.stderr


@pytest.mark.parametrize("depth", [190, 198, 199, 900])
def test_too_deep_a_document_fails_alone(depth, scriptella, tmp_path, mongodb_url):
    deep = "[" * depth + "]" * depth
    (tmp_path / "in.jsonl").write_text("".join(f'{{"_id": {n}, "a": {deep if n == 2 else 0}}}\n' for n in (1, 2, 3)))
    skip = '<onerror connection-id="out">skipped $rownum</onerror>'
    body = for_each_record(script(operation("insert", "t", "'?row'"), skip) + script(operation("save", "u", "'?row'"), skip))

    ran = scriptella("--quiet", write_job(tmp_path, mongodb_url, body))

    assert (ran.returncode, ran.stdout) == (0, "skipped 2\n" * 2), ran.stderr
    assert [document["_id"] for document in exported(mongodb_url, "t")] == [1, 3]


def test_cancelling_ends_a_long_find_on_the_server_too(scriptella, tmp_path, mongodb_url):
    marker = mongodb_url.rsplit("/", 1)[1]
    slow = operation("find", marker, "{$where: 'sleep(500) || false'}")
    fill = script(operation("insert", marker, "[" + "{}," * 2000 + "]"))
    current = command(f"{{currentOp: 1, 'command.find': '{marker}'}}")
    watch = write_job(tmp_path, os.environ["SCRIPTELLA_TEST_MONGODB"], printing(current, "${size(inprog)}"), name="watch.xml")
    job = [os.environ["SCRIPTELLA_EXE"], "--quiet", write_job(tmp_path, mongodb_url, fill + printing(slow))]

    with subprocess.Popen(job, cwd=tmp_path) as running:
        try:
            wait_until(lambda: scriptella("--quiet", watch).stdout == "1\n")
        finally:
            running.send_signal(signal.SIGTERM)
        assert running.wait(30) == 143
    wait_until(lambda: scriptella("--quiet", watch).stdout == "0\n")
