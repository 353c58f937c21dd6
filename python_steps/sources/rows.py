"""Reads published files row by row: the text columns as JSON, and each image as the id of its content."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa

from python_steps.cache import Row, Shelf, each_in_threads, file_key, fill
from python_steps.errors import BuildError
from python_steps.pages.images import content_id
from python_steps.pages.shards import image_rows, shard_batches
from python_steps.progress import progress_bar
from python_steps.runner import literal_path
from python_steps.settings import Settings
from python_steps.sources.files import IMAGE_COLUMNS

BATCH_ROWS = 16_384
PAGE_IDS = pa.list_(pa.string())
SCHEMA = pa.schema(
    {
        "dataset": pa.string(),
        "part": pa.string(),
        "source_row": pa.int64(),
        "path": pa.string(),
        "file_row": pa.int64(),
        "fields": pa.string(),
        "page_ids": PAGE_IDS,
    }
)


def read_rows(settings: Settings, files: pa.Table) -> pa.RecordBatchReader:
    """Every row of `files`. `source_row` counts through a part's files in name order, from 0."""
    ordered = sorted(files.to_pylist(), key=lambda file: (file["dataset"], file["part"], file["path"]))
    keys = {file["path"]: file_key(Path(file["path"])) for file in ordered if has_images(file)}
    shelf = Shelf(settings.cache, "page_ids", {"format": 1}, {"page_ids": pa.list_(PAGE_IDS)})
    shards = {key: Path(path) for path, key in keys.items()}
    fill(shelf, shards, partial(each_in_threads, identify_pages, 1), "Identifying pages", "files")

    def batches() -> Iterator[pa.RecordBatch]:
        rows_so_far: Counter[tuple[str, str]] = Counter()
        with duckdb.connect() as database, progress_bar("Reading sources", len(ordered), "files") as bar:
            for file in ordered:
                page_ids = shelf.value(keys[file["path"]], "page_ids") if has_images(file) else None
                part, first = (file["dataset"], file["part"]), 0
                for fields in read_fields(database, Path(file["path"]), file["read_columns"]):
                    count = len(fields)
                    numbers = np.arange(count)
                    yield pa.record_batch(
                        {
                            **{column: pa.repeat(file[column], count) for column in ("dataset", "part", "path")},
                            "source_row": rows_so_far[part] + numbers,
                            "file_row": first + numbers,
                            "fields": fields,
                            "page_ids": page_ids[first : first + count] if page_ids else pa.nulls(count, PAGE_IDS),
                        },
                        SCHEMA,
                    )
                    first += count
                    rows_so_far[part] += count
                if not first and file["part"] == "benchmark":
                    raise BuildError(f"The benchmark file {file['path']} has no rows.")
                bar.update()

    return pa.RecordBatchReader.from_batches(SCHEMA, batches() if ordered else [])


def has_images(file: Row) -> bool:
    return any(column in IMAGE_COLUMNS for column in file["read_columns"])


def identify_pages(path: Path) -> Row:
    try:
        return {"page_ids": [[image and content_id(image) for image in images] for _, images in image_rows(path)]}
    except (OSError, pa.ArrowException) as error:
        raise BuildError(f"{path} cannot be read: {error}") from error


def read_fields(database: duckdb.DuckDBPyConnection, path: Path, columns: Sequence[str]) -> Iterator[pa.Array]:
    """The text columns of each row as one JSON object, in batches."""
    texts = [column for column in columns if column not in IMAGE_COLUMNS]
    try:
        if path.suffix == ".jsonl":
            lines = database.read_json(
                literal_path(path),
                format="newline_delimited",
                columns=dict.fromkeys(texts, "json"),
                hive_partitioning=False,
            )
            yield from as_json(lines)
            return
        for _, batch in shard_batches(path, texts, BATCH_ROWS):
            yield from as_json(database.from_arrow(batch)) if texts else [pa.repeat("{}", len(batch))]
    except (OSError, pa.ArrowException, duckdb.Error) as error:
        raise BuildError(f"{path} cannot be read: {error}") from error


def as_json(rows: duckdb.DuckDBPyRelation) -> Iterator[pa.Array]:
    for batch in rows.set_alias("fields_of_row").select("to_json(fields_of_row)::varchar").to_arrow_reader(BATCH_ROWS):
        yield batch[0]
