"""Starts each model as the build will run it, on a few of the demo's pages and queries. SQL judges what comes out."""

import os
import platform
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from importlib.metadata import distributions
from itertools import chain, product
from pathlib import Path

import pyarrow as pa

from python_steps.cache import Row, SavedResults, Worker, digest, fill
from python_steps.cache.work import Hardware, computed
from python_steps.demo.pages import Author, Page
from python_steps.inference import languages
from python_steps.inference.encoders.known import known_checkpoint
from python_steps.inference.encoders.vectors import CachedEncoder
from python_steps.runtime.errors import BuildError
from python_steps.runtime.hardware import cores, gpu_names, is_out_of_gpu_memory
from python_steps.runtime.progress import IS_REHEARSAL
from python_steps.runtime.runner import needs
from python_steps.search.ranking import Corpus, rank
from python_steps.settings import Settings
from python_steps.steps.translate.queries import COLUMNS, choose_translator

PAGES = 12
PAGE_SCALE = 2  # which gives a demo page about the pixels of a real one
TRANSLATED_QUERIES = 6
LIBRARIES = {"colpali-engine", "fla-core", "sentence-transformers", "torch", "transformers", "triton", "vllm"}

RATES = {"pages_per_second": pa.float64(), "queries_per_second": pa.float64()}
# `ranks` holds the rank of each query's own page, or null if it was not ranked.
ENCODER_FACTS = {"ranks": pa.list_(pa.int64()), **RATES}
ENCODER_SCHEMA = pa.schema(
    dict.fromkeys(["role", "model", "query_prefix", "trained_prefix"], pa.string()) | ENCODER_FACTS
)
ATTEMPT = dict.fromkeys(["query", "language"], pa.string()) | COLUMNS | languages.COLUMNS
TRANSLATOR_FACTS = {"attempts": pa.list_(pa.struct(ATTEMPT)), "queries_per_second": pa.float64()}
TRANSLATOR_SCHEMA = pa.schema({"model": pa.string(), **ATTEMPT, "queries_per_second": pa.float64()})


def try_encoders(settings: Settings) -> pa.Table:
    """One row per role."""
    rows = []
    for role in ("page_encoder", "retriever", "dense_retriever"):
        if getattr(settings, role) and role not in settings.unchecked_models:
            encoder = CachedEncoder(settings, role)
            known = known_checkpoint(encoder.checkpoint)
            trial = partial(encoder_trial, settings, role)
            rows.append(
                {"role": role, "model": encoder.checkpoint.name, "query_prefix": encoder.query_prefix}
                | {"trained_prefix": known and known.query_prefix}
                | once(settings, role, encoder.signature | encoder.query_signature, ENCODER_FACTS, trial, "gpus")
            )
    return pa.Table.from_pylist(rows, ENCODER_SCHEMA)


@needs("settings", TRANSLATOR_SCHEMA)
def try_translator(settings: Settings, wanted: pa.Table) -> pa.Table:
    """One row per query and `wanted` language."""
    codes = {row["language"]: row["lang"] for row in wanted.sort_by("lang").to_pylist()}
    signature = {"model": settings.translator, "languages": codes, **choose_translator(settings).signature}
    facts = once(settings, "translator", signature, TRANSLATOR_FACTS, partial(translator_trial, settings, codes))
    model = settings.translator if settings.translator_url else str(settings.translator).rpartition("@")[0]
    rows = [attempt | facts | {"model": model} for attempt in facts["attempts"]]
    return pa.Table.from_pylist(rows, TRANSLATOR_SCHEMA)


def once(
    settings: Settings, role: str, signature: Row, columns: Row, trial: Callable[[], Row], on: Hardware | None = None
) -> Row:
    """The facts of a trial, which is repeated only for another model, machine or library."""
    libraries = {item.name: item.version for item in distributions() if item.name.replace("_", "-") in LIBRARIES}
    machine = [platform.machine(), cores(), gpu_names(), os.environ.get("CUDA_VISIBLE_DEVICES"), settings.ray_address]
    key = digest(role, signature, libraries, machine, [page.questions[0] for page in trial_pages()], PAGE_SCALE)
    saved = SavedResults(
        settings.cache, "model_trials", {"model": signature["model"], "columns": list(columns)}, columns
    )

    def compute(_: list[str]) -> list[Row]:
        with explained(role, signature["model"]):
            return [trial()]

    fill(saved, {key: role}, lambda: nullcontext(Worker(compute, 1)), f"Trying the {role}", "models", on)
    return saved.row(key)


