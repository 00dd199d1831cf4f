"""Fixtures of the tests that run the program. They need SCRIPTELLA_EXE and the two servers' variables."""

import os
import subprocess
import uuid
from urllib.parse import urlsplit

import pytest


@pytest.fixture
def scriptella(tmp_path):
    """Runs the program in the test's folder, and gives the completed process."""

    def run(*arguments, cwd=tmp_path, **options):
        command = [os.environ["SCRIPTELLA_EXE"], *map(str, arguments)]
        options.setdefault("env", os.environ | {"TZ": "UTC"})
        return subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=120, check=False, **options)

    return run


def psql(url, statements):
    return subprocess.check_output(["psql", "-XAtq", "-v", "ON_ERROR_STOP=1", url, "-c", statements], text=True)


def new_postgresql_database():
    """Yields its URL, and then drops it."""
    server, name = os.environ["SCRIPTELLA_TEST_POSTGRESQL"], f"test_{uuid.uuid4().hex}"
    psql(server, f"CREATE DATABASE {name}")
    yield urlsplit(server)._replace(path=f"/{name}").geturl()
    psql(server, f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def postgresql_url():
    """The URL of a new, empty database."""
    yield from new_postgresql_database()


@pytest.fixture
def mongodb_url():
    """The URL of a new, empty database."""
    return urlsplit(os.environ["SCRIPTELLA_TEST_MONGODB"])._replace(path=f"/test_{uuid.uuid4().hex}").geturl()
