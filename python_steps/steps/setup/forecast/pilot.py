"""Times the build's own steps on a sample of its pages, in an empty cache."""

import shutil
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from python_steps.cache import Row, digest
from python_steps.cache.fill import RAY_ADDRESS
from python_steps.inference.encoders.vectors import CachedEncoder, stored_vectors
from python_steps.pages import facts
from python_steps.pages.images import decode
from python_steps.pages.locations import Location, locations, page_loader
from python_steps.pages.store import gather_pages
from python_steps.runtime.folders import files_in
from python_steps.runtime.hardware import device, fast_dtype
from python_steps.runtime.progress import IS_REHEARSAL
from python_steps.runtime.runner import needs
from python_steps.search.ranking import gathered_corpus
from python_steps.settings import Settings
from python_steps.steps.gather.page_text import read_page_texts
from python_steps.steps.mine.judge import Case, choose_judge
from python_steps.steps.read.named_files import PAGES, identify_files, read_file_pages
from python_steps.steps.report.page_files import write_pictures
from python_steps.steps.setup.reader_trials import time_reader
from python_steps.steps.setup.trials import PAGE_SCALE, trial_pages
from python_steps.steps.write.queries import choose_writer
from python_steps.steps.write.requests import Request

# `seconds_per_page` is what a query takes for each page that it is ranked against. `gives` is queries per request.
RATE = dict.fromkeys(["start_seconds", "seconds_each", "seconds_per_page", "bytes_each", "gives"], pa.float64())
RATES = pa.schema({"step": pa.string(), **RATE})
RENDERS = pa.unify_schemas([PAGES, pa.schema(RATE)])
FEW, SOME = 16, 32  # pages, for the steps that take seconds for each
CORPUS_SIZES = (200, 800)


def in_scratch(settings: Settings) -> Settings:
    IS_REHEARSAL.set(True)
    RAY_ADDRESS.set(None)  # starting Ray's workers would take longer than the sample
    return settings.model_copy(update={"database": str(settings.folder / "pilot" / "pilot.duckdb")})


def spread(items: Sequence[Any], most: int) -> list[Any]:
    return [items[at] for at in np.linspace(0, len(items), min(most, len(items)), endpoint=False).astype(int)]


def timed(scratch: Settings, items: Sequence[Any], work: Callable[[Any], object]) -> Row:
    """The first item also starts the step, so it is timed apart."""
    marks = []
    for part in ([], items[:1], items[1:] or items):
        if part:
            work(part)
        marks.append((time.perf_counter(), sum(path.stat().st_size for path in files_in(scratch.cache))))
    (before, _), (started, size), (ended, final_size) = marks
    rest = max(len(items) - 1, 1)
    return {
        "start_seconds": started - before,
        "seconds_each": (ended - started) / rest,
        "bytes_each": (final_size - size) / rest,
    }


@needs("pages", RENDERS)
def render_sample(settings: Settings, pages: pa.Table) -> pa.Table:
    """As `file_pages`, with the rate of rendering in each row. A row without a file stands for pages drawn by us."""
    scratch = in_scratch(settings)
    shutil.rmtree(scratch.cache.parent, ignore_errors=True)
    scratch.cache.mkdir(parents=True)
    if pages["source_file"].null_count:
        paths = [str(scratch.cache.parent / f"{at}.png") for at in range(len(trial_pages()))]
        for path, page in zip(paths, trial_pages(), strict=True):
            page.canvas.to_image(PAGE_SCALE).save(path)
        files = identify_files(scratch, pa.table({"source_file": paths}))
        pages = files.append_column("page", pa.repeat(1, len(files)))
    in_pdfs = [row for row in pages.to_pylist() if row["is_pdf"]]
    rate = timed(scratch, in_pdfs, lambda rows: read_file_pages(scratch, pa.Table.from_pylist(rows))) if in_pdfs else {}
    return pa.Table.from_pylist([row | rate for row in read_file_pages(scratch, pages).to_pylist()], RENDERS)


@needs("pages", RATES)
def time_steps(settings: Settings, pages: pa.Table, styles: pa.Table) -> pa.Table:
    """One row per step. A model in `unchecked_models` is left out."""
    scratch, rows = in_scratch(settings), pages.to_pylist()
    rates = [
        *time_pages(scratch, rows, pages.schema),
        *time_models(scratch, rows, locations(pages), styles.to_pylist()),
    ]
    shutil.rmtree(scratch.cache.parent)
    return pa.Table.from_pylist([rate | {"step": step} for step, rate in rates], RATES)


