"""Reads the text of gathered pages, or what their text layer leaves out of it."""

from contextlib import AbstractContextManager, nullcontext
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa

from python_steps.cache import Row, SavedResults, Worker, digest, fill
from python_steps.cache.signatures import signature_of
from python_steps.inference import ocr
from python_steps.inference.ocr.lines import Line
from python_steps.inference.ocr.picture import read_picture
from python_steps.pages import store
from python_steps.pages.images import decode, padded_to_aspect
from python_steps.runtime.hardware import cores
from python_steps.runtime.processes import in_processes
from python_steps.runtime.runner import needs
from python_steps.settings import Settings

VERSION = 2  # raise it when the code here or in `ocr` gives other text
LONGEST_ASPECT = 8  # the engine scales by the short side, so a thin strip would become huge
COLUMNS = {"ocr_text": pa.string(), "unread_lines": pa.int64()}


def saved_ocr(cache: Path) -> SavedResults:
    signature = signature_of([ocr], ["rapidocr", "onnxruntime", "opencv-python-headless", "pyspellchecker", "regex"])
    signature |= {"version": VERSION, "longest_aspect": LONGEST_ASPECT, "pages": store.SIGNATURE}
    return SavedResults(cache, "ocr", signature, COLUMNS)


@needs("pages", pa.schema({"page_id": pa.string(), **COLUMNS}))
def read_page_texts(settings: Settings, pages: pa.Table) -> pa.Table:
    """Each page's whole text, with the number of its lines that are in a script that OCR cannot read."""
    rows = pages.sort_by("page_id").to_pylist()
    layers = {row["page_id"]: [Line(**line) for line in row.get("layer_lines") or ()] for row in rows}
    wanted = {digest(*page): page for page in layers.items()}
    saved = saved_ocr(settings.cache)
    fill(saved, wanted, partial(reader, settings.cache), "OCR", "pages", "cpus")
    return saved.table(wanted, list(COLUMNS)).add_column(0, "page_id", pa.array(list(layers), pa.string()))


def reader(cache: Path) -> AbstractContextManager[Worker]:
    """In processes: a tenth of the work is Python's, which in threads would leave most of a large machine idle."""
    gathered = store.page_store(cache)

    def compute(pages: list[tuple[str, list[Line]]]) -> list[Row]:
        return in_processes(read_page, ((gathered.value(page_id, "image"), layer) for page_id, layer in pages), 1)

    return nullcontext(Worker(compute, 8 * cores()))


def read_page(page: tuple[bytes, list[Line]]) -> Row:
    content, layer = page
    image = padded_to_aspect(decode(content), LONGEST_ASPECT)
    return dict(zip(COLUMNS, read_picture(np.ascontiguousarray(np.asarray(image)[..., ::-1]), layer), strict=True))
