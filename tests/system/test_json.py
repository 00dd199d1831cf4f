"""JSON through jobs, on seeded data, against Python's own reader and a small model of the writer."""

import json
import random
import sqlite3
from decimal import Decimal
from pathlib import Path

import pytest

KEYS = ["a", "b", "id", "a1x", "a2x", "", "é", 'q"', "a\\", "fourteen_bytes", "fifteen_bytes__", "a much longer key, too"]
CHARACTERS = 'aZ09 /"\\\n\t\b\x00\x1f\x7fé€\u2028😀{}[],:'
NUMBERS = ["0", "-0", "-0.0", "1e2", "1E+400", "1.10", "0.000000001", "9223372036854775808", "-9223372036854775808"]


class Number(str):
    """A number as it is spelled."""


def text(rng):
    alphabet = rng.choice([CHARACTERS, "abc def"])
    return "".join(rng.choices(alphabet, k=rng.choice([0, 1, 3, 7, 15, 16, 31, 33, 57, 64, 130])))


def number(rng):
    whole = rng.choice(["", "-"]) + str(rng.randrange(1, 10 ** rng.randint(1, 21)))
    return Number(rng.choice([whole, whole, f"{whole}.{rng.randrange(10 ** rng.randint(1, 18))}", rng.choice(NUMBERS)]))


def value(rng, depth=0):
    kind = rng.randrange(8 if depth < 3 else 5)
    if kind < 5:
        return [text, text, number, number, lambda rng: rng.choice([None, True, False])][kind](rng)
    if kind == 5:
        return [value(rng, depth + 1) for _ in range(rng.choice([0, 1, 2, 3, 20 if depth == 2 else 4]))]
    keys = rng.sample(KEYS, rng.randrange(5)) if rng.random() < 0.9 else [f"k{i}" for i in range(rng.randint(15, 19))]
    return {key: value(rng, depth + 1 if len(keys) < 5 else 3) for key in keys}


def relative(rng, record):
    """Mostly the same shape, as the next record of a real file has."""
    if rng.random() < 0.03:
        return value(rng, 1)
    if isinstance(record, list):
        return [relative(rng, rng.choice(record)) for _ in record]
    if not isinstance(record, dict):
        return value(rng, 3)
    members = [(key, relative(rng, inner)) for key, inner in record.items() if rng.random() < 0.98]
    return dict(members + [(rng.choice(KEYS), None)] * (rng.random() < 0.05))


def records(rng, count):
    for i in range(count):
        if i % 200 == 0:
            model = {key: value(rng, 1) for key in rng.sample(KEYS + [f"k{i}" for i in range(9)], rng.randint(2, 20))}
        yield relative(rng, model) if i % 1000 < 800 else value(rng)


def spelled(item, gap=lambda: "", ascii_only=lambda: False):
    """With the defaults, exactly what the writer writes."""
    if isinstance(item, Number):
        return item
    if isinstance(item, dict):
        members = (f"{gap()}{spelled(k, gap, ascii_only)}{gap()}:{gap()}{spelled(v, gap, ascii_only)}" for k, v in item.items())
        return "{" + ",".join(members) + gap() + "}"
    if isinstance(item, list):
        return "[" + ",".join(gap() + spelled(inner, gap, ascii_only) + gap() for inner in item) + gap() + "]"
    return json.dumps(item, ensure_ascii=ascii_only()).replace("\\u001f", "\\u001F")


def untidy(rng, item, blanks):
    gaps = rng.choice([[""], [""], [" "], ["", "", *blanks]])
    share = rng.choice([0, 0, 0.5])
    return spelled(item, lambda: rng.choice(gaps), lambda: rng.random() < share)


def run_job(scriptella, folder, source, script, properties=""):
    (folder / "etl.xml").write_text(
        f'<etl><connection id="in" driver="json" url="{source}">{properties}</connection>'
        '<connection id="out" driver="json" url="out.jsonl"/>'
        f'<query connection-id="in"><script connection-id="out"><![CDATA[{script}]]></script></query></etl>'
    )
    result = scriptella("--quiet", "etl.xml")
    assert result.returncode == 0, result.stderr
    return (folder / "out.jsonl").read_bytes().decode().split("\n")[:-1]


@pytest.mark.parametrize("layout", ["jsonl", "json", "stream"])
def test_any_spelling_is_written_back_compactly(scriptella, tmp_path, layout):
    rng = random.Random(layout)
    items = list(records(rng, 2000))
    texts = [untidy(rng, item, [" ", "\t", " " * 17] + ["\r\n"] * (layout != "jsonl")) for item in items]
    (tmp_path / "in").write_bytes((f"[{','.join(texts)}]" if layout == "json" else "\n".join(texts)).encode())
    written = run_job(scriptella, tmp_path, "in", "?{row}", f"format={layout}")
    assert written == [spelled(item) for item in items]


def test_every_key_is_found_wherever_it_stands(scriptella, tmp_path):
    rng = random.Random(1)
    items = [item for item in records(rng, 2000) if isinstance(item, dict)]
    (tmp_path / "in.jsonl").write_text("\n".join(untidy(rng, item, [" "]) for item in items))
    quoted = [f"'{key}'".replace("\\", "\\\\") for key in KEYS]
    lookups = [f"row[{key}]" for key in quoted] + [f"row.get({key})" for key in quoted] + ["row.a1x", "row.k3", "a2x"]
    written = run_job(scriptella, tmp_path, "in.jsonl", "?{[" + ", ".join(lookups) + "]}")
    assert written == [spelled([item.get(key) for key in KEYS * 2 + ["a1x", "k3", "a2x"]]) for item in items]


