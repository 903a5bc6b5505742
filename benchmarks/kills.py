"""Durability: any loss or half-written file fails an assertion."""

import tempfile
from pathlib import Path

from benchmarks.measure import row, table
from tests.kills import survive_kills

KILLS = 50


def run():
    table("Acknowledged, and kept", "kills", "uploads", "edits", "sweep scores")
    with tempfile.TemporaryDirectory() as folder:
        row(KILLS, *survive_kills(Path(folder), KILLS))
