"""Examines every image of a dataset's shards, once."""

import math
from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from python_steps.cache import Row, Shelf, Worker, digest, file_key, fill
from python_steps.errors import BuildError
from python_steps.pages import facts
from python_steps.pages.shards import count_rows, image_rows
from python_steps.processes import in_processes

PAGES = pa.list_(pa.struct(facts.FACTS))
PIECE_BYTES = 500_000_000  # a larger shard is examined in pieces, so that a stop loses little
TASK_BYTES, MOST_ROWS_PER_TASK = 3_000_000, 256


class Piece(NamedTuple):
    path: Path
    column: str
    number: int
    pieces: int


def scan_shards(cache: Path, image_columns: Mapping[str, str]) -> dict[str, pa.ChunkedArray]:
    """For each path, the facts of the images in each of its rows."""
    pieces: dict[str, Piece] = {}
    keys_of = {}
    for name, column in image_columns.items():
        count, key = math.ceil(Path(name).stat().st_size / PIECE_BYTES), file_key(Path(name))
        own = {digest(key, column, at, count): Piece(Path(name), column, at, count) for at in range(count)}
        pieces |= own
        keys_of[name] = list(own)
    shelf = Shelf(cache, "shard_pages", facts.RECIPE, {"rows": pa.list_(PAGES)})
    fill(shelf, pieces, scanner, "Identifying pages", "shards", "cpus")
    return {
        name: pa.chunked_array([chunk.rows["rows"][row].values for chunk, row in map(shelf.place, keys)], PAGES)
        for name, keys in keys_of.items()
    }


def scanner() -> AbstractContextManager[Worker]:
    return nullcontext(Worker(lambda pieces: list(map(scan, pieces)), 1))


def scan(piece: Piece) -> Row:
    try:
        total = count_rows(piece.path)
        rows = range(total * piece.number // piece.pieces, total * (piece.number + 1) // piece.pieces)
        cells = (
            [image and image.to_pybytes() for image in images]
            for _, images in image_rows(piece.path, piece.column, rows)
        )
        per_task = total * TASK_BYTES // piece.path.stat().st_size + 1
        return {"rows": in_processes(facts.examine_all, cells, min(per_task, MOST_ROWS_PER_TASK))}
    except (OSError, pa.ArrowException) as error:
        raise BuildError(f"{piece.path} cannot be read: {error}") from error
