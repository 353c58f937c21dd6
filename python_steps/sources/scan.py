"""Examines every image of a dataset's shards, once."""

import math
from collections import deque
from collections.abc import Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from python_steps.cache import Row, Shelf, Worker, digest, file_key, fill
from python_steps.errors import BuildError
from python_steps.hardware import cores
from python_steps.pages import facts
from python_steps.pages.shards import count_rows, image_rows

PAGES = pa.list_(pa.struct(facts.FACTS))
PIECE_BYTES = 500_000_000  # a larger shard is examined in pieces, so that a stop loses little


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


@contextmanager
def scanner() -> Iterator[Worker]:
    def examine_row(images: list[pa.Buffer | None]) -> list[Row]:
        return [facts.examine(image.to_pybytes()) if image else {} for image in images]

    def scan(piece: Piece) -> Row:
        """Reads on while the threads decode, but only so far ahead."""
        ahead: deque[Future[list[Row]]] = deque()
        examined = []
        try:
            first, end = (count_rows(piece.path) * at // piece.pieces for at in (piece.number, piece.number + 1))
            for _, images in image_rows(piece.path, piece.column, range(first, end)):
                ahead.append(threads.submit(examine_row, images))
                if len(ahead) > 16 * cores():
                    examined.append(ahead.popleft().result())
        except (OSError, pa.ArrowException) as error:
            raise BuildError(f"{piece.path} cannot be read: {error}") from error
        return {"rows": examined + [future.result() for future in ahead]}

    with ThreadPoolExecutor(cores()) as threads:
        yield Worker(lambda pieces: list(map(scan, pieces)), 1)
