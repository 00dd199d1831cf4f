#!/usr/bin/env python3
"""Checks that includes point one way, as docs/architecture.md draws them."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BASE = {"value", "expr", "io", "flatten"}
MAY_INCLUDE = {
    "value": {"value"},
    "expr": {"value", "expr"},
    "io": {"value", "io"},
    "flatten": {"value", "flatten"},
    "driver": BASE | {"driver"},
    "job": BASE | {"driver", "job"},
    "engine": BASE | {"driver", "job", "engine"},
    "commands": BASE | {"driver", "job", "engine", "commands", "drivers/json"},
}
SQL_DRIVERS = {"drivers/sqlite", "drivers/postgresql"}


def part_of(path: Path) -> str:
    """`engine` or `drivers/csv`, for a path below lib."""
    return "/".join(path.parts[:2]) if path.parts[0] == "drivers" else path.parts[0]


def allowed_in(source: Path) -> set[str]:
    if source.parts[0] != "lib":
        return set()
    part = part_of(source.relative_to("lib"))
    if not part.startswith("drivers/"):
        return MAY_INCLUDE[part]
    shared = {"drivers/sql"} if part in SQL_DRIVERS else set()
    return MAY_INCLUDE["driver"] | {part, "drivers/built_in.hpp"} | shared


def faults_in(source: Path) -> list[str]:
    headers = map(Path, re.findall(r'^#include "(.+)"', (ROOT / source).read_text(), re.MULTILINE))
    private = [header for header in headers if (ROOT / "lib" / header).exists()]
    return [f"{source} must not include {header}" for header in private if part_of(header) not in allowed_in(source)]


def main() -> int:
    sources = [path for top in ("include", "lib", "capi", "cli") for path in (ROOT / top).rglob("*.[ch]*")]
    faults = [fault for source in sorted(sources) for fault in faults_in(source.relative_to(ROOT))]
    print(*faults, sep="\n", end="\n" if faults else "")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
