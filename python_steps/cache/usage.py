"""What the cache holds, for `vdrforge cache` and the forecast."""

import json
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from python_steps.cache.saved import DRAFT, SIGNATURE_KEY
from python_steps.runtime.mapped import mapped


class Entry(NamedTuple):
    folder: Path  # the results of one computation, or all downloads
    size: int
    idle_days: float
    model: str


def entries(cache: Path) -> list[Entry]:
    """Largest first."""
    # Downloaded repositories share their files, so they count as one.
    folders = {path.parent if path.parent.name == "hub" else path for path in cache.glob("*/*") if path.is_dir()}
    return sorted(map(describe, folders), key=lambda entry: (-entry.size, entry.folder))


def describe(folder: Path) -> Entry:
    size, model = 0, ""
    for path in folder.rglob("*"):
        with suppress(FileNotFoundError):  # a build may be writing here
            size += path.lstat().st_size if path.is_file() else 0
    with suppress(StopIteration, OSError, ValueError, KeyError, TypeError):
        schema = pa.ipc.open_stream(mapped(next(folder.glob("*.arrow")))).schema
        model = json.loads(schema.metadata[SIGNATURE_KEY]).get("model", "")
    return Entry(folder, size, (time.time() - folder.stat().st_mtime) / 86_400, model)


def count_results(folder: Path) -> int:
    count = 0
    for path in folder.glob("*.arrow"):
        with suppress(StopIteration, OSError, pa.ArrowException):  # a damaged chunk holds none
            count += len(pa.ipc.open_stream(mapped(path)).read_next_batch())
    return count


def drafts(cache: Path) -> list[Path]:
    """Chunks that are being written, or were when their build was killed."""
    return list(cache.glob(f"*/*/*{DRAFT}"))