def time_pages(scratch: Settings, rows: list[Row], schema: pa.Schema) -> Iterator[tuple[str, Row]]:
    """Also gives each row its `text`."""
    table = partial(pa.Table.from_pylist, schema=schema)

    def read(part: list[Row]) -> None:
        for row, text in zip(part, read_page_texts(scratch, table(part))["ocr_text"].to_pylist(), strict=True):
            row["text"] = text

    def draw(part: list[Row]) -> None:
        write_pictures(scratch.cache, scratch.cache, locations(table(part)))

    with page_loader(facts.appearance) as load:
        yield "identify pages", timed(scratch, list(locations(table(rows)).values()), load)
    yield "gather pages", timed(scratch, rows, lambda part: gather_pages(scratch, table(part)))
    yield "draw the report", timed(scratch, spread(rows, SOME), draw)
    if unread := sorted((row for row in rows if row["needs_ocr"]), key=lambda row: row["page_id"]):
        yield "OCR", timed(scratch, unread, read)


def time_models(
    scratch: Settings, rows: list[Row], places: Mapping[str, Location], styles: list[Row]
) -> Iterator[tuple[str, Row]]:
    def is_timed(role: str) -> bool:
        return bool(getattr(scratch, role)) and role not in scratch.unchecked_models

    queries = [row["query"] for row in rows if row["query"]]
    for role, step in (("page_encoder", "encode pages to cluster"), ("dense_retriever", "encode pages to search")):
        if is_timed(role):
            yield step, time_images(scratch, role, places)
    if is_timed("query_writer") and (asked := spread([row for row in rows if row["is_for_writer"]], SOME)):
        # As in a build, most requests find their document's subject known.
        requests = [Request(row["page_id"], 0, "English", "report.pdf", "", row["text"], styles) for row in asked]
        rate, replies = time_reader(choose_writer(scratch, scratch.cache), requests)
        written = [query["query"] for reply in replies for query in reply.get("queries") or ()]
        queries += written
        yield "write queries", rate | {"gives": len(written) / len(requests)}
    queries = spread(sorted(set(queries), key=len), SOME) or [page.questions[0] for page in trial_pages()]
    if is_timed("judge"):
        cases = [Case(queries[at % len(queries)], row["page_id"], row["text"]) for at, row in enumerate(rows)]
        yield "judge", time_reader(choose_judge(scratch, scratch.cache), spread(cases, SOME))[0]
    if is_timed("retriever"):
        yield from time_retriever(scratch, rows, queries)


def time_images(scratch: Settings, role: str, places: Mapping[str, Location]) -> Row:
    encoder = CachedEncoder(scratch, role, scratch.cache / role)  # two roles may have one model
    sample = spread(list(places.items()), FEW + 1)
    return timed(scratch, sample, lambda part: encoder.encode_images(dict(part), partial(page_loader, decode)))


def time_retriever(scratch: Settings, rows: list[Row], queries: list[str]) -> Iterator[tuple[str, Row]]:
    from python_steps.search.maxsim import Searcher

    encoder = CachedEncoder(scratch, "retriever")
    yield (
        "encode pages",
        timed(scratch, rows, lambda part: gathered_corpus(encoder, pa.Table.from_pylist(part)).encode()),
    )
    yield "encode queries", timed(scratch, queries, encoder.encode_queries)
    keys = list(gathered_corpus(encoder, pa.Table.from_pylist(rows)).keys.values())
    if not (keys := [key for key in keys if key in encoder.page_vectors]):
        return
    asked = stored_vectors(encoder.query_vectors, list(map(digest, queries)))

    def seconds(size: int) -> float:
        """For one query, among the sample's pages repeated."""
        corpus = stored_vectors(encoder.page_vectors, [keys[at % len(keys)] for at in range(size)])
        searcher, started = Searcher(corpus, device(), fast_dtype()), time.perf_counter()
        searcher.search(asked, [[]] * len(asked), scratch.candidate_depth)
        return (time.perf_counter() - started) / len(asked)

    slope, intercept = np.polyfit(CORPUS_SIZES, list(map(seconds, CORPUS_SIZES)), 1)
    yield "rank pages", {"seconds_each": max(intercept, 0), "seconds_per_page": max(slope, 0)}
