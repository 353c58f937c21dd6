"""Examines every image of a dataset's shards, once."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from python_steps.cache import Row, SavedResults, Worker, digest, file_key, fill
from python_steps.cache.work import work_through
from python_steps.pages import facts
from python_steps.pages.documents import is_pdf
from python_steps.pages.images import BadPage, count_frames
from python_steps.pages.shards import count_rows, image_cells, images_in
from python_steps.runtime.errors import BuildError
from python_steps.runtime.processes import in_processes

PAGES = pa.list_(pa.struct(facts.FACTS))
# For each image that is not null: the `file` that stands in place of its bytes, or why it is not one whole page.
IMAGES = pa.list_(pa.struct({"file": pa.string(), "fault": pa.string()}))
SIGNATURE = {"format": 2, **facts.SIGNATURE}
PIECE_BYTES = 500_000_000  # a larger shard is examined in pieces, so that a stop loses little
TASK_BYTES, MOST_ROWS_PER_TASK = 3_000_000, 256


class Piece(NamedTuple):
    path: Path
    column: str
    number: int
    pieces: int
    rows: Sequence[int] | None  # the only ones to examine, ascending


class Scanned(NamedTuple):
    """One column of one shard, by row."""

    pages: pa.ChunkedArray
    images: pa.ChunkedArray

    @property
    def holds_any(self) -> bool:
        return bool(pc.count(pc.struct_field(pc.list_flatten(self.pages), "page_id")).as_py())

    @property
    def names_any(self) -> bool:
        return bool(pc.count(pc.struct_field(pc.list_flatten(self.images), "file")).as_py())

    def rows(self) -> Iterator[list[Row]]:
        return (row.as_py() for row in self.images)


def saved_scans(cache: Path) -> SavedResults:
    return SavedResults(cache, "shard_pages", SIGNATURE, {"pages": pa.list_(PAGES), "images": pa.list_(IMAGES)})


def pieces_of(path: Path, column: str, rows: Sequence[int] | None = None) -> dict[str, Piece]:
    count, key = math.ceil(path.stat().st_size / PIECE_BYTES), file_key(path)
    chosen = [] if rows is None else [rows]
    return {digest(key, column, at, count, *chosen): Piece(path, column, at, count, rows) for at in range(count)}


def scan_ahead(saved: SavedResults, path: Path, column: str) -> None:
    """Saves what `scan_columns` will need of one shard. It shows no progress, as that of the downloads is on show."""
    pieces = pieces_of(path, column)
    with scanner() as worker:
        work_through(saved, {key: pieces[key] for key in pieces if key not in saved}, worker, lambda _: None)


def scan_columns(
    cache: Path, columns: Iterable[tuple[str, str]], only: Mapping[str, Sequence[int]] = {}
) -> dict[tuple[str, str], Scanned]:
    """Each is a shard's path and the name of a column in it. Of a shard in `only`, other rows are given no pages."""
    keys_of = {(name, column): pieces_of(Path(name), column, only.get(name)) for name, column in columns}
    saved = saved_scans(cache)
    pieces = {key: piece for own in keys_of.values() for key, piece in own.items()}
    fill(saved, pieces, scanner, "Identifying pages", "shards", "cpus")

    def joined(keys: Iterable[str], column: str) -> pa.ChunkedArray:
        return pa.chunked_array([chunk.rows[column][row].values for chunk, row in map(saved.place, keys)])

    return {place: Scanned(joined(keys, "pages"), joined(keys, "images")) for place, keys in keys_of.items()}


def scanner() -> AbstractContextManager[Worker]:
    return nullcontext(Worker(lambda pieces: list(map(scan, pieces)), 1))


def scan(piece: Piece) -> Row:
    images: list[list[Row]] = []

    def contents(rows: Sequence[int]) -> Iterator[list[bytes | None]]:
        for _, cell in image_cells(piece.path, piece.column, rows):
            found = [(None if content is None else content.to_pybytes(), path) for content, path in images_in(cell)]
            images.append([describe(content, path) for content, path in found if content is not None or path])
            yield [content for content, _ in found]

    try:
        total = count_rows(piece.path)
        rows = range(total * piece.number // piece.pieces, total * (piece.number + 1) // piece.pieces)
        per_task = total * TASK_BYTES // piece.path.stat().st_size + 1
        wanted = rows if piece.rows is None else [row for row in piece.rows if row in rows]
        pages = in_processes(facts.examine_all, contents(wanted), min(per_task, MOST_ROWS_PER_TASK))
    except (OSError, pa.ArrowException) as error:
        raise BuildError(f"{piece.path} cannot be read: {error}") from error
    found = {"pages": dict(zip(wanted, pages, strict=True)), "images": dict(zip(wanted, images, strict=True))}
    return {column: [by_row.get(row, []) for row in rows] for column, by_row in found.items()}


def describe(content: bytes | None, path: str | None) -> Row:
    if not content:
        return {"file": path} if path else {"fault": "its image is empty"}
    with suppress(BadPage):  # which its facts tell
        if is_pdf(content) or (content.startswith((b"II", b"MM")) and count_frames(content) > 1):
            return {"fault": "it holds a PDF or a TIFF of several pages. Save those as files, and name them"}
    return {}
