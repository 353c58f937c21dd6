"""The chosen pages, gathered once as they will be exported, for later steps to read in any order."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import pyarrow as pa
from PIL import Image

from python_steps.cache import Shelf, Worker, fill
from python_steps.hardware import cores
from python_steps.pages.images import decode, for_export
from python_steps.pages.locations import Location, locations, page_loader
from python_steps.settings import Settings


def page_store(cache: Path) -> Shelf:
    """Images by `page_id`."""
    return Shelf(cache, "pages", {"format": 1}, {"size": pa.int64(), "image": pa.large_binary()})


@contextmanager
def gatherer(pages: Mapping[str, Location]) -> Iterator[Worker[Location]]:
    with page_loader(pages.values(), for_export) as load:
        yield Worker(lambda batch: [{"size": len(image), "image": image} for image in load(batch)], 32)


def gather_pages(settings: Settings, pages: pa.Table) -> pa.Table:
    """Copy each page into the store, and return its size there."""
    store, wanted = page_store(settings.cache), locations(pages)
    fill(store, wanted, partial(gatherer, wanted), "Gathering pages", "pages")
    sizes = [store.value(page_id, "size") for page_id in wanted]
    return pa.table([list(wanted), sizes], pa.schema({"page_id": pa.string(), "image_bytes": pa.int64()}))


@contextmanager
def stored_page_loader(cache: Path) -> Iterator[Callable[[Sequence[str]], list[Image.Image]]]:
    """A function that decodes a batch of gathered pages on all cores."""
    store = page_store(cache)
    with ThreadPoolExecutor(cores()) as threads:
        yield lambda page_ids: list(threads.map(decode, (store.value(page_id, "image") for page_id in page_ids)))
