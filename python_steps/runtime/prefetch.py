"""Overlaps the making of items with the use of those before."""

from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")


def prefetched(items: Iterator[Item], ahead: int = 1) -> Generator[Item, None, None]:
    """The same items, which must not be None. A thread is always working on the next, up to so many `ahead`."""
    thread = ThreadPoolExecutor(1)
    try:
        upcoming = deque(thread.submit(next, items, None) for _ in range(ahead))
        while (item := upcoming.popleft().result()) is not None:
            upcoming.append(thread.submit(next, items, None))
            yield item
    finally:
        thread.shutdown(cancel_futures=True)
