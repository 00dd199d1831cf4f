"""What the PostgreSQL tests share: an empty database, and small jobs on it. PYTEST_DONT_REWRITE"""

import json
import subprocess
import time

import pytest
from conftest import new_postgresql_database
from postgresql_server import program

PSQL = program("psql")  # Debian's wrapper on the PATH is slow to start.
PLAIN_PATH = ["-Dscriptella.threads=1", "-Dscriptella.batching=false"]


class Database:
    def __init__(self, url, folder):
        self.url, self.folder = url, folder

    def __call__(self, statements):
        settings = "SET client_min_messages = warning; SET TimeZone = UTC"
        command = [PSQL, "-XAtq", "-v", "ON_ERROR_STOP=1", self.url, "-c", settings, "-c", statements]
        return subprocess.check_output(command, text=True).splitlines()

    def empty(self):
        self("DROP SCHEMA public CASCADE; CREATE SCHEMA public; GRANT ALL ON SCHEMA public TO PUBLIC")

    def write_job(self, elements, rows=(), properties=""):
        """The job has the connections `db`, `in` (the rows), `json` and `text` (standard output)."""
        (self.folder / "in.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
        (self.folder / "etl.xml").write_text(f"""<etl>
            <connection id='db' url='{self.url}'>{properties}</connection>
            <connection id='in' url='in.jsonl'/>
            <connection id='json' url='out.jsonl'/>
            <connection id='text' driver='text'/>
            {elements}</etl>""")

    def wait_until(self, condition):
        deadline = time.monotonic() + 60
        while self(f"SELECT {condition}") != ["t"]:
            assert time.monotonic() < deadline, condition
            time.sleep(0.02)


def script(text, attributes=""):
    return f"<script connection-id='db' {attributes}>{text}</script>"


def each_row(*elements):
    return f"<query connection-id='in'>{''.join(elements)}</query>"


def show(query, line):
    return f"<query connection-id='db'>{query}<script connection-id='text'>{line}</script></query>"


@pytest.fixture(scope="module")
def module_url():
    """Emptying one database is much quicker than creating one for each test."""
    yield from new_postgresql_database()


@pytest.fixture
def db(module_url, tmp_path):
    database = Database(module_url, tmp_path)
    database.empty()
    return database
