"""The saved results of one computation: `<cache>/<kind>/<digest of its signature>/<checksum>.arrow`.

Each file is a chunk: an Arrow stream of one record batch, whose first column is the item's `key`. Chunks are
written whole and never changed, so builds can share a cache and read it through memory maps.
"""

import hashlib
import json
import os
import uuid
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa
import xxhash

from python_steps.runtime.folders import flush
from python_steps.runtime.mapped import mapped, release_mapped

DRAFT = ".tmp"
SIGNATURE_KEY = b"recipe"  # in the metadata of every chunk
AS_JSON = json.JSONEncoder(sort_keys=True).encode


def digest(*parts: object) -> str:
    """A key for any values that JSON can hold."""
    return hashlib.sha256(AS_JSON(parts).encode()).hexdigest()[:32]


def unless_first(first_digest: str, **constants: object) -> dict[str, object]:
    """`constants` as part of a signature. Empty while they have their first values, so earlier results stay valid."""
    return {} if digest(constants) == first_digest else constants


def file_key(path: Path) -> str:
    """A key that changes whenever the file does, without reading it."""
    status = path.stat()
    return digest(str(path), status.st_size, status.st_mtime_ns, status.st_ctime_ns)


def file_checksum(path: Path) -> str | None:
    """The XXH3-128 of a file, or None if there is none."""
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, xxhash.xxh3_128).hexdigest()
    except FileNotFoundError:
        return None


class Chunk(NamedTuple):
    path: Path
    content: pa.Buffer
    rows: pa.RecordBatch


class SavedResults:
    def __init__(self, cache: Path, kind: str, signature: Mapping[str, object], columns: Mapping[str, Any]) -> None:
        """`signature` is everything besides the item that decides a result: model, revision, prompt, size."""
        self.folder = cache / kind / digest(signature)
        self.schema = pa.schema({"key": pa.string(), **columns}, metadata={SIGNATURE_KEY: json.dumps(signature)})
        self._sound: set[Path] = set()
        with suppress(OSError):
            os.utime(self.folder)  # pruning goes by this

    def __getstate__(self) -> dict[str, Any]:
        """Another process maps the files for itself."""
        return {name: value for name, value in vars(self).items() if name != "_places"}

    def __contains__(self, key: str) -> bool:
        return key in self._places

    def keys(self) -> list[str]:
        return list(self._places)

    def place(self, key: str) -> tuple[Chunk, int]:
        return self._places[key]

    def value(self, key: str, column: str) -> Any:
        chunk, row = self._places[key]
        return chunk.rows[column][row].as_py()

    def row(self, key: str) -> dict[str, Any]:
        return {column: self.value(key, column) for column in self.schema.names[1:]}

    def table(self, keys: Iterable[str], columns: Sequence[str]) -> pa.Table:
        """One row per key. It copies these columns of every chunk that it uses, so they should be small."""
        firsts: dict[int, int] = {}
        batches, rows, end = [], [], 0
        for chunk, row in map(self._places.__getitem__, keys):
            if id(chunk) not in firsts:
                firsts[id(chunk)], end = end, end + len(chunk.rows)
                batches.append(chunk.rows)
            rows.append(firsts[id(chunk)] + row)
        table = pa.Table.from_batches(batches, self.schema).select(columns).take(pa.array(rows, pa.int64()))
        release_mapped()
        return table

    def add(self, batches: Sequence[pa.RecordBatch]) -> None:
        sink = pa.BufferOutputStream()
        with pa.ipc.new_stream(sink, self.schema) as writer:
            writer.write_batch(pa.concat_batches(batches))
        content = sink.getvalue()

        self.folder.mkdir(parents=True, exist_ok=True)
        draft = self.folder / f"{uuid.uuid4().hex}{DRAFT}"
        try:
            draft.write_bytes(content)
            flush(draft)
            path = draft.replace(self.folder / f"{xxhash.xxh3_128_hexdigest(content)}.arrow")
        finally:
            draft.unlink(missing_ok=True)
        self._sound.add(path)
        if "_places" in vars(self):
            open_chunk(path, self._places)

    def missing(self, keys: Collection[str]) -> list[str]:
        """Those of `keys` that have no sound result. A chunk that differs from its name is deleted."""
        while True:
            places = self._places
            unchecked = {places[key][0].path for key in keys if key in places} - self._sound
            self._sound |= {path for path in unchecked if file_checksum(path) == path.stem}
            if unchecked <= self._sound:
                return [key for key in keys if key not in places]
            for path in unchecked - self._sound:
                path.unlink(missing_ok=True)
            self.reopen()

    def reopen(self) -> None:
        """Take in what other processes have written."""
        vars(self).pop("_places", None)

    @cached_property
    def _places(self) -> dict[str, tuple[Chunk, int]]:
        places: dict[str, tuple[Chunk, int]] = {}
        for path in sorted(self.folder.glob("*.arrow")):
            open_chunk(path, places)
        return places


def open_chunk(path: Path, places: dict[str, tuple[Chunk, int]]) -> None:
    try:
        content = mapped(path)
    except FileNotFoundError:  # another build found it damaged
        return
    try:
        rows = pa.ipc.open_stream(content).read_next_batch()
        rows["key"].validate(full=True)
    except (pa.ArrowException, OSError, StopIteration, KeyError, UnicodeError):
        path.unlink(missing_ok=True)
        return
    chunk = Chunk(path, content, rows)
    for row, key in enumerate(rows["key"].to_pylist()):
        places.setdefault(key, (chunk, row))
    release_mapped(content)
