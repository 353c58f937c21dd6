"""Maps a function over the items that a shelf lacks. Chunks, resuming and progress live here alone."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from typing import Any, Generic, NamedTuple, TypeVar

import pyarrow as pa

from python_steps.cache.shelf import Shelf
from python_steps.hardware import cores
from python_steps.progress import progress_bar

CHUNK_SECONDS = 30
CHUNK_BYTES = 128 << 20

Item = TypeVar("Item")
Row = dict[str, Any]


class Worker(NamedTuple, Generic[Item]):
    """`compute` returns one row per item. None stands for a failure, which a later build tries again."""

    compute: Callable[[list[Item]], Sequence[Row | None]]
    batch_size: int


def fill(
    shelf: Shelf,
    items: Mapping[str, Item],
    start_worker: Callable[[], AbstractContextManager[Worker[Item]]],
    label: str,
    unit: str,
) -> None:
    """Put a result on `shelf` for each key of `items`. The worker starts only if one is missing.

    Batches follow the order of `items` and a chunk holds whole batches, so a resumed build forms the same
    batches as an undisturbed one.
    """
    missing = shelf.missing(items)
    if not missing:
        return

    with start_worker() as worker, progress_bar(label, len(items), unit, len(items) - len(missing)) as bar:
        unsaved: list[pa.RecordBatch] = []
        size, deadline = 0, time.monotonic() + CHUNK_SECONDS
        try:
            for start in range(0, len(missing), worker.batch_size):
                keys = missing[start : start + worker.batch_size]
                results = zip(keys, worker.compute([items[key] for key in keys]), strict=True)
                if rows := [{"key": key, **row} for key, row in results if row is not None]:
                    unsaved.append(pa.RecordBatch.from_pylist(rows, shelf.schema))
                    size += unsaved[-1].nbytes
                if unsaved and (size >= CHUNK_BYTES or time.monotonic() >= deadline):
                    shelf.add(unsaved)
                    unsaved, size, deadline = [], 0, time.monotonic() + CHUNK_SECONDS
                bar.update(len(keys))
        finally:
            if unsaved:
                shelf.add(unsaved)


@contextmanager
def each_in_threads(compute: Callable[[Item], Row | None], per_thread: int) -> Iterator[Worker[Item]]:
    """A worker that spreads single items over the cores, for functions that release the interpreter lock."""
    with ThreadPoolExecutor(cores()) as threads:
        yield Worker(lambda items: list(threads.map(compute, items)), per_thread * cores())
