#!/usr/bin/env python3
"""Compares the C ABI with capi/scriptella.abi, using abidiff. After a change that only adds, `--update` rewrites that file.

abidiff reads types from debug information, which a release build lacks. So it is given a library made from the header:
an empty definition of each function, and for each constant an array of that size. The real library's definitions are
compiled against the same header, and it must export the same functions in the same versions.
"""

import argparse
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BASELINE = ROOT / "capi/scriptella.abi"


def make_library(header: Path, folder: Path) -> Path:
    text = re.sub(r"/\*.*?\*/", "", header.read_text(), flags=re.DOTALL)
    functions = re.findall(r"^(?!typedef)(\w[\w *]*\bscriptella_\w+\([^)]*\));", text, re.MULTILINE)
    constants = re.findall(r"\bSCRIPTELLA_(\w+) =", text)
    lines = [f'#include "{header}"', *(f"{function} {{}}" for function in functions)]
    lines += [f"char scriptella_constant_{name}[SCRIPTELLA_{name} + 1];" for name in constants]
    (folder / "abi.c").write_text("\n".join(lines) + "\n")
    link = ["-shared", "-fPIC", f"-Wl,--version-script={ROOT}/capi/scriptella.map,-soname,libscriptella.so.0"]
    subprocess.run(["gcc", "-g", "-w", *link, "abi.c", "-o", "abi.so"], cwd=folder, check=True)
    return folder / "abi.so"


def functions_of(library: Path) -> set[str]:
    symbols = subprocess.check_output(["nm", "--dynamic", "--defined-only", library], text=True)
    return set(re.findall(r" T (scriptella_\S+)", symbols))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=Path, help="libscriptella.so")
    parser.add_argument("--header", type=Path, default=ROOT / "include/scriptella/scriptella.h")
    parser.add_argument("--update", action="store_true")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        described = make_library(arguments.header.resolve(), Path(folder))
        if different := functions_of(described) ^ functions_of(arguments.library):
            print("Only one of the header and the library has:", *sorted(different))
            return 1
        if arguments.update:
            portable = ["--no-architecture", "--no-corpus-path", "--no-comp-dir-path", "--no-show-locs", "--no-elf-needed"]
            return subprocess.call(["abidw", *portable, "--type-id-style", "hash", "--out-file", BASELINE, described])
        return subprocess.call(["abidiff", "--no-architecture", BASELINE, described])


if __name__ == "__main__":
    sys.exit(main())
