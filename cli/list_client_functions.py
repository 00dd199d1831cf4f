#!/usr/bin/env python3
"""Prints a line for client_libraries.cpp for each function of libpq and libmongoc that the object files call.

Usage: list_client_functions.py NM ARCHIVE
"""

import subprocess
import sys

LIBRARIES = {"PQ": "libpq.so.5", "mongoc_": "libmongoc-1.0.so.0"}

symbols = subprocess.check_output([sys.argv[1], "--undefined-only", sys.argv[2]], text=True).split()
for name in sorted(set(symbols)):
    for prefix, library in LIBRARIES.items():
        if name.startswith(prefix) and name.isidentifier():
            print(f'SCRIPTELLA_FORWARD("{library}", {name})')
