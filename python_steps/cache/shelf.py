"""A shelf holds the results of one computation: `<cache>/<kind>/<digest of its recipe>/<checksum>.arrow`.

Each file is a chunk: an Arrow stream of one record batch, whose first column is the item's `key`. Chunks are
written whole and never changed, so builds can share a cache and read it through memory maps.
"""

import hashlib
import json
import os
import uuid
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa
import xxhash


def digest(*parts: object) -> str:
    """A key for any values that JSON can hold."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:32]


def file_key(path: Path) -> str:
    """A key that changes whenever the file does, without reading it."""
    status = path.stat()
    return digest(str(path), status.st_size, status.st_mtime_ns, status.st_ctime_ns)


class Chunk(NamedTuple):
    path: Path
    content: pa.Buffer
    rows: pa.RecordBatch


class Shelf:
    def __init__(self, cache: Path, kind: str, recipe: Mapping[str, object], columns: Mapping[str, Any]) -> None:
        """`recipe` is everything besides the item that decides a result: model, revision, prompt, size."""
        self.folder = cache / kind / digest(recipe)
        self.schema = pa.schema({"key": pa.string(), **columns}, metadata={"recipe": json.dumps(recipe)})
        self._places: dict[str, tuple[Chunk, int]] = {}
        self._open_all()

    def __contains__(self, key: str) -> bool:
        return key in self._places

    def place(self, key: str) -> tuple[Chunk, int]:
        return self._places[key]

    def value(self, key: str, column: str) -> Any:
        chunk, row = self._places[key]
        return chunk.rows[column][row].as_py()

    def row(self, key: str) -> dict[str, Any]:
        return {column: self.value(key, column) for column in self.schema.names[1:]}

    def add(self, batches: Sequence[pa.RecordBatch]) -> None:
        sink = pa.BufferOutputStream()
        with pa.ipc.new_stream(sink, self.schema) as writer:
            writer.write_batch(pa.concat_batches(batches))
        content = sink.getvalue()

        self.folder.mkdir(parents=True, exist_ok=True)
        draft = self.folder / f"{uuid.uuid4().hex}.tmp"
        try:
            with draft.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            self._open(draft.replace(self.folder / f"{xxhash.xxh3_128_hexdigest(content)}.arrow"))
        finally:
            draft.unlink(missing_ok=True)

    def missing(self, keys: Collection[str]) -> list[str]:
        """Those of `keys` that have no sound result."""
        self.discard_damaged(keys)
        return [key for key in keys if key not in self._places]

    def discard_damaged(self, keys: Iterable[str]) -> None:
        """Check the chunks that hold `keys` against their names, and delete those that differ."""
        held = [key for key in keys if key in self._places]
        chunks = {chunk.path: chunk for chunk, _ in map(self._places.__getitem__, held)}
        damaged = [path for path, chunk in chunks.items() if xxhash.xxh3_128_hexdigest(chunk.content) != path.stem]
        if damaged:
            for path in damaged:
                path.unlink(missing_ok=True)
            self._open_all()
            self.discard_damaged(held)

    def _open_all(self) -> None:
        self._places.clear()
        for path in sorted(self.folder.glob("*.arrow")):
            self._open(path)

    def _open(self, path: Path) -> None:
        with pa.memory_map(str(path)) as file:
            content = file.read_buffer()
        try:
            rows = pa.ipc.open_stream(content).read_next_batch()
            rows["key"].validate(full=True)
        except (pa.ArrowException, OSError, StopIteration, KeyError):
            path.unlink(missing_ok=True)
            return
        chunk = Chunk(path, content, rows)
        for row, key in enumerate(rows["key"].to_pylist()):
            self._places.setdefault(key, (chunk, row))
