"""`python -m benchmarks.features PAIRS [SIZE...]`: a folder of PDFs without queries, from the forecast to the scores.

The PDFs are made of pages that are drawn by lot from those in PAIRS.
"""

import random
import sys
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

import pypdfium2 as pdfium

from benchmarks.forecast import show_forecast
from benchmarks.project import collections, database, dbt

SETTINGS: dict[str, Any] = {
    "model_set": "cpu",
    "ocr": False,  # `recipe` times it, and it would hide all else
    "judge": "cross-encoder/ms-marco-MiniLM-L6-v2",
    "splits": {"test": 0.3},
    "evaluate": ["sentence-transformers/all-MiniLM-L6-v2"],
}
FEATURES = {
    "Trials of the models": ["encoder_trials", "reader_trials"],
    "Identify and render": ["found_files", "named_files", "file_pages"],
    "Gather": ["gathered_own_pages", "gathered_pages"],
    "Embed and cluster": ["writing_clusters", "page_clusters"],
    "Write": ["raw_queries"],
    "Detect languages": ["page_languages", "query_languages"],
    "Encode and rank": ["check_rankings", "rankings"],
    "Judge": ["judge_scores"],
    "Evaluate": ["eval_rankings"],
    "Export": ["export"],
    "Report": ["report"],
}


class Size(NamedTuple):
    pdfs: int
    pages_each: int
    written_queries: int | None


SIZES = {"small": Size(10, 4, None), "large": Size(1000, 1, 100)}


def write_pdfs(folder: Path, sources: list[Path], size: Size) -> None:
    documents = [pdfium.PdfDocument(pdf) for source in sources for pdf in sorted(source.rglob("*.pdf"))]
    step = size.pages_each
    starts = [(document, first) for document in documents for first in range(0, len(document) - step + 1, step)]
    folder.mkdir()
    for at, (document, first) in enumerate(random.Random(0).sample(starts, size.pdfs)):
        (part := pdfium.PdfDocument.new()).import_pages(document, list(range(first, first + step)))
        part.save(folder / f"{at}.pdf")


def measure(home: Path, sources: list[Path], size: Size) -> None:
    write_pdfs(home / "pdfs", sources, size)
    settings = SETTINGS | {"data": [home / "pdfs"], "written_queries": size.written_queries}
    forecast = show_forecast(home, **settings)
    first, second, test = (dbt(home, command, **settings) for command in ("build", "build", "test"))
    with database(home) as tables:
        counts = [
            f"(select count(*) from {table}) as {table}" for table in ("query_requests", "verdicts", "train_pairs")
        ]
        print(tables.sql(f"select {', '.join(counts)}"))

    timings = {feature: sum(first.seconds[step] for step in steps) for feature, steps in FEATURES.items()}
    timings["All else"] = first.wall_seconds - sum(timings.values())
    runs = {"The forecast": forecast, "The first build": first, "A second one": second, "dbt test": test}
    for what, seconds in (timings | {title: run.wall_seconds for title, run in runs.items()}).items():
        print(f"{seconds:7.1f} s  {what}")


if __name__ == "__main__":
    for name in sys.argv[2:] or SIZES:
        print(f"{name}: {SIZES[name]}", flush=True)
        with tempfile.TemporaryDirectory() as scratch:
            measure(Path(scratch), collections(Path(sys.argv[1])), SIZES[name])