def strictly_read(line):
    def members(pairs):
        if len(dict(pairs)) < len(pairs):
            raise ValueError("a repeated key")
        return dict(pairs)

    def constant(name):
        raise ValueError(name)

    item = json.loads(line, object_pairs_hook=members, parse_int=Number, parse_float=Number, parse_constant=constant)
    spelled(item).encode()  # Fails for half a surrogate pair.
    return item


def test_a_damaged_line_is_refused_just_when_python_refuses_it(scriptella, tmp_path):
    rng = random.Random(2)
    lines, expected = [], []
    for item in records(rng, 3000):
        line = untidy(rng, item, [" "])
        at = rng.randrange(len(line))
        damage = rng.choice(['"', "\\", ",", ":", "}", "]", "0", ".", "e", "-", "\t", "", "x", '"a":1,', "\\ud83d"])
        lines.append(rng.choice([line, line[:at] + damage + line[at + rng.randrange(2) :], line[:-1] + ',"a":1}']))
        try:
            expected.append(strictly_read(lines[-1]))
        except ValueError:
            pass
    (tmp_path / "in.jsonl").write_text("\n".join(lines))
    written = run_job(scriptella, tmp_path, "in.jsonl", "?{row}", "rejects=rejects.jsonl\nmax_rejects=3000")
    assert 1000 < len(expected) < 2700
    assert list(map(strictly_read, written)) == expected


def test_a_real_file_goes_into_sqlite_and_back(scriptella, tmp_path):
    source = Path("/usr/share/iso-codes/json/iso_639-3.json")
    languages = json.loads(source.read_text())["639-3"]
    keys = sorted({key for language in languages for key in language})
    (tmp_path / "etl.xml").write_text(f"""<etl>
      <connection id="in" url="{source}"/><connection id="db" url="jdbc:sqlite:l.db"/><connection id="out" url="out.json"/>
      <script connection-id="db">CREATE TABLE language({", ".join(f"{key} TEXT" for key in keys)})</script>
      <query connection-id="in">['639-3']
        <script connection-id="db">INSERT INTO language VALUES ({", ".join(f"?{key}" for key in keys)})</script>
      </query>
      <query connection-id="db">SELECT * FROM language ORDER BY rowid
        <script connection-id="out">{{{", ".join(f'"{key}": ?{{{key}}}' for key in keys)}}}</script>
      </query>
    </etl>""")
    result = scriptella("--quiet", "etl.xml")
    assert (result.returncode, result.stderr) == (0, "")
    rows = sqlite3.connect(tmp_path / "l.db").execute("SELECT * FROM language ORDER BY rowid").fetchall()
    assert len(rows) > 7000
    assert rows == [tuple(map(language.get, keys)) for language in languages]
    assert json.loads((tmp_path / "out.json").read_text()) == [dict.fromkeys(keys) | each for each in languages]


def fields(item, path=()):
    if isinstance(item, (dict, list)):
        for step, inner in item.items() if isinstance(item, dict) else enumerate(item, 1):
            yield from fields(inner, (*path, str(step)))
    else:
        yield "|".join(path) if path else "value", item if isinstance(item, str) else {None: ""}.get(item, json.dumps(item))


def test_flatten_gives_every_scalar_its_column(scriptella, tmp_path):
    rng = random.Random(3)
    items = list(records(rng, 1000))
    (tmp_path / "in.json").write_text("[" + ",".join(untidy(rng, item, [" ", "\n"]) for item in items) + "]")
    result = scriptella("flatten", "--quiet", "--separator=|", "in.json", "out.csv")
    assert result.returncode == 0, result.stderr
    rows = [dict(fields(item)) for item in items]
    names = sorted(
        {name for row in rows for name in row},
        key=lambda name: "|".join(part.zfill(20) if part.isdigit() else part for part in name.split("|")),
    )

    def line(cells):
        return ",".join('"' + cell.replace('"', '""') + '"' if set(cell) & set(',"\r\n') else cell for cell in cells) + "\n"

    expected = line(names) + "".join(line(row.get(name, "") for name in names) for row in rows)
    assert (tmp_path / "out.csv").read_bytes().decode() == expected


def test_numbers_compare_as_pythons_decimals_do(scriptella, tmp_path):
    rng = random.Random(4)
    pairs = []
    for _ in range(4000):
        a = number(rng)
        near = [a, a + "0" * ("." in a), a.split(".")[0], a + "1" * ("." in a), number(rng)]
        pairs.append([a, Number(rng.choice(near))])
    (tmp_path / "in.jsonl").write_text("\n".join(map(spelled, pairs)))
    written = run_job(scriptella, tmp_path, "in.jsonl", "?{[row[0] < row[1], row[0] == row[1]]}")
    assert written == [spelled([Decimal(a) < Decimal(b), Decimal(a) == Decimal(b)]) for a, b in pairs]


def test_a_large_map_keeps_its_order_through_puts_and_removals(scriptella, tmp_path):
    rng = random.Random(5)
    steps, expected, model = [], [], {}
    for i in range(20000):
        key = rng.choice([str, int])(rng.randrange(20 + i // 100))
        adds = rng.random() < (0.7 if i // 2000 % 2 else 0.3)
        earlier = model.get(key) if adds else model.pop(key, None)
        model |= {key: i} if adds else {}
        steps.append(json.dumps({"key": key, "adds": adds, "i": i}))
        expected.append(spelled([earlier, list(model) if i % 100 == 0 else None]))
    (tmp_path / "in.jsonl").write_text("\n".join(steps))
    script = "?{[adds ? etl.globals.put(key, i) : etl.globals.remove(key), i % 100 == 0 ? etl.globals.keySet() : null]}"
    assert run_job(scriptella, tmp_path, "in.jsonl", script) == expected
