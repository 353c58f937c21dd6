"""Tries the query writer and the judge on a few of the demo's pages. SQL judges what comes out."""

import time
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from itertools import chain
from pathlib import Path

import pyarrow as pa

from python_steps.cache import Row, Worker, fill
from python_steps.cache.work import computed
from python_steps.demo.pages import Page
from python_steps.inference.chat_models import Model
from python_steps.pages.images import to_png
from python_steps.pages.store import page_store, stored_row
from python_steps.runtime.runner import needs
from python_steps.settings import Settings
from python_steps.steps.mine.judge import Case, choose_judge
from python_steps.steps.setup.trials import PAGE_SCALE, empty_folder, once, trial_pages
from python_steps.steps.write.queries import choose_writer
from python_steps.steps.write.requests import Request

PAGES = 6
STYLE = {"style": "fact_question", "wording": "A question about one fact."}
SENTENCE = "In 2021 the board of {page.title} spent $4.2 million on a new study of its {page.topic}."
FACTS = {"tried": pa.int64(), "passed": pa.int64(), "pages_per_second": pa.float64()}
SCHEMA = pa.schema({"role": pa.string(), "model": pa.string(), **FACTS})

Choose = Callable[[Settings, Path], Model]


@needs("settings", SCHEMA)
def try_readers(settings: Settings) -> pa.Table:
    """One row per role, with how many of the pages it `passed`."""
    rows = []
    for role, choose, trial in (("query_writer", choose_writer, writer_trial), ("judge", choose_judge, judge_trial)):
        if (pinned := getattr(settings, role)) and role not in settings.unchecked_models:
            model = choose(settings, settings.cache)
            signature = {"model": pinned, "sentence": SENTENCE, **model.signature}
            facts = once(settings, role, signature, FACTS, partial(trial, settings), model.spread_over)
            name = pinned if getattr(settings, f"{role}_url") else pinned.rpartition("@")[0]
            rows.append({"role": role, "model": name} | facts)
    return pa.Table.from_pylist(rows, SCHEMA)


def writer_trial(settings: Settings) -> Row:
    """A page is passed if it gets a query. A writer that reads only text needs a longer sentence than the page has."""
    pages = trial_pages()[:PAGES]
    requests = [
        Request(page.title, 0, "English", "report.pdf", page.title, SENTENCE.format(page=page), [STYLE])
        for page in pages
    ]
    rows, rate = run(settings, choose_writer, pages, requests)
    return {"tried": PAGES, "passed": sum(bool(row.get("queries")) for row in rows), "pages_per_second": rate}


def judge_trial(settings: Settings) -> Row:
    """A page is passed if it scores higher for its own query than the next page does."""
    pages = trial_pages()[:PAGES]
    shown = [(own, page) for at, own in enumerate(pages) for page in (own, pages[at - 1])]
    cases = [Case(own.questions[0], page.title, f"{page.title}\n{page.text}") for own, page in shown]
    rows, rate = run(settings, choose_judge, pages, cases)
    scores = [row.get("score") or 0 for row in rows]
    passed = sum(own > other for own, other in zip(scores[::2], scores[1::2], strict=True))
    return {"tried": PAGES, "passed": passed, "pages_per_second": rate}


def run(settings: Settings, choose: Choose, pages: list[Page], items: list) -> tuple[list[Row], float]:
    """The result of each item, and the items per second. Here a page's id is its title."""

    def draw(batch: list[Page]) -> list[Row]:
        return [stored_row(to_png(page.canvas.to_image(PAGE_SCALE))) for page in batch]

    with empty_folder(settings.folder / "trial") as scratch:
        by_title = {page.title: page for page in pages}
        fill(page_store(scratch), by_title, lambda: nullcontext(Worker(draw, PAGES)), "Drawing pages", "pages")
        times, rows = time_reader(choose(settings, scratch), items)
    return rows, 1 / times["seconds_each"]


def time_reader(model: Model, items: list) -> tuple[Row, list[Row]]:
    """The seconds to start it and for each item, and the results."""
    before = time.perf_counter()
    with model.start() as worker:
        started = time.perf_counter()
        rows = [row or {} for row in chain.from_iterable(computed(worker, items))]
        return {"start_seconds": started - before, "seconds_each": (time.perf_counter() - started) / len(items)}, rows
