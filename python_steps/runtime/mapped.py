"""Reads files through memory maps, without the process growing by all that it has read."""

import ctypes
import mmap
import time
from pathlib import Path
from weakref import WeakValueDictionary

import pyarrow as pa

MAPS: WeakValueDictionary[int, pa.Buffer] = WeakValueDictionary()
madvise = ctypes.CDLL(None).madvise
madvise.argtypes = [ctypes.c_void_p, ctypes.c_size_t, ctypes.c_int]
next_release = 0.0


def mapped(path: Path) -> pa.Buffer:
    """Unlike Python's own maps this keeps no file open, and a cache can have thousands."""
    with pa.memory_map(str(path)) as file:
        content = file.read_buffer()
    MAPS[content.address] = content
    return content


def release_mapped(only: pa.Buffer | None = None) -> None:
    """Hand the pages read so far, of all maps or `only` one, back to the system's file cache. Maps stay valid."""
    global next_release
    if only is None and (started := time.monotonic()) < next_release:
        return
    for content in [reference() for reference in MAPS.valuerefs()] if only is None else [only]:
        if content:
            madvise(content.address, content.size, mmap.MADV_DONTNEED)
    if only is None:
        # With thousands of maps a release takes milliseconds, so it gets at most a tenth of the time.
        next_release = started + 10 * (time.monotonic() - started)
