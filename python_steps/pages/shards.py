"""Reads the shards that datasets are published in, Parquet files and Arrow streams, in bounded batches."""

import sys
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from python_steps.mapped import mapped, release_mapped

IMAGE_ROWS_PER_BATCH = 32


def shard_schema(path: Path) -> pa.Schema:
    if path.suffix == ".parquet":
        with pq.ParquetFile(path) as file:
            return file.schema_arrow
    return pa.ipc.open_stream(mapped(path)).schema


def shard_batches(
    path: Path, columns: Sequence[str], batch_size: int, rows: Sequence[int] | None = None
) -> Iterator[tuple[int, pa.RecordBatch]]:
    """Each batch with the number of its first row. Given `rows`, row groups without one are skipped."""
    first = 0
    if path.suffix != ".parquet":
        content = mapped(path)
        for stored in pa.ipc.open_stream(content):
            for start in range(0, len(stored), batch_size):
                yield first + start, stored.select(columns).slice(start, batch_size)
                release_mapped(content)
            first += len(stored)
        return

    # Unbuffered, pyarrow holds a whole row group, and the publisher chose how large those are.
    with pq.ParquetFile(path, pre_buffer=False, buffer_size=1 << 20) as file:
        for group in range(file.num_row_groups):
            end = first + file.metadata.row_group(group).num_rows
            if rows is None or bisect_left(rows, first) < bisect_left(rows, end):
                for batch in file.iter_batches(batch_size, [group], columns, use_threads=False):
                    yield first, batch
                    first += len(batch)
            first = end


def count_rows(path: Path) -> int:
    if path.suffix == ".parquet":
        with pq.ParquetFile(path) as file:
            return file.metadata.num_rows
    return sum(len(batch) for _, batch in shard_batches(path, [], sys.maxsize))


def rest_of_group(path: Path, row: int) -> range:
    """The rows from this one on that are cheaper to read through than to seek."""
    if path.suffix != ".parquet":
        return range(row, sys.maxsize)
    metadata = pq.read_metadata(path)
    ends = accumulate(metadata.row_group(group).num_rows for group in range(metadata.num_row_groups))
    return range(row, next((end for end in ends if end > row), row))


def holds_images(kind: pa.DataType) -> bool:
    kind = getattr(kind, "value_type", kind)
    return kind in (pa.binary(), pa.large_binary()) or (pa.types.is_struct(kind) and kind.get_field_index("bytes") >= 0)


def images_of(cell: pa.Scalar) -> list[pa.Buffer | None]:
    """The images in one cell, which holds one or a list of them."""
    if not cell.is_valid:
        return []
    if isinstance(cell, pa.BinaryScalar):
        return [cell.as_buffer() or None]
    images = [cell] if isinstance(cell, pa.StructScalar) else list(cell)
    return [image["bytes"].as_buffer() or None if image.is_valid else None for image in images]


def image_rows(
    path: Path, column: str, rows: Sequence[int] | None = None
) -> Iterator[tuple[int, list[pa.Buffer | None]]]:
    """The number and the images of every row, or of the ascending `rows`."""
    for first, batch in shard_batches(path, [column], IMAGE_ROWS_PER_BATCH, rows):
        wanted: Sequence[int] = range(first, first + len(batch))
        if rows is not None:
            wanted = rows[bisect_left(rows, first) : bisect_left(rows, first + len(batch))]
        for row in wanted:
            yield row, images_of(batch[column][row - first])
