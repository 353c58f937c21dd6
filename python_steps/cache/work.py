"""What one worker does, wherever it runs: computes batch after batch, and saves the results as it goes."""

import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, closing, contextmanager
from typing import Any, Literal, NamedTuple

import pyarrow as pa

from python_steps.cache.saved import SavedResults
from python_steps.runtime.errors import BuildError
from python_steps.runtime.hardware import cores, is_out_of_gpu_memory
from python_steps.runtime.mapped import release_mapped
from python_steps.runtime.prefetch import prefetched

CHUNK_SECONDS = 30
CHUNK_BYTES = 64 << 20

Row = dict[str, Any]
Hardware = Literal["cpus", "gpus"]


class Worker(NamedTuple):
    """`compute(prepare(items))` gives one row per item, or None for a failure that a later build tries again."""

    compute: Callable[[Any], Sequence[Row | None]]
    batch_size: int
    prepare: Callable[[list[Any]], Any] = list  # runs in a thread, ahead of `compute`
    ahead: int = 1  # by so many batches


StartWorker = Callable[[], AbstractContextManager[Worker]]


def work_through(
    saved: SavedResults, items: Mapping[str, Any], worker: Worker, advance: Callable[[int], object]
) -> None:
    keys = iter(items)
    unsaved: list[pa.RecordBatch] = []
    size, deadline = 0, time.monotonic() + CHUNK_SECONDS
    try:
        for results in computed(worker, list(items.values())):
            if rows := [{"key": key, **row} for row, key in zip(results, keys, strict=False) if row is not None]:
                unsaved.append(pa.RecordBatch.from_pylist(rows, saved.schema))
                size += unsaved[-1].nbytes
            if unsaved and (size >= CHUNK_BYTES or time.monotonic() >= deadline):
                saved.add(unsaved)
                unsaved, size, deadline = [], 0, time.monotonic() + CHUNK_SECONDS
            release_mapped()
            advance(len(results))
    finally:
        if unsaved:
            saved.add(unsaved)


def computed(worker: Worker, items: list[Any]) -> Iterator[Sequence[Row | None]]:
    """The results of each batch. When the GPU's memory runs out, the batches are halved from there on."""
    done, size = 0, min(worker.batch_size, len(items))
    while done < len(items):
        batches = [items[first : first + size] for first in range(done, len(items), size)]
        try:
            with closing(prefetched(map(worker.prepare, batches), worker.ahead)) as prepared:
                for batch, inputs in zip(batches, prepared, strict=True):
                    results = worker.compute(inputs)
                    if len(results) != len(batch):
                        raise ValueError(f"{len(batch)} items gave {len(results)} results")
                    yield results
                    done += len(batch)
        except RuntimeError as error:
            if not is_out_of_gpu_memory(error):
                raise
            if size == 1:
                raise BuildError(
                    "The GPU has no room for even one item. End what else uses it, or name a smaller model."
                ) from error
            size //= 2
            print(f"The GPU ran out of memory. Going on with batches of {size}.", file=sys.stderr)


@contextmanager
def each_in_threads(compute: Callable[[Any], Row | None], per_thread: int) -> Iterator[Worker]:
    """A worker that spreads single items over the cores, for functions that release the interpreter lock."""
    with ThreadPoolExecutor(cores()) as threads:
        yield Worker(lambda items: list(threads.map(compute, items)), per_thread * cores())
