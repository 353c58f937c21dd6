"""Makes `output/` hold exactly the planned files and their manifest, in one step, writing only what changed."""

import json
import os
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

import pyarrow as pa
import xxhash

from python_steps.cache import Row, file_checksum
from python_steps.export.files import Planned, from_json
from python_steps.folders import flush, recover, replacing
from python_steps.hardware import cores
from python_steps.progress import progress_bar

MANIFEST = "manifest.json"
MOST_WRITERS = 4

Advance = Callable[[int], None]


class Metered:
    """A file that hashes and counts what is written to it."""

    closed = False

    def __init__(self, file: BinaryIO, advance: Advance) -> None:
        self.file, self.advance, self.hash = file, advance, xxhash.xxh3_128()

    def write(self, content: bytes) -> int:
        self.hash.update(content)
        self.advance(len(content))
        return self.file.write(content)


def publish(output: Path, planned: Mapping[str, Planned], record: Row) -> pa.Table:
    """`record` is the manifest without its list of files, which is returned."""
    recover(output)
    previous: Row = {"files": {}}
    with suppress(OSError, ValueError):
        previous |= json.loads((output / MANIFEST).read_bytes())

    def is_current(name: str) -> bool:
        entry = previous["files"].get(name, {})
        return entry.get("made_from") == planned[name].made_from and entry.get("xxh128") == file_checksum(output / name)

    total = sum(file.size for file in planned.values())
    with ThreadPoolExecutor(min(cores(), MOST_WRITERS)) as threads, progress(total) as advance:

        def check(name: str) -> Row | None:
            if not is_current(name):
                return None
            advance(planned[name].size)
            return previous["files"][name]

        def place(name: str) -> Row:
            (draft / name).parent.mkdir(exist_ok=True)
            if kept := files[name]:
                with suppress(OSError):  # not every file system has links
                    os.link(output / name, draft / name)
                    return kept
            return write(draft / name, planned[name], advance)

        files = dict(zip(planned, threads.map(check, planned), strict=True))
        if previous != record | {"files": files}:
            with replacing(output) as draft:
                files = dict(zip(planned, threads.map(place, planned), strict=True))
                write(draft / MANIFEST, from_json(record | {"files": files}), advance)
    listing = [{"path": str(output / name), **entry} for name, entry in files.items() if entry]
    return pa.Table.from_pylist(listing).select(["path", "bytes", "xxh128"])


@contextmanager
def progress(total: int) -> Iterator[Advance]:
    """Counts bytes. Once the block is left, through an error or Ctrl-C, it stops the threads that still count."""
    is_over = False

    def advance(size: int) -> None:
        if is_over:
            raise InterruptedError
        bar.update(min(size, total - bar.n))  # the total is an estimate

    with progress_bar("Exporting", total, "B") as bar:
        try:
            yield advance
        finally:
            is_over = True


def write(path: Path, planned: Planned, advance: Advance) -> Row:
    with path.open("wb") as file:
        planned.write(metered := Metered(file, advance))
    flush(path)  # now, while other threads still write, and not one by one when the folder is swapped
    return {"bytes": path.stat().st_size, "xxh128": metered.hash.hexdigest(), "made_from": planned.made_from}
