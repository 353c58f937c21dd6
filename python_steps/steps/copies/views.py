"""The fingerprints that a benchmark's page would have if it were turned, or cut, or less cut than it is."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import pyarrow as pa
from PIL import Image

from python_steps.cache import Row, Worker, fill
from python_steps.pages import facts
from python_steps.pages.fingerprints import THUMBNAIL_SIDE, fingerprint
from python_steps.pages.images import decode_grey
from python_steps.pages.locations import locations, page_loader
from python_steps.runtime.hardware import cores
from python_steps.runtime.runner import needs
from python_steps.settings import Settings
from python_steps.steps.copies.pictures import comparisons

CUT = 0.02
SIDE = 2 * THUMBNAIL_SIDE
EDGES = ((1, 0, 0, 0), (0, 1, 0, 0), (0, 0, 1, 0), (0, 0, 0, 1), (1, 1, 1, 1))  # left, top, right, bottom
COLUMNS = {"fingerprints": pa.list_(facts.FACTS["fingerprint"])}


@needs("pages", pa.schema({"page_id": pa.string(), **COLUMNS}))
def fingerprint_views(settings: Settings, pages: pa.Table) -> pa.Table:
    """Each of the `pages` with its `fingerprints`."""
    wanted = locations(pages)
    saved = comparisons(settings.cache, "page_views", COLUMNS)
    fill(saved, wanted, viewer, "Fingerprinting benchmarks", "pages", "cpus")
    return saved.table(wanted, ["key", *COLUMNS]).rename_columns({"key": "page_id"})


@contextmanager
def viewer() -> Iterator[Worker]:
    def fingerprints(content: bytes) -> Row:
        return {"fingerprints": list(map(fingerprint, views(decode_grey(content, SIDE))))}

    with page_loader(fingerprints) as load:
        yield Worker(load, 16 * cores())


def views(grey: Image.Image) -> Iterator[Image.Image]:
    page = grey.resize((SIDE, SIDE), Image.Resampling.BOX)
    yield from (page.rotate(angle) for angle in (0, 90, 180, 270))

    # What was cut off the benchmark's page is taken to have looked like its edge.
    margin = int(np.ceil(CUT * SIDE))
    extended = Image.fromarray(np.pad(np.asarray(page), margin, "edge"))
    for edges in EDGES:
        for left, top, right, bottom in (CUT * SIDE * np.array(edges), -CUT * SIDE * np.array(edges)):
            box = margin + left, margin + top, margin + SIDE - right, margin + SIDE - bottom
            yield extended.resize((THUMBNAIL_SIDE,) * 2, Image.Resampling.BILINEAR, box)
