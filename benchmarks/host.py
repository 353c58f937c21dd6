"""`python -m benchmarks.host PAIRS [QUESTIONS]`: how fast this machine could feed a GPU that took no time.

Each step runs its own code, but a stand-in takes the place of the model's networks and of the scoring.
"""

import resource
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any
from unittest.mock import patch

import numpy as np
import pyarrow as pa
import torch
from colpali_engine.models import ColQwen3_5Processor
from onnxruntime import InferenceSession
from transformers import SiglipImageProcessor

from benchmarks.project import collections
from benchmarks.random_models import save_processor
from benchmarks.synthetic import empty_model, encoder_of, name, random_search
from python_steps.cache.work import computed
from python_steps.inference.encoders import colpali, two_towers
from python_steps.inference.encoders.vectors import feeding, stored_vectors
from python_steps.pages.documents import DocumentPage, count_pdf_pages, render
from python_steps.pages.images import content_id, decode, to_png
from python_steps.pages.locations import Location, page_loader
from python_steps.runtime.hardware import cores
from python_steps.search.maxsim import Ranking, Searcher
from python_steps.search.ranking import Corpus, rank
from python_steps.search.tiling import Tiling
from python_steps.steps.gather.page_text import read_page

PAGES, OCR_PAGES, CACHE_FILES, PAGE_TOKENS = 128, 16, 3500, 768


def core_seconds(work: Callable[[], object]) -> tuple[float, float]:
    """Of all threads together, and by the clock."""
    started = time.process_time(), time.perf_counter()
    work()
    return time.process_time() - started[0], time.perf_counter() - started[1]


def saved_pages(home: Path, folders: list[Path]) -> list[Location]:
    """Pages from all over the PDFs, at 150 dpi. Every other one is a JPEG."""
    pdfs = sorted(pdf for folder in folders for pdf in folder.glob("*.pdf"))
    pages = [DocumentPage(pdf, at + 1) for pdf in pdfs for at in range(count_pdf_pages(pdf))]
    saved = []
    for at, rendered in enumerate(render(pages[:: max(len(pages) // PAGES, 1)][:PAGES], 150)):
        if isinstance(rendered, tuple):
            path = home / f"{at}.{'png' if at % 2 else 'jpg'}"
            path.write_bytes(to_png(rendered[0])) if at % 2 else rendered[0].save(path, quality=85)
            saved.append(Location(str(path), -1, 0, content_id(path.read_bytes())))
    return saved


def feed_encoders(home: Path, pages: list[Location]) -> None:
    save_processor(home / "evie", 16)
    siglip = SimpleNamespace(processor=SiglipImageProcessor(size={"height": 384, "width": 384}))
    processor = ColQwen3_5Processor.from_pretrained(home / "evie", max_num_visual_tokens=PAGE_TOKENS)
    ways = {
        "SigLIP": (partial(two_towers.Adapter.prepare_pages, siglip), torch.ones(1, 1152), 64),  # type: ignore[arg-type]
        "EVIE": (
            partial(colpali.Adapter.prepare_pages, SimpleNamespace(processor=processor, most_pixels=None)),  # type: ignore[arg-type]
            torch.ones(PAGE_TOKENS, 128),
            16,
        ),
    }
    for model, (prepare, vectors, size) in ways.items():
        encoder: Any = SimpleNamespace(prepare_pages=prepare, encode_pages=lambda _, given=[vectors] * size: given)
        with page_loader(decode) as load, feeding(encoder, load, size) as worker:
            whole = (pages * 4)[: 4 * len(pages) // size * size]
            used, waited = core_seconds(lambda: list(computed(worker, whole)))  # noqa: B023
        print(f"{model}: {len(whole) / used:.0f} pages per core-second, on {used / waited:.1f} of {cores()} cores")


def feed_ocr(pages: list[Location]) -> None:
    run, in_networks = InferenceSession.run, [0.0]

    def counted(*arguments: Any) -> Any:
        started = time.process_time()
        outputs = run(*arguments)
        in_networks[0] += time.process_time() - started
        return outputs

    contents = [Path(page.path).read_bytes() for page in pages[:: len(pages) // OCR_PAGES]]
    read_page((contents[0], []))
    with patch.object(InferenceSession, "run", counted):
        used, _ = core_seconds(lambda: [read_page((content, [])) for content in contents])
    whole, outside = used / len(contents), (used - in_networks[0]) / len(contents)
    print(f"OCR: {whole:.2f} core-seconds a page, of which {outside:.2f} outside its networks")


def feed_slabs(home: Path) -> None:
    """With as many files as the vectors of vdr_500k, each of four pages."""
    saved = encoder_of(home, empty_model(home)).page_vectors
    for file in range(CACHE_FILES):
        rows = [
            {"key": f"{file}:{at}", "dimensions": 128, "values": np.full((PAGE_TOKENS - at) * 128, file, np.uint16)}
            for at in range(4)
        ]
        saved.add([pa.RecordBatch.from_pylist(rows, saved.schema)])
    pages = stored_vectors(saved, saved.keys())
    used, _ = core_seconds(lambda: all(pages.slabs(Tiling.for_device(torch.device("cuda")).slab)))
    print(f"Slabs: {pages.lengths.sum() / used / 1e6:.1f} M tokens per core-second, from {CACHE_FILES:,} files")


def rank_without_scoring(home: Path, questions: int) -> None:
    """The ranking step's own time and memory, with 385,000 pages and lists of 100."""
    pages = 385_000
    encoder, texts = random_search(home, [1] * questions, [1] * pages, 2), list(map(name, range(questions)))
    ids = {page_id: page_id for page_id in map(name, range(pages))}
    asked = pa.table({"pair_id": texts, "query": texts, "positive_page_ids": [[name(0)]] * questions})
    numbers = pa.table({"page_id": list(ids), "page_key": range(pages)})

    def search(_: Searcher, queries: Any, positives: Any, depth: int) -> Ranking:
        shape = len(queries), depth
        return Ranking(np.zeros(shape, np.int64), np.zeros(shape, np.float32), [np.zeros(1)] * len(queries))

    with patch.object(Searcher, "search", search):
        used, _ = core_seconds(
            lambda: sum(map(len, rank(encoder, Corpus(ids, lambda: encoder.page_vectors), asked, numbers, 100)))
        )
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    print(
        f"Ranking {questions:,} questions without scoring: {used:.0f} core-seconds, and {peak:.1f} GB in this process"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        rank_without_scoring(Path(scratch, "ranking"), int(sys.argv[2]) if sys.argv[2:] else 499_704)
        feed_slabs(Path(scratch, "slabs"))
        real_pages = saved_pages(Path(scratch), collections(Path(sys.argv[1])))
        feed_encoders(Path(scratch), real_pages)
        feed_ocr(real_pages)
