"""Each example job gives the files in its `expected` folder."""

import shutil
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
FOLDERS = sorted(expected.parent for expected in EXAMPLES.rglob("expected") if (expected.parent / "etl.xml").exists())


@pytest.mark.parametrize("example", FOLDERS, ids=lambda folder: str(folder.relative_to(EXAMPLES)))
def test_example(example, scriptella, tmp_path, request):
    folder = shutil.copytree(example, tmp_path / "example")
    job = (folder / "etl.xml").read_text()
    servers = [name for name in ("postgresql", "mongodb") if f"${{{name}}}" in job or f"${name}" in job]
    properties = [f"-D{name}={request.getfixturevalue(name + '_url')}" for name in servers]

    ran = scriptella("--quiet", *properties, "etl.xml", cwd=folder)

    assert ran.returncode == 0, ran.stderr
    expected = {path.relative_to(folder / "expected"): path for path in (folder / "expected").rglob("*") if path.is_file()}
    assert expected
    for name, path in expected.items():
        assert (ran.stdout.encode() if name == Path("stdout") else (folder / name).read_bytes()) == path.read_bytes()
