"""The manual's jobs, commands, reports and links work as written. test_recipes.py and tests/embedding run the rest."""

import gzip
import json
import os
import re
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest
from conftest import psql

ROOT = Path(__file__).resolve().parents[2]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("tests/*/README.md")])
ORDER = {
    "id": 1,
    "status": "paid",
    "amount": 120.5,
    "customer": {"name": " Ada ", "country": "de"},
    "items": [{"sku": "a"}],
}
SAMPLES = {
    "people.csv": "id,name,born,city,amount\n1,Ada,1815-12-10,London,3\n",
    "exports/1.csv": "id\n1\n",
    "prices.csv": "item;price\ntea;1,50\n",
    "countries.csv": "code,name\nde,Germany\n",
    "server.log": "09:00 warn the disk is filling\n",
    "orders.json": json.dumps([ORDER]),
    "crew.json": '[{"id": 1, "who": {"name": "Ada", "tel": ["1", "2"]}}]',
    "events.jsonl": '{"id": 1, "kind": "login", "level": "error"}\n',
    "shop.json": '{"result": {"stores": [{"id": 1, "open": true, "address": {"city": "Oslo"}}]}}',
}
# For a block that shows only some elements of a job.
CONNECTIONS = {
    "in": "url='orders.json'",
    "orders": "url='orders.json'",
    "readings": "url='orders.json'",
    "csv": "url='people.csv'",
    "db": "url='sqlite:live.db'",
    "jexl": "driver='jexl'",
    "out": "driver='text'",
    "alarms": "driver='text'",
}


def blocks(language, pages=PAGES):
    return [
        pytest.param(text, id=f"{page.stem}-{number}")
        for page in pages
        for number, text in enumerate(re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.S | re.M), 1)
    ]


@pytest.fixture
def on_our_servers(scriptella, tmp_path, postgresql_url, mongodb_url):
    """Lays out the files and tables that the manual speaks of. Gives a function that points a text at them."""
    (tmp_path / "exports").mkdir()
    for name, text in SAMPLES.items():
        (tmp_path / name).write_text(text)
    (tmp_path / "orders.jsonl.gz").write_bytes(gzip.compress(json.dumps(ORDER).encode()))
    with closing(sqlite3.connect(tmp_path / "live.db")) as db:
        db.executescript("CREATE TABLE event (id, kind); CREATE TABLE crew (a, b, c); CREATE TABLE line (a, b, c)")
    psql(postgresql_url, "CREATE TABLE person (id int, name text, born date); CREATE TABLE event (id int, kind text)")
    cart = '{"total": 101, "open": true, "owner": {"mail": "a@example.com"}}'
    assert scriptella("copy", "-", mongodb_url, "--table=carts", input=cart).returncode == 0
    return lambda text: re.sub(r"postgresql://(\w+@)?localhost/shop", postgresql_url, text).replace(
        "mongodb://localhost/shop", mongodb_url
    )


@pytest.mark.parametrize("job", blocks("xml"))
def test_job_with_mongodb_and_postgresql_at_hand(job, scriptella, tmp_path, on_our_servers):
    if not job.startswith(("<etl", "<Transformation")):
        missing = {name: rest for name, rest in CONNECTIONS.items() if f'<connection id="{name}"' not in job}
        declared = "".join(f"<connection id='{name}' lazy-init='true' {rest}/>" for name, rest in missing.items())
        job = f"<etl>{declared}{job}</etl>"
    (tmp_path / "etl.xml").write_text(on_our_servers(job))

    assert scriptella("--check").returncode == 0
    ran = scriptella("--quiet", "--report=report.json")

    assert ran.returncode == 0, ran.stderr
    assert json.loads((tmp_path / "report.json").read_text())["metrics"]["executedStatements"] > 0


@pytest.mark.parametrize("page", ["README.md", "docs/copy.md"])
def test_copy_commands_with_mongodb_and_postgresql_at_hand(page, tmp_path, on_our_servers):
    commands = on_our_servers(blocks("sh", [ROOT / page])[0].values[0])
    path = f"{Path(os.environ['SCRIPTELLA_EXE']).parent}:{os.environ['PATH']}"

    subprocess.run(["bash", "-eo", "pipefail", "-c", commands], cwd=tmp_path, env=os.environ | {"PATH": path}, check=True)

    with closing(sqlite3.connect(tmp_path / "shop.db")) as db:
        assert db.execute("SELECT id, amount FROM orders").fetchall() == [(1, 120.5)]


def keys_of(value):
    """The paths of all keys, in order."""
    if isinstance(value, list):
        return keys_of(value[0]) if value else []
    items = value.items() if isinstance(value, dict) else []
    return [path for key, inner in items for path in [key, *(f"{key}.{rest}" for rest in keys_of(inner))]]


@pytest.mark.parametrize("text", blocks("json", [ROOT / "docs/report.md"]))
def test_report_has_the_real_keys(text, scriptella, tmp_path):
    (tmp_path / "etl.xml").write_text("<etl><connection url='sqlite::memory:'/><script>wrong</script></etl>")
    scriptella("--report=report.json")
    real, shown = json.loads((tmp_path / "report.json").read_text()), json.loads(text)

    assert list(shown) == list(real)
    assert keys_of(shown) == [key for key in keys_of(real) if key in keys_of(shown)]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links(page):
    def anchors(path):
        headings = re.findall(r"^#+ (.*)", path.read_text(), re.M)
        return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}

    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.S)
    broken = []
    for file, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{file}#{anchor}")
    assert broken == []


def test_the_driver_of_contributing(tmp_path):
    host = """
        #include "scriptella/executor.hpp"
        int main() {
          auto etl = scriptella::EtlExecutor::fromString(R"(<etl>
            <connection id="in" driver="folder" url="in"/><connection id="out" driver="folder" url="out"/>
            <query connection-id="in"><script connection-id="out" if="is_folder">$name</script></query></etl>)");
          scriptella::registerFolderDriver(etl.registry());
          etl.execute();
        }"""
    driver = blocks("cpp", [ROOT / "CONTRIBUTING.md"])[0].values[0]
    library = Path(os.environ["SCRIPTELLA_EXE"]).parent / "packaging"
    compiler = ["c++", "-std=c++20", "-Wall", "-Werror", f"-I{ROOT}/include", "-x", "c++", "-", "-o", tmp_path / "host"]
    subprocess.run(
        [*compiler, f"-L{library}", f"-Wl,-rpath,{library}", "-lscriptella"], input=driver + host, text=True, check=True
    )
    (tmp_path / "in/photos").mkdir(parents=True)
    (tmp_path / "in/notes.txt").touch()
    (tmp_path / "out").mkdir()

    subprocess.run(tmp_path / "host", cwd=tmp_path, check=True)

    assert [path.name for path in (tmp_path / "out").iterdir()] == ["photos"]
    assert len(driver.splitlines()) < 100
