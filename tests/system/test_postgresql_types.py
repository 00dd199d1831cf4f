"""Values on their way to and from PostgreSQL, on each path that they can take."""

import os

import pytest
from postgresql_jobs import PLAIN_PATH, each_row, script, show

pytest_plugins = "postgresql_jobs"

TYPES = "CREATE TYPE mood AS ENUM ('ok', 'not ok'); CREATE TYPE pair AS (a int, b text); CREATE DOMAIN code AS varchar(4);"
MOMENTS = ["2024-03-05 10:20:30.123456", "2024-03-31 02:30", "2024-10-27 02:30", "1850-01-01", "0044-03-15 BC"]
MOMENTS += ["1999-12-31T23:59:59.5Z", "2024-03-05T10:20+05:30", "12345-01-01", "infinity", "-infinity"]
TEXTS = ["", " ", "\\N", "\\.", "a\tb\nc\r\\", "NULL", "Zoë 😀", "'; --", "\x01\b\v\f", "$x ?y"]
# Texts that each type reads.
SAMPLES = {
    "smallint": ["-32768", "32767", " 7 ", "+5", "007"],
    "integer": ["-2147483648", "2147483647", "-0"],
    "bigint": ["-9223372036854775808", "9223372036854775807"],
    "oid": ["4294967295"],
    "numeric": ["1.50", "0.000", "-0.00001", "1e3", "1.5e-7", "10000", "9" * 60 + "." + "1" * 40, "NaN", "-Infinity", ".5"],
    "numeric(6,2)": ["1", "1.005", "-0.001", "9999.99", "00000007.5"],
    "decimal": ["5.", "-0.0", "007.50", "0.00001234", "100000000.00000", "-12345.6789"],
    "real": ["0.1", "-0", "1e-45", "3.4028235e38", "16777217", "NaN", "Infinity"],
    "double precision": ["0.1", "-0", "5e-324", "1.7976931348623157e308", "0.30000000000000004", "1e15", "nan", "-inf"],
    "boolean": ["true", "f", "1", "yes", "OFF"],
    "bytea": ["", "\\x00ff5c0a", "plain"],
    "text": TEXTS,
    "varchar(3)": ["abc", "abc  ", "é"],
    "char(3)": ["a", ""],
    "code": ["abcd"],
    "date": MOMENTS,
    "timestamp": MOMENTS,
    "timestamp(0)": MOMENTS,
    "timestamptz": MOMENTS,
    "time": ["00:00", "23:59:59.999999", "24:00"],
    "timetz": ["10:20:30+02"],
    "interval": ["1 year 2 mons -3 days 04:05:06.7", "1"],
    "interval year": ["2 years 3 days"],
    "uuid": ["a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11", "A0EEBC999C0B4EF8BB6D6BB9BD380A11"],
    "json": ['{"b": 1.50,  "a": 1, "a": 2}', '"text"', "null", "[1,\n2]"],
    "jsonb": ['{"b": 1.50, "a": [1e2, "\\n"]}', '"text"', "null"],
    "int[]": ["{}", "{{1,2},{3,NULL}}", "[0:1]={7,8}"],
    "text[]": ['{"a,b","NULL",NULL,"","\\\\\\""}'],
    "float8[]": ["{NaN,0.1}"],
    "timestamptz[]": ['{"2024-03-05 10:20:30+02",infinity}'],
    "jsonb[]": ['{"[1]","{\\"a\\": 1}"}'],
    "bytea[]": ['{"\\\\x00ff"}'],
    "box[]": ["{(1,1),(0,0);(2,2),(1,1)}"],
    "mood": ["not ok"],
    "mood[]": ['{ok,"not ok"}'],
    "pair": ['(1,"a b")'],
    "money": ["12.34"],
    "bit(3)": ["101"],
    "inet": ["192.0.2.1/24"],
    "int4range": ["[1,5)"],
    "xml": ["<a>b</a>"],
}


def run(scriptella, *arguments, zone="UTC"):
    ran = scriptella("--quiet", *arguments, env=os.environ | {"TZ": zone})
    assert ran.returncode == 0, ran.stderr
    return ran.stdout.splitlines()


