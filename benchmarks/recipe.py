"""The whole recipe against a tuned plain script: from an empty cache, and again with 1% more pages."""

import csv
import hashlib
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import datasets
import numpy as np

from benchmarks.comparison import Comparison, require, timed
from benchmarks.project import ROOT, database, dbt

AS_THE_SCRIPT: dict[str, Any] = {"model_set": "cpu", "layouts": ["published"]}


def write_pairs(path: Path, folders: list[Path], share: float) -> None:
    """The pairs of all folders that are on this share of their pages."""
    rows = []
    for folder in folders:
        with (folder / "pairs.csv").open(encoding="utf-8", newline="") as file:
            rows += [(row["query"], str((folder / row["file"]).resolve()), row["page"]) for row in csv.DictReader(file)]
    pages = sorted({row[1:] for row in rows}, key=lambda page: hashlib.md5(str(page).encode()).digest())
    chosen = set(pages[: round(share * len(pages))])
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("query", "file", "page"), *(row for row in rows if row[1:] in chosen)])


def compare(home: Path, folders: list[Path]) -> Iterator[Comparison]:
    (pairs := home / "pairs" / "pairs.csv").parent.mkdir()
    settings = {"data": [{"path": pairs, "root": "/"}], **AS_THE_SCRIPT}
    write_pairs(pairs, folders, 0.99)
    build, unchanged = (dbt(home, "build", **settings) for _ in range(2))
    with database(home) as tables:
        [(rows, first)] = tables.sql(
            "select count(*), count_if(positive_rank = 1) / count(*) from hard_negatives"
        ).fetchall()

    script = [sys.executable, "-m", "benchmarks.plain_script", str(home / "plain"), str(pairs)]
    theirs, _ = timed(lambda: subprocess.run(script, cwd=ROOT, check=True))
    write_pairs(pairs, folders, 1)
    grown = dbt(home, "build", **settings)
    for title, run in {"From an empty cache": build, "Unchanged": unchanged, "With more pages": grown}.items():
        slowest = sorted(run.seconds.items(), key=lambda node: -node[1])[:8]
        print(f"{title}, {run.wall_seconds:.0f} s:", ", ".join(f"{node} {seconds:.1f} s" for node, seconds in slowest))

    plain = datasets.load_from_disk(home / "plain")
    print(f"Rows: {rows} and {len(plain)}. Positive first: {first:.3f} and {np.mean(plain['is_first']):.3f}.")
    # We put a page's lines in reading order, so the two agree in quality and not in every negative.
    require(abs(rows / len(plain) - 1) < 0.02 and first > np.mean(plain["is_first"]) - 0.02, "rows or ranking quality")
    yield Comparison("recipe_tuned", build.wall_seconds, theirs, 1, "benchmarks/plain_script.py")
    yield Comparison("recipe_again", grown.wall_seconds, theirs, 15, "that run of it, which had 1% fewer pages")
