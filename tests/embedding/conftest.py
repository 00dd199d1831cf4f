"""Fixtures of the tests that scripts/test-embedding runs on the installed library."""

import os
import re
import shutil
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest


@pytest.fixture(scope="session")
def places():
    """The sources, the build, and the installed tree, which is not at the prefix that it was built for."""
    (package,) = Path(os.environ["SCRIPTELLA_STAGE"], "root").rglob("scriptella.pc")
    (program,) = Path(os.environ["SCRIPTELLA_STAGE"], "root").rglob("bin/scriptella")
    prefix = program.parents[1]
    package.write_text(re.sub("^prefix=.*", f"prefix={prefix}", package.read_text()))
    root, build = Path(__file__).resolve().parents[2], Path(os.environ["SCRIPTELLA_BUILD"])
    return SimpleNamespace(root=root, build=build, prefix=prefix, lib=package.parents[1])


@pytest.fixture
def environment(places):
    return os.environ | {
        "PKG_CONFIG_PATH": str(places.lib / "pkgconfig"),
        "LD_LIBRARY_PATH": str(places.lib),
        "CMAKE_PREFIX_PATH": str(places.prefix),
        "CARGO_TARGET_DIR": str(places.build / "rust"),
    }


@pytest.fixture
def shell(environment, tmp_path):
    """Runs a command in the test's folder, where it finds the installed library, and gives its output."""

    def run(command):
        done = subprocess.run(command, shell=True, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=600)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


@pytest.fixture
def example(places, tmp_path):
    """Copies an example host into the test's folder."""
    ignore = shutil.ignore_patterns("target", "build")
    return lambda name: shutil.copytree(places.root / "examples/hosts" / name, tmp_path, dirs_exist_ok=True, ignore=ignore)
