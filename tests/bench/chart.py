#!/usr/bin/env python3
"""Draws docs/images/speed.svg from the first table of docs/performance.md."""

import math
import re
from pathlib import Path

DOCS = Path(__file__).resolve().parents[2] / "docs"
WIDTH, ROW, TOP, LEFT, PIXELS_PER_DOUBLING = 760, 26, 44, 190, 62


def headline_rows(page: str) -> list[tuple[str, str, float]]:
    """Workload, peer and ratio."""
    table = re.search(r"(^\|.*\n)+", page, re.MULTILINE)
    assert table
    head, _, *rows = ([cell.strip(" `*") for cell in line.split("|")] for line in table[0].splitlines())
    return [(row[1], row[2], float(row[head.index("Ratio")])) for row in rows]


def chart(rows: list[tuple[str, str, float]]) -> str:
    height = TOP + ROW * len(rows) + 12
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" font-family="sans-serif"'
        ' font-size="13" fill="#222">',
        f'<rect width="{WIDTH}" height="{height}" fill="white"/>',
        '<text x="12" y="22" font-weight="bold">Times faster than the best other tool, on 2 cores (log scale)</text>',
        f'<path d="M{LEFT} {TOP - 8}V{height - 8}" stroke="#888"/>',
    ]
    for index, (workload, peer, ratio) in enumerate(rows):
        y, length = TOP + ROW * index, round(PIXELS_PER_DOUBLING * math.log2(ratio))
        parts += [
            f'<text x="12" y="{y + 13}">{workload}</text>',
            f'<rect x="{LEFT + min(length, 0)}" y="{y}" width="{abs(length)}" height="18" fill="#2a6fb0"/>',
            f'<text x="{LEFT + max(length, 0) + 6}" y="{y + 13}">{ratio:.1f}&#215; {peer}</text>',
        ]
    return "\n".join([*parts, "</svg>\n"])


if __name__ == "__main__":
    (DOCS / "images/speed.svg").write_text(chart(headline_rows((DOCS / "performance.md").read_text())))
