"""These tests run against the installed package, each in a folder of its own."""

import runpy
from pathlib import Path

import pytest
import scriptella

postgresql_url = runpy.run_path(str(Path(__file__).resolve().parents[3] / "tests/system/conftest.py"))["postgresql_url"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def job():
    return lambda body: scriptella.Job.from_string(f"<etl>{body}</etl>")
