"""How much is computed at once, and how pages reach the device."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from python_steps.runtime.prefetch import prefetched
from python_steps.search.ragged import Ragged


class Tiling(NamedTuple):
    """Sizes in tokens. One product is `page_tile` x `query_tile`, and a `slab` of pages is read at a time."""

    query_tile: int
    page_tile: int
    slab: int
    segment: int | None = None  # if set, many pages are rescored in one product, each against so many query tokens

    @classmethod
    def for_device(cls, device: torch.device) -> "Tiling":
        # On a CPU the similarities of one product must still be in the cache when their maximum is taken.
        return cls(16_384, 32_768, 262_144, 32) if device.type == "cuda" else cls(2048, 1024, 65_536)


def lanes(device: torch.device) -> int:
    return torch.get_num_threads() if device.type == "cpu" else 1


@contextmanager
def side_by_side(device: torch.device) -> Iterator[Callable[..., Iterator[Any]]]:
    """A `map` that on a CPU gives each core whole products. Shared, their results would travel between the caches."""
    if device.type != "cpu":
        yield map
        return
    count = lanes(device)
    try:
        with ThreadPoolExecutor(count, initializer=torch.set_num_threads, initargs=(1,)) as threads:
            yield threads.map
    finally:
        torch.set_num_threads(count)


def slabs_on(device: torch.device, pages: Ragged, most_tokens: int) -> Iterator[tuple[np.ndarray, Tensor]]:
    """`pages.slabs`. While one is computed the next is read, and sent to a GPU through pinned memory."""
    if device.type != "cuda":
        yield from prefetched(pages.slabs(most_tokens))
        return

    def uploads(stream: torch.cuda.Stream) -> Iterator[tuple[np.ndarray, Tensor]]:
        for members, slab in pages.slabs(most_tokens):
            if slab.is_cpu:
                with torch.cuda.stream(stream):
                    slab = slab.pin_memory().to(device, non_blocking=True)
                stream.synchronize()
            yield members, slab

    for members, slab in prefetched(uploads(torch.cuda.Stream(device))):
        slab.record_stream(torch.cuda.current_stream(device))  # or the next upload could take its memory too early
        yield members, slab
