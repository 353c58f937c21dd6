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

OPTIONS = {
    "Det.limit_side_len": 320,  # by default small images are enlarged to 736 px, which finds the same text
    "Rec.rec_batch_num": 1,  # these two: no line is padded to 320 px or to its neighbour's width
    "Rec.rec_img_shape": [3, 48, 96],
}
ENGINE = {
    "Global.log_level": "error",
    "EngineConfig.onnxruntime.intra_op_num_threads": 1,
    "EngineConfig.onnxruntime.enable_cpu_mem_arena": True,
}
LEAST_CONFIDENCE = 0.85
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

    def read(page_id: str) -> Row:
        if not hasattr(local, "engine"):
            local.engine = RapidOCR(params=ENGINE | OPTIONS)
        image = padded_to_aspect(decode(store.value(page_id, "image")), LONGEST_ASPECT)
        # RapidOCR's own test for upside-down lines also turns some upright ones, which loses one word in fifteen.
        readings = [lines_of(local.engine(image, use_cls=False))]
        if 0 < weight(readings[0]) < LEAST_CONFIDENCE * sum(len(text) for text, _ in readings[0]):
            readings.append(lines_of(local.engine(image.rotate(180), use_cls=False)))
        return {"text": "\n".join(text for text, _ in max(readings, key=weight))}

    with each_in_threads(read, 8) as worker:
        yield worker


def lines_of(result: object) -> list[tuple[str, float]]:
    """Each line with the engine's confidence in it."""
    return list(zip(getattr(result, "txts", None) or (), getattr(result, "scores", None) or (), strict=False))


def weight(lines: list[tuple[str, float]]) -> float:
    return sum(len(text) * confidence for text, confidence in lines)
