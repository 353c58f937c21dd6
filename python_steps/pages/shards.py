"""Reads the shards that datasets are published in, Parquet files and Arrow streams, in bounded batches."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

IMAGE_ROWS_PER_BATCH = 32


def shard_schema(path: Path) -> pa.Schema:
    if path.suffix == ".parquet":
        with pq.ParquetFile(path) as file:
            return file.schema_arrow
    with pa.memory_map(str(path)) as stream:
        return pa.ipc.open_stream(stream).schema


def shard_batches(
    path: Path, columns: Sequence[str], batch_size: int, rows: Sequence[int] | None = None
) -> Iterator[tuple[int, pa.RecordBatch]]:
    """Each batch with the number of its first row. Given `rows`, row groups without one are skipped."""
    first = 0
    if path.suffix != ".parquet":
        with pa.memory_map(str(path)) as stream:
            for batch in pa.ipc.open_stream(stream):
                yield first, batch.select(columns)
                first += len(batch)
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
    return sum(len(batch) for _, batch in shard_batches(path, [], 0))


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
