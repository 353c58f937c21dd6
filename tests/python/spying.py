"""A small corpus that passes through every heavy step, and builds of it that are watched item by item."""

import csv
import os
from collections import Counter
from pathlib import Path

from builds import Build

from python_steps.demo.canvas import to_pdf
from python_steps.demo.pages import Author

BATCH = 4  # the most that spy/sitecustomize.py lets a batch hold


def add_pages(folder, seed, count):
    with (folder / "pairs.csv").open("a", newline="") as file:
        for at, page in enumerate(Author(seed).pages(count)):
            page.canvas.to_image().save(folder / f"{seed}-{at}.jpg")
            csv.writer(file).writerow([page.questions[0], f"{seed}-{at}.jpg", ""])


def write_corpus(folder):
    """Twelve scans and a PDF of twelve pages. Returns the settings."""
    folder.mkdir()
    pages = Author(seed=4).pages(12)
    (folder / "report.pdf").write_bytes(to_pdf([page.canvas for page in pages]))
    with (folder / "pairs.csv").open("w", newline="") as file:
        rows = [[page.questions[0], "report.pdf", at + 1] for at, page in enumerate(pages)]
        csv.writer(file).writerows([["query", "file", "page"], *rows])
    add_pages(folder, 5, 12)
    translation = {"translated_queries": 6, "languages": ["fr"], "translator": "google/flan-t5-base"}
    return {"data": [folder], "model_set": "cpu", "clusters": 3, **translation}


class Watched(Build):
    @property
    def log(self):
        return self.home / "spy.log"

    def spy(self, strike=None):
        """The environment of a watched build."""
        self.home.mkdir(exist_ok=True)
        Path(f"{self.log}.struck").unlink(missing_ok=True)
        path = os.pathsep.join([str(Path(__file__).with_name("spy")), str(self.project)])
        return {"PYTHONPATH": path, "SPY_LOG": str(self.log)} | ({"SPY_STRIKE": strike} if strike else {})

    @property
    def was_struck(self):
        return Path(f"{self.log}.struck").exists()

    def computed(self):
        """(kind, key, process) per item."""
        return [tuple(line.split()) for line in self.log.read_text().splitlines()] if self.log.exists() else []

    def computed_twice(self):
        times = Counter((kind, key) for kind, key, _ in self.computed())
        return Counter(kind for kind, _ in (times - Counter(times.keys())).elements())

    def rebuild(self, settings):
        """How many items of each kind a plain build computes."""
        self.log.unlink(missing_ok=True)
        self.dbt("build", settings=settings, env=self.spy())
        return Counter(kind for kind, *_ in self.computed())
