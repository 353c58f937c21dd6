"""Reads the text of gathered pages with RapidOCR, whose models ship in its wheel."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from importlib.metadata import version
from pathlib import Path

import pyarrow as pa

from python_steps.cache import Row, Shelf, Worker, each_in_threads, fill
from python_steps.pages.images import decode, padded_to_aspect
from python_steps.pages.store import page_store
from python_steps.settings import Settings

# By default small images are enlarged to 736 px, which takes half as long again and finds the same text.
OPTIONS = {"Det.limit_side_len": 320}
LONGEST_ASPECT = 8  # the engine scales by the short side, so a thin strip would become huge


def read_page_texts(settings: Settings, pages: pa.Table) -> pa.Table:
    page_ids = sorted(pages["page_id"].to_pylist())
    shelf = Shelf(settings.cache, "ocr", {"rapidocr": version("rapidocr"), **OPTIONS}, {"text": pa.string()})
    fill(shelf, {page_id: page_id for page_id in page_ids}, partial(reader, settings.cache), "OCR", "pages", "cpus")
    return shelf.table(page_ids, ["key", "text"]).rename_columns(["page_id", "ocr_text"])


@contextmanager
def reader(cache: Path) -> Iterator[Worker]:
    """One single-threaded engine per core: faster than one engine on all cores, and engines keep state."""
    from rapidocr import RapidOCR

    store, local = page_store(cache), threading.local()
    options = {"Global.log_level": "error", "EngineConfig.onnxruntime.intra_op_num_threads": 1, **OPTIONS}

    def read(page_id: str) -> Row:
        if not hasattr(local, "engine"):
            local.engine = RapidOCR(params=options)
        image = padded_to_aspect(decode(store.value(page_id, "image")), LONGEST_ASPECT)
        return {"text": "\n".join(getattr(local.engine(image), "txts", None) or ())}

    with each_in_threads(read, 8) as worker:
        yield worker
