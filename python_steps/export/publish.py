"""Makes `output/` hold exactly the planned files and their manifest, in one step, writing only what changed."""

import json
import os
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

import pyarrow as pa
import xxhash
from tqdm import tqdm

from python_steps.cache import Row, file_checksum
from python_steps.export.files import Planned, from_json
from python_steps.folders import flush, recover, replacing
from python_steps.hardware import cores
from python_steps.progress import progress_bar

MANIFEST = "manifest.json"
MOST_WRITERS = 4


class Metered:
    """A file that hashes and counts what is written to it."""

    closed = False

    def __init__(self, file: BinaryIO, bar: tqdm) -> None:
        self.file, self.bar, self.hash = file, bar, xxhash.xxh3_128()

    def write(self, content: bytes) -> int:
        if self.bar.disable:  # the export has failed, or was interrupted
            raise InterruptedError
        self.hash.update(content)
        self.bar.update(len(content))
        return self.file.write(content)


def publish(output: Path, planned: Mapping[str, Planned], record: Row) -> pa.Table:
    """`record` is the manifest without its list of files, which is returned."""
    recover(output)
    previous: Row = {"files": {}}
    with suppress(OSError, ValueError):
        previous |= json.loads((output / MANIFEST).read_bytes())

    def is_current(name: str) -> bool:
        entry = previous["files"].get(name, {})
        return entry.get("made_from") == planned[name].made_from and entry["xxh128"] == file_checksum(output / name)

    total = sum(file.size for file in planned.values())
    with ThreadPoolExecutor(min(cores(), MOST_WRITERS)) as threads, progress_bar("Exporting", total, "B") as bar:

        def check(name: str) -> Row | None:
            if not is_current(name):
                return None
            bar.update(planned[name].size)
            return previous["files"][name]

        def place(name: str) -> Row:
            (draft / name).parent.mkdir(exist_ok=True)
            if kept := files[name]:
                with suppress(OSError):  # not every file system has links
                    os.link(output / name, draft / name)
                    return kept
            return write(draft / name, planned[name], bar)

        files = dict(zip(planned, threads.map(check, planned), strict=True))
        if previous != record | {"files": files}:
            with replacing(output) as draft:
                files = dict(zip(planned, threads.map(place, planned), strict=True))
                write(draft / MANIFEST, from_json(record | {"files": files}), bar)
    listing = [{"path": str(output / name), **entry} for name, entry in files.items() if entry]
    return pa.Table.from_pylist(listing).select(["path", "bytes", "xxh128"])


def write(path: Path, planned: Planned, bar: tqdm) -> Row:
    with path.open("wb") as file:
        planned.write(metered := Metered(file, bar))
    flush(path)
    return {"bytes": path.stat().st_size, "xxh128": metered.hash.hexdigest(), "made_from": planned.made_from}