@pytest.mark.parametrize("settings", [[], PLAIN_PATH], ids=["batched", "plain"])
@pytest.mark.parametrize("zone", ["UTC", "Europe/Berlin"])
def test_every_type_takes_text_and_survives_a_round_trip(zone, settings, scriptella, db):
    """The server's own reading of each literal is the measure. Each sample is loaded by a statement of its own."""
    samples = [(kind, text) for kind, texts in SAMPLES.items() for text in [*texts, None]]
    names = {kind: f"t{number}" for number, kind in enumerate(SAMPLES)}
    repeats = 1 if settings else 70
    tables = [f"CREATE TABLE {name} (way text, sample int, v {kind})" for kind, name in names.items()]
    elements, loads = [], []
    for number, (kind, text) in enumerate(samples):
        name = names[kind]
        literal = "NULL" if text is None else f"$literal${text}$literal$"
        tables.append(f"INSERT INTO {name} SELECT 'given', {number}, {literal} FROM generate_series(1, {repeats})")
        loads.append(script(f"INSERT INTO {name} VALUES ('text', ?n, ?v)", f"if='n == {number}'"))
        for way, condition in (("copied", number), ("fetched", f"?{{{number}}}")):
            insert = script(f"INSERT INTO {name} VALUES ('{way}', ?sample, ?v)")
            query = f"SELECT sample, v FROM {name} WHERE way = 'given' AND sample = {condition}"
            elements.append(f"<query connection-id='db'>{query}{insert}</query>")
    db(f"SET TimeZone = '{zone}'; {TYPES} {';'.join(tables)}")
    rows = [{"n": number, "v": text} for number, (_, text) in enumerate(samples) for _ in range(repeats)]
    db.write_job(each_row(*loads) + "".join(elements), rows)

    run(scriptella, *settings, zone=zone)

    differing = " UNION ALL ".join(
        f"""SELECT '{kind}', json_agg(DISTINCT jsonb_build_array(way, v::text)) FROM {name} GROUP BY sample
            HAVING count(DISTINCT ROW(v)::text) != 1 OR count(*) != {4 * repeats}"""
        for kind, name in names.items()
    )
    assert db(differing) == []


READINGS = {
    "1.50::numeric": ("1.50", "1.50"),
    "0.1::real": ("0.1", "0.1"),
    "9223372036854775807": ("9223372036854775807", "9223372036854775807"),
    "26::oid": ("26", "26"),
    "true": ("true", "true"),
    "'\\x00ff'::bytea": ("AP8=", '"AP8="'),
    "'a'::char(3)": ("a  ", '"a  "'),
    "'infinity'::timestamp": ("infinity", '"infinity"'),
    "date '2024-03-05'": ("2024-03-05", '"2024-03-05"'),
    "time '10:20:30.5'": ("10:20:30.500", '"10:20:30.500"'),
    "interval '1 day 2 hours'": ("1 day 02:00:00", '"1 day 02:00:00"'),
    "'{\"a\":  1.50}'::json": ('{"a":  1.50}', '{"a":1.50}'),
    "ARRAY[[1, NULL]]": ("{{1,NULL}}", "[[1,null]]"),
    "ARRAY['a b', 'NULL']": ('{"a b","NULL"}', '["a b","NULL"]'),
}


def test_reading(scriptella, db):
    outputs = "<script connection-id='text'>[$v]</script><script connection-id='json'>{\"v\": ?{v}}</script>"
    db.write_job("".join(f"<query connection-id='db'>SELECT {value} AS v{outputs}</query>" for value in READINGS))
    assert run(scriptella) == [f"[{text}]" for text, _ in READINGS.values()]
    assert (db.folder / "out.jsonl").read_text().splitlines() == [f'{{"v":{value}}}' for _, value in READINGS.values()]


# A column's type, an expression, and what the column then holds.
BINDINGS = [
    ("boolean", "1", "true"),
    ("boolean", "0", "false"),
    ("integer", "1.5", "2"),
    ("integer", "'5'", "5"),
    ("bigint", "2e3", "2000"),
    ("numeric", "123456789012345678901234567890", "123456789012345678901234567890"),
    ("numeric", "double", "0.30000000000000004"),
    ("double precision", "double", "0.30000000000000004"),
    ("text", "double", "0.30000000000000004"),
    ("text", "true", "true"),
    ("text", "decimal", "1.50"),
    ("text", "moment", "2024-03-05 11:20:30.5+01"),
    ("money", "decimal", "$1.50"),
    ("timestamptz", "moment", "2024-03-05 10:20:30.5+00"),
    ("timestamp", "moment", "2024-03-05 11:20:30.5"),
    ("date", "late", "2024-03-06"),
    ("time", "moment", "11:20:30.5"),
    ("timestamp", "skipped", "2024-03-31 02:30:00"),
    ("timestamptz", "day", "2024-03-04 23:00:00+00"),
    ("jsonb", "{'b': decimal, 'a': [null]}", '{"a": [null], "b": 1.50}'),
    ("json", "[1, 'a']", '[1,"a"]'),
    ("text", "{'b': 1, 'a': 2}", '{"b":1,"a":2}'),
    ("int[]", "[[1, 2], [3, null]]", "{{1,2},{3,NULL}}"),
    ("text[]", "['NULL', 'a,b', '']", '{"NULL","a,b",""}'),
    ("date[]", "[day]", "{2024-03-05}"),
    ("jsonb[]", "[[1], {'a': 1}]", '{[1],"{\\"a\\": 1}"}'),
    ("int[]", "[]", "{}"),
]


