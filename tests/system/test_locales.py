"""A host's locale changes no result: the conformance cases pass in a process that has adopted another one."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

CONFORMANCE = Path(__file__).resolve().parents[1] / "conformance"
FOLDERS = ["copy", "csv", "expressions", "field", "flatten", "json", "mongodb", "postgresql", "sql", "text"]
# Loaded into the program, it does what a desktop host does at its start. A locale that is missing ends the process.
ADOPT_LOCALE = """
#include <locale>
static const std::locale before = std::locale::global(std::locale(std::locale("NAME"), "C", std::locale::messages));
"""


@pytest.mark.parametrize(("language", "charset"), [("de_DE", "UTF-8"), ("tr_TR", "ISO-8859-9")])
def test_conformance_in_locale(language, charset, tmp_path):
    name = f"{language}.{charset}"
    subprocess.run(["localedef", "-i", language, "-f", charset, tmp_path / name], check=True)
    compile_library = ["c++", "-shared", "-fPIC", "-x", "c++", "-", "-o", tmp_path / "adopt.so"]
    subprocess.run(compile_library, input=ADOPT_LOCALE.replace("NAME", name), text=True, check=True)
    host = tmp_path / "scriptella"
    host.write_text(f'#!/bin/sh\nLOCPATH={tmp_path} LD_PRELOAD={tmp_path}/adopt.so exec "{os.environ["SCRIPTELLA_EXE"]}" "$@"\n')
    host.chmod(0o755)

    command = [sys.executable, CONFORMANCE / "run.py", "--exe", host, *(CONFORMANCE / folder for folder in FOLDERS)]
    ran = subprocess.run(command, capture_output=True, text=True, check=False)

    assert ran.returncode == 0, ran.stdout + ran.stderr
