"""These tests run against the installed package, each in a folder of its own."""

import runpy
import signal
from pathlib import Path

import pytest
import scriptella

postgresql_url = runpy.run_path(str(Path(__file__).resolve().parents[3] / "tests/system/conftest.py"))["postgresql_url"]

# A shell starts a background job with SIGINT ignored, and Python then raises no KeyboardInterrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def job():
    return lambda body: scriptella.Job.from_string(f"<etl>{body}</etl>")
