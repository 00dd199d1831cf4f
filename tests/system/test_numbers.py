"""Arithmetic, number patterns and dates agree with Python's decimal, fractions and datetime on seeded values."""

import decimal
import json
import random
from datetime import UTC, datetime
from decimal import Decimal
from fractions import Fraction
from zoneinfo import ZoneInfo

import pytest

MODES = ["UP", "DOWN", "CEILING", "FLOOR", "HALF_UP", "HALF_DOWN", "HALF_EVEN"]


@pytest.fixture(autouse=True)
def exact_context():
    with decimal.localcontext(prec=1000):
        yield


@pytest.fixture
def check(scriptella, tmp_path):
    """Asserts that the text script `line` writes `expected(**row)` for each row."""

    def run(rows, line, expected, properties="", options=()):
        (tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, rows)))
        (tmp_path / "etl.xml").write_text(f"""<etl>
            <connection id="in" url="in.jsonl"/><connection id="out" driver="text">{properties}</connection>
            <connection id="names" driver="jexl"/>
            <query connection-id="in"><query connection-id="names">
              x = text:toDecimal(row.a); y = text:toDecimal(row.b); d = text:toDouble(row.a); query.next();
              <script connection-id="out">{line}</script>
            </query></query></etl>""")
        ran = scriptella("--quiet", *options)
        assert ran.returncode == 0, ran.stderr
        for row, written in zip(rows, ran.stdout.splitlines(), strict=True):
            assert written == expected(**row), row

    return run


def numeral(rng, lengths=(1, 2, 5, 9, 10, 17, 18, 19, 20, 36, 37, 38, 39, 80), scales=(0, 0, 1, 2, 2, 3, 9, 16, 18, 40)):
    """Not zero. The lengths lie around those of 64 and 128 bits, and the digits favour carries and ties."""
    digits = rng.choices(rng.choice(["0123456789", "9", "05"]), k=rng.choice(lengths) - 1)
    return format(Decimal(rng.choice("+-") + rng.choice("159") + "".join(digits)).scaleb(-rng.choice(scales)), "f")


def pairs(seed, **shape):
    rng = random.Random(seed)
    return [{"a": numeral(rng, **shape), "b": numeral(rng, **shape)} for _ in range(3000)]


def plain(*numbers):
    return " ".join(format(abs(number) if number == 0 else number, "f") for number in map(Decimal, numbers))


def test_decimals(check):
    def expected(a, b):
        x, y = Decimal(a), Decimal(b)
        ends = 10**400 % (Fraction(x) / Fraction(y)).denominator == 0
        return plain(x + y, x - y, x * y, x % y, x / y if ends else decimal.Context(prec=34).divide(x, y), int(x < y))

    check(pairs(1), "${x + y} ${x - y} ${x * y} ${x % y} ${x / y} ${x lt y ? 1 : 0}", expected)


def test_integers(check):
    def expected(a, b):
        x, y = int(a), int(b)
        return plain(x + y, x - y, x * y, x % abs(y), int(Fraction(x, y)))

    check(pairs(2, scales=[0]), "${a + b} ${a - b} ${a * b} ${a % b} ${a / b}", expected)


def test_short_doubles_compute_on_their_digits(check):
    rows = pairs(3, lengths=range(1, 8), scales=[1, 2, 3])
    for row in rows:
        x, y = Fraction(row["a"]), Fraction(row["b"])
        row["nearest"] = [repr(float(result)) for result in (x + y, x * y, x / y)]
    same = " ".join(f"${{a {op} b == text:toDouble(nearest[{index}])}}" for index, op in enumerate("+*/"))
    check(rows, same + " ${d * y}", lambda a, b, nearest: f"true true true {plain(Decimal(repr(float(a))) * Decimal(b))}")


def test_rounding(check):
    rng = random.Random(4)
    rows = [row | {"scale": rng.choice([-2, 0, 1, 2, 8, 18, 30]), "mode": rng.choice(MODES)} for row in pairs(4)]

    def expected(a, b, scale, mode):
        numbers = [Decimal(a), Decimal(a) / Decimal(b)]
        return plain(*(number.quantize(Decimal(1).scaleb(-scale), f"ROUND_{mode}") for number in numbers))

    check(rows, "${x.setScale(scale, mode)} ${x.divide(y, scale, mode)}", expected)


def test_number_patterns(check):
    properties = "format.x.type=number\nformat.x.pattern=#,##0.00\nformat.d.type=number\nformat.d.pattern=0.00"
    check(
        pairs(5, lengths=range(1, 13), scales=range(6)),
        "$x $d",
        lambda a, b: f"{Decimal(a):,.2f} {float(a):.2f}",
        properties,
    )


@pytest.mark.parametrize("zone", ["UTC", "Europe/Berlin", "America/St_Johns", "Australia/Lord_Howe"])
def test_dates(zone, check):
    rng = random.Random(zone)
    rows = [{"millis": rng.randrange(2_100_000_000_000)} for _ in range(3000)]
    pattern = "'EEE d MMM yyyy DDD hh:mm:ss.SSS a Z'"

    def expected(millis):
        local = datetime.fromtimestamp(millis // 1000, UTC).astimezone(ZoneInfo(zone))
        return f"{local:%a} {local.day} {local:%b %Y %j %I:%M:%S}.{millis % 1000:03} {local:%p %z} {millis}"

    text = f"date:format(millis, {pattern})"
    check(rows, f"${{{text}}} ${{date:parse({text}, {pattern}).time}}", expected, options=[f"-Duser.timezone={zone}"])