@contextmanager
def explained(role: str, model: str) -> Iterator[None]:
    """Libraries fail in many ways on a model or a machine that does not fit them."""
    try:
        yield
    except (BuildError, OSError):
        raise
    except Exception as error:
        if is_out_of_gpu_memory(error):
            raise BuildError(
                f"The {role} {model} does not fit the GPU's free memory. End what else uses the card, name a "
                f"smaller {role}, or set model_set: cpu."
            ) from error
        raise BuildError(f"The {role} {model} does not run here. {type(error).__name__}: {error}") from error


def trial_pages() -> list[Page]:
    """Each is about another organisation and another topic, so any retriever can tell them apart."""
    author, pages = Author(seed=0), list[Page]()
    while len(pages) < PAGES:
        page = author.page()
        if all(page.title != other.title and page.topic != other.topic for other in pages):
            pages.append(page)
    return pages


def encoder_trial(settings: Settings, role: str) -> Row:
    pages = trial_pages()
    queries = [page.questions[0] for page in pages]
    with empty_folder(settings.folder / "trial") as scratch:
        encoder = CachedEncoder(settings, role, scratch)
        texts = [f"{page.title}\n{page.text}" for page in pages]
        keys = list(map(digest, texts))
        images = [] if encoder.family.reads_text else [page.canvas.to_image(PAGE_SCALE) for page in pages]

        def encode_pages(count: int = PAGES) -> SavedResults:
            if encoder.family.reads_text:
                return encoder.encode_page_texts(texts[:count])
            return encoder.encode_images(dict(zip(keys, images[:count], strict=False)), lambda: nullcontext(list))

        facts: Row = {"pages_per_second": rate(encode_pages)}
        if role == "page_encoder":
            return facts
        facts["queries_per_second"] = rate(lambda count: encoder.encode_queries(queries[:count]))

        corpus = Corpus({key: key for key in sorted(keys)}, encode_pages)
        asked = pa.table({"pair_id": keys, "query": queries, "positive_page_ids": [[key] for key in keys]})
        rankings = rank(encoder, corpus, asked, pa.table({"page_id": keys, "page_key": range(PAGES)}), PAGES)
        best = rankings.read_all()["page_keys"].to_pylist()
    return facts | {"ranks": [found.index(own) + 1 if own in found else None for own, found in enumerate(best)]}


@contextmanager
def empty_folder(folder: Path) -> Iterator[Path]:
    """At a fixed place, so that what a killed trial left there is removed by the next."""
    shutil.rmtree(folder, ignore_errors=True)
    before = IS_REHEARSAL.set(True)
    try:
        yield folder
    finally:
        IS_REHEARSAL.reset(before)
        shutil.rmtree(folder, ignore_errors=True)


def rate(encode_first: Callable[[int], object]) -> float:
    """Items per second. The first item is not timed, since it loads the model and compiles its kernels."""
    encode_first(1)
    started = time.perf_counter()
    encode_first(PAGES)
    return (PAGES - 1) / (time.perf_counter() - started)


def translator_trial(settings: Settings, codes: dict[str, str]) -> Row:
    items = list(product([page.questions[0] for page in trial_pages()[:TRANSLATED_QUERIES]], codes))
    with choose_translator(settings).start() as worker:
        started = time.perf_counter()
        results = list(chain.from_iterable(computed(worker, items)))
        seconds = time.perf_counter() - started
    rows = [
        {"query": query, "language": name, **(row or {})} for (query, name), row in zip(items, results, strict=True)
    ]
    with languages.detector() as detector:
        found = detector.compute(
            [languages.Attempt(row["query"], row["translation"], codes[row["language"]]) for row in rows]
        )
    attempts = [row | (detected or {}) for row, detected in zip(rows, found, strict=True)]
    return {"attempts": attempts, "queries_per_second": len(items) / seconds}
