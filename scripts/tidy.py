#!/usr/bin/env python3
"""Runs clang-tidy on every source of a build folder, or on those named after it."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def sources_of(build: Path) -> list[Path]:
    """Also leaves a database in `build/tidy` that has each source once: clang-tidy would check every copy."""
    commands = json.loads((build / "compile_commands.json").read_text())
    by_source = {Path(command["directory"], command["file"]).resolve(): command for command in commands}
    (build / "tidy").mkdir(exist_ok=True)
    (build / "tidy/compile_commands.json").write_text(json.dumps(list(by_source.values())))
    return [source for source in by_source if not source.is_relative_to(ROOT / "subprojects")]


def passes(build: Path, source: Path) -> bool:
    options = ["--quiet", "--extra-arg=-Wno-unknown-warning-option", "--extra-arg=-Wno-ignored-optimization-argument"]
    command = ["clang-tidy", "-p", str(build / "tidy"), *options, str(source)]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        print(result.stdout or result.stderr, flush=True)
    return result.returncode == 0


def main(build: Path, named: list[Path]) -> int:
    sources = [source for source in sources_of(build) if not named or source in named]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(lambda source: passes(build, source), sources))
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), [Path(name).resolve() for name in sys.argv[2:]]))
