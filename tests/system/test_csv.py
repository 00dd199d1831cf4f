"""CSV and text: what is written reads back, wherever the blocks are cut, and Python's csv module agrees."""

import csv
import json
import random

import pytest

PIECES = ["a", "Zoë", "語", "😀", ",", ";", "\t", "¦", '"', "'", "\\", " ", "\n", "\r\n", "\r", "$b", "=1", "\ufeff", "NULL?"]
DIALECTS = [
    "",
    "quoteall=false",
    "quoteall=false\nseparator=\\t\neol=\\r\\n",
    "quoteall=false\nseparator=¦\nquote=«\ntrim=false",
    "separator=;\nquote='\nescape=\\\\\nencoding=UTF-16",
    "quote=\nescape=\\\\\ntrim=false",
]


def make_records(rng, count):
    return [{name: "".join(rng.choices(PIECES, k=rng.randrange(7))) for name in "abc"} for _ in range(count)]


def read_back(scriptella, folder, properties, **options):
    url = "" if "input" in options else "url='data.csv'"
    (folder / "read.xml").write_text(f"""<etl>
        <connection id="in" driver="csv" {url}>{properties}</connection>
        <connection id="out" url="back.jsonl"/>
        <query connection-id="in"><script connection-id="out">{{"a": ?{{a}}, "b": ?{{b}}, "c": ?{{c}}}}</script></query>
        </etl>""")
    ran = scriptella("--quiet", "read.xml", **options)
    assert ran.returncode == 0, ran.stderr
    return [json.loads(line) for line in (folder / "back.jsonl").read_bytes().splitlines()]


@pytest.mark.parametrize("properties", DIALECTS)
def test_what_is_written_reads_back(properties, scriptella, tmp_path):
    records = make_records(random.Random(properties), 20_000)
    for record in records:
        record["b"] = record["b"] or None
        if properties.startswith("quote=\n"):
            record["c"] = record["c"].rstrip("\r")  # Without quotes it would join the line end, so it is refused.
    (tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, records)))
    (tmp_path / "etl.xml").write_text(f"""<etl>
        <connection id="in" url="in.jsonl"/>
        <connection id="out" url="data.csv">{properties}\nnull_string=NULL</connection>
        <script connection-id="out">a,b,c</script>
        <query connection-id="in"><script connection-id="out">$a,$b,$c</script></query></etl>""")

    ran = scriptella("--quiet")

    assert ran.returncode == 0, ran.stderr
    assert read_back(scriptella, tmp_path, f"{properties}\nnull_string=NULL") == records
    if not properties:
        with (tmp_path / "data.csv").open(newline="") as file:
            assert list(csv.DictReader(file)) == [record | {"b": record["b"] or "NULL"} for record in records]


def test_block_may_end_at_any_byte_of_a_record(scriptella, tmp_path):
    line = '"é ""q""\r\n", x😀 ,\r\n'
    count = 300_000 // len(line.encode())
    for shift in range(len(line.encode())):
        (tmp_path / "data.csv").write_bytes(("a,b,c" + " " * shift + "\r\n" + line * count).encode())
        assert read_back(scriptella, tmp_path, "") == [{"a": 'é "q"\r\n', "b": "x😀", "c": ""}] * count


def test_file_of_python_is_read_from_a_pipe(scriptella, tmp_path):
    records = make_records(random.Random(1), 20_000)
    with (tmp_path / "data.csv").open("w", newline="") as file:
        csv.writer(file).writerows(["abc", *(record.values() for record in records)])

    assert read_back(scriptella, tmp_path, "trim=false", input=(tmp_path / "data.csv").read_bytes().decode()) == records


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_text_lines_are_counted_across_blocks(ending, scriptella, tmp_path):
    (tmp_path / "etl.xml").write_text("""<etl>
        <connection id="in" driver="text" url="in.txt"/><connection id="out" driver="text"/>
        <query connection-id="in"><script connection-id="out" if="column0 == 'end'">$rownum</script></query></etl>""")
    for first in ["", "x"]:
        (tmp_path / "in.txt").write_bytes((first + ending * 300_000 + "end").encode())
        assert scriptella("--quiet").stdout == "300001\n"


@pytest.mark.parametrize(
    ("driver", "start", "filler", "cause"),
    [
        ("csv", "a\n1\n", "x", "line 3: the record is longer than max_record_size=1000000 bytes"),
        ("csv", 'a\n1\n"', "x\n", "perhaps a quote opens a field and never closes"),
        ("text", "a\n1\n", "x", "line 3: the line is longer than max_record_size=1000000 bytes"),
    ],
)
def test_record_beyond_the_limit_is_refused(driver, start, filler, cause, scriptella, tmp_path):
    (tmp_path / "in").write_text(start + filler * 3_000_000)
    (tmp_path / "etl.xml").write_text(f"""<etl>
        <connection driver="{driver}" url="in">max_record_size=1000000</connection><query/></etl>""")

    ran = scriptella("--quiet")

    assert ran.returncode == 1
    assert cause in ran.stderr