@pytest.mark.parametrize("settings", [[], PLAIN_PATH], ids=["batched", "plain"])
def test_binding(settings, scriptella, db):
    source = """SELECT 0.1::float8 + 0.2 AS double, 1.50 AS decimal, timestamptz '2024-03-05 10:20:30.5Z' AS moment,
        timestamptz '2024-03-05 23:30Z' AS late, timestamp '2024-03-31 02:30' AS skipped, date '2024-03-05' AS day
        FROM generate_series(1, 70)"""
    db(";".join(f"CREATE TABLE t{n} (v {kind})" for n, (kind, _, _) in enumerate(BINDINGS)))
    inserts = [script(f"INSERT INTO t{n} VALUES (?{{{value}}})") for n, (_, value, _) in enumerate(BINDINGS)]
    db.write_job("".join(f"<query connection-id='db'>{source}{insert}</query>" for insert in inserts))
    run(scriptella, *settings, zone="Europe/Berlin")
    stored = db(";".join(f"SELECT DISTINCT v::text FROM t{n}" for n in range(len(BINDINGS))))
    assert stored == [expected for _, _, expected in BINDINGS]


# Where no column decides: an SQL expression, the values of `a` and `b` in successive rows, and its results.
EXPRESSIONS = [
    ("pg_typeof(?a)::text", [[1], [2**31], [2**63], [1.5], [True], ["x"]], "integer bigint numeric numeric boolean text"),
    ("?a + ?b", [[1, 2], [1, 0.5], ["3", 4], [None, 1]], "3 1.5 7 -"),
    ("?a / 2", [[5], [5.5], ["5"]], "2 2.7500000000000000 2"),
    ("?a IS NULL", [[None], ["x"], [1]], "true false false"),
    ("coalesce(?a, ?b)", [[None, 1], ["x", None], [None, None]], "1 x -"),
    ("?a || ?b", [["x", 1], ["x", "y"], [None, "y"]], "x1 xy -"),
    ("2 = ANY(?a)", [[[1, 2]], [[]]], "true false"),
    ("to_jsonb(?a)", [["x"], [1]], '"x" 1'),
    ("?a::jsonb ->> ?b", [[{"k": "v"}, "k"], [["p", "q"], 1]], "v q"),
    ("true = ?a", [[1], [0], [True], ["no"]], "true false true false"),
    ("CASE WHEN ?a THEN ?b ELSE 0 END", [[True, 1.5], [0, None]], "1.5 0"),
    ("concat(?a, ?b)", [["x", None], [1, "y"]], "x 1y"),
    ("date '2024-03-05' + ?a", [[1]], "2024-03-06"),
    ("substr('abcdef', ?a, ?b)", [[2, 3], ["2", "1"]], "bcd b"),
]


def test_parameters_in_expressions(scriptella, db):
    rows = [{"n": n, "a": values[0], "b": values[-1]} for n, (_, samples, _) in enumerate(EXPRESSIONS) for values in samples]
    line = "<script connection-id='text'>$v</script>"
    queries = [
        f"<query connection-id='db' if='n == {n}'>SELECT coalesce(({text})::text, '-') AS v{line}</query>"
        for n, (text, _, _) in enumerate(EXPRESSIONS)
    ]
    db.write_job(each_row(*queries), rows)
    assert run(scriptella) == " ".join(results for _, _, results in EXPRESSIONS).split()


@pytest.mark.parametrize(
    ("zone", "noon"), [("Asia/Kolkata", "17:30"), ("GMT+02:00", "14:00"), ("GMT-03:30", "08:30"), ("UTC", "12:00")]
)
def test_the_session_has_the_time_zone_of_the_job(zone, noon, scriptella, db):
    db.write_job(show("SELECT to_char(timestamptz '2024-01-01 12:00Z', 'HH24:MI') AS noon", "$noon"))
    ran = scriptella("--quiet", f"-Duser.timezone={zone}", env=os.environ | {"PGTZ": "Asia/Tokyo"})
    assert ran.stdout.split() == [noon], ran.stderr
