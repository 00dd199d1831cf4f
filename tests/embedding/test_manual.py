"""The manual's snippets run against the installed library. Each loads the README's job into shop.db."""

import gzip
import re
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
FLAGS = "$(pkg-config --cflags --libs scriptella)"
# For each language: the file, the program around the snippet, and the command.
HOSTS = {
    "python": ("host.py", "day = '2027-03-01'\n%s", f"'{sys.executable}' host.py"),
    "c": (
        "host.c",
        "#include <stdio.h>\n#include <scriptella/scriptella.h>\nint main(void) { %s }",
        f"cc -Wall -Werror host.c {FLAGS} && ./a.out",
    ),
    "cpp": (
        "host.cpp",
        "#include <iostream>\n#include <scriptella/executor.hpp>\nvoid show(double) {}\nint main() { %s }",
        f"c++ -std=c++20 -Wall -Werror host.cpp {FLAGS} && ./a.out",
    ),
    "rust": (
        "src/main.rs",
        "fn main() -> Result<(), scriptella::Error> { %s Ok(()) }",
        'ln -s "$SCRIPTELLA_STAGE/repository" scriptella && cargo run --quiet --offline',
    ),
}


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text(), re.S | re.M)


@pytest.mark.parametrize(
    ("page", "language"),
    [
        ("README.md", "python"),
        ("docs/python.md", "python"),
        ("docs/embedding.md", "c"),
        ("docs/embedding.md", "cpp"),
        ("docs/rust.md", "rust"),
    ],
)
def test_snippet(page, language, shell, tmp_path):
    file, program, command = HOSTS[language]
    snippets = blocks(page, language)
    (tmp_path / "src").mkdir()
    (tmp_path / file).write_text(program % "\n".join(snippets if language == "python" else snippets[:1]))
    package = '[package]\nname = "manual"\nversion = "0.1.0"\nedition = "2021"\n'
    (tmp_path / "Cargo.toml").write_text(package + blocks("docs/rust.md", "toml")[0])
    (tmp_path / "load.etl.xml").write_text(blocks("README.md", "xml")[0])
    order = b'{"id": 7, "status": "paid", "amount": 1.5, "customer": {"name": "Ada"}}'
    (tmp_path / "orders.jsonl.gz").write_bytes(gzip.compress(order))

    shell(command)

    assert shell("sqlite3 shop.db 'SELECT * FROM sale'") == "7|Ada|1.5\n"
