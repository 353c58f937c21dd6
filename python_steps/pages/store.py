"""The chosen pages, gathered once as they will be exported, for later steps to read in any order."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
import xxhash
from PIL import Image

from python_steps.cache import Row, SavedResults, Worker, fill
from python_steps.pages.bare import for_export
from python_steps.pages.images import DECODING, decode
from python_steps.pages.locations import locations, page_loader
from python_steps.runtime.hardware import cores
from python_steps.runtime.runner import needs
from python_steps.settings import Settings

SIGNATURE = {"format": 3, **DECODING}  # raise the format when `for_export` gives other bytes


def page_store(cache: Path) -> SavedResults:
    """Images by `page_id`. With its own checksum, the export can check each page as it copies it."""
    return SavedResults(
        cache, "pages", SIGNATURE, {"size": pa.int64(), "xxh3": pa.uint64(), "image": pa.large_binary()}
    )


def stored_row(image: bytes) -> Row:
    return {"size": len(image), "xxh3": xxhash.xxh3_64_intdigest(image), "image": image}


@contextmanager
def gatherer() -> Iterator[Worker]:
    with page_loader(lambda content: stored_row(for_export(content))) as load:
        yield Worker(list, 32, load)


@needs("pages", pa.schema({"page_id": pa.string(), "image_bytes": pa.int64()}))
def gather_pages(settings: Settings, pages: pa.Table) -> pa.Table:
    """Copy each page into the store, and return its size there."""
    store, wanted = page_store(settings.cache), locations(pages)
    fill(store, wanted, gatherer, "Gathering pages", "pages", "cpus")
    return store.table(wanted, ["key", "size"]).rename_columns(["page_id", "image_bytes"])


@contextmanager
def stored_page_loader(cache: Path) -> Iterator[Callable[[Sequence[str]], list[Image.Image]]]:
    """A function that decodes a batch of gathered pages on all cores."""
    store = page_store(cache)
    with ThreadPoolExecutor(cores()) as threads:
        yield lambda page_ids: list(threads.map(decode, (store.value(page_id, "image") for page_id in page_ids)))
