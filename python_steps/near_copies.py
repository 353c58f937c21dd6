"""Compares the pixels of pages that the fingerprints shortlisted. How alike is a copy is decided in SQL."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from io import BytesIO
from pathlib import Path

import pyarrow as pa
from PIL import Image

from python_steps.cache import Row, Shelf, Worker, each_in_threads, fill
from python_steps.pages.images import decode_grey, to_png
from python_steps.pages.likeness import BLUR, MINIATURE_SIDE, difference, miniature
from python_steps.pages.locations import locations, page_loader
from python_steps.settings import Settings


def compare_pages(settings: Settings, pairs: pa.Table, pages: pa.Table) -> pa.Table:
    """`pairs` of `page_id` and `other_page_id`, with their `difference`. `pages` says where they lie."""
    listed = list(zip(pairs["page_id"].to_pylist(), pairs["other_page_id"].to_pylist(), strict=True))
    items = {":".join(pair): pair for pair in sorted(listed)}
    recipe = {"side": MINIATURE_SIDE, "blur": BLUR}
    shelf = Shelf(settings.cache, "page_differences", recipe, {"difference": pa.float32()})

    # Shards are read in order, so each page is first shrunk into a store that can be read in any order.
    needed = {page_id for key in shelf.missing(items) for page_id in items[key]}
    wanted = {page_id: location for page_id, location in locations(pages).items() if page_id in needed}
    fill(miniatures(settings.cache), wanted, shrinker, "Shrinking pages", "pages", "cpus")
    fill(shelf, items, partial(comparer, settings.cache), "Comparing pages", "pairs", "cpus")
    return pairs.append_column("difference", shelf.table(map(":".join, listed), ["difference"])[0])


def miniatures(cache: Path) -> Shelf:
    return Shelf(cache, "miniatures", {"side": MINIATURE_SIDE}, {"png": pa.large_binary()})


@contextmanager
def shrinker() -> Iterator[Worker]:
    def shrink(content: bytes) -> Row:
        return {"png": to_png(miniature(decode_grey(content, 2 * MINIATURE_SIDE)))}

    with page_loader(shrink) as load:
        yield Worker(load, 32)


@contextmanager
def comparer(cache: Path) -> Iterator[Worker]:
    store = miniatures(cache)

    @lru_cache(256)
    def load(page_id: str) -> Image.Image:
        return Image.open(BytesIO(store.value(page_id, "png"))).convert("L")

    with each_in_threads(lambda pair: {"difference": difference(*map(load, pair))}, 64) as worker:
        yield worker
