"""Reads every file of the sources and benchmarks row by row: the text as JSON, and each image as its facts."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count
from pathlib import Path

import numpy as np
import pyarrow as pa

from python_steps.cache import Row
from python_steps.runtime.errors import BuildError
from python_steps.runtime.mapped import release_mapped
from python_steps.settings import OwnSource, Settings
from python_steps.steps.read.benchmarks.rows import benchmark_rows
from python_steps.steps.read.documents import document_rows
from python_steps.steps.read.fields import fields_of_shards
from python_steps.steps.read.named_rows import named_rows
from python_steps.steps.read.pairs_files import pairs_file_rows
from python_steps.steps.read.roots import FileFinder
from python_steps.steps.read.scan import PAGES, Scanned, scan_columns

BATCH_ROWS, BATCH_CHARACTERS = 8192, 8_000_000
OF_FILE = ("dataset", "role", "content", "entry", "path", "image_column")
OF_NAMED_FILE = ("file", "source_file", "document")
SCHEMA = pa.schema(
    {
        **dict.fromkeys(OF_FILE, pa.string()),
        **dict.fromkeys(("entry", "source_row", "file_row"), pa.int64()),
        "fields": pa.string(),
        "page_ids": pa.list_(pa.string()),
        "pages": PAGES,
        **dict.fromkeys(OF_NAMED_FILE, pa.string()),
    }
)

as_json = json.JSONEncoder(ensure_ascii=False).encode

ScannedColumns = Mapping[tuple[str, str], Scanned]


def read_rows(settings: Settings, files: pa.Table) -> pa.RecordBatchReader:
    """Every row of `files`. `source_row` counts from 0 through a source's entries and their files in name order."""
    ordered = files.sort_by([(column, "ascending") for column in OF_FILE]).to_pylist(maps_as_pydicts="strict")
    shards = [file for file in ordered if file["image_column"] or file["text_columns"]]
    columns = [(file["path"], file["image_column"]) for file in shards if file["image_column"]]
    scanned = scan_columns(settings.cache, columns, named_rows(settings.cache, shards))
    fields = fields_of_shards(settings.cache, shards)

    def batches() -> Iterator[pa.RecordBatch]:
        yield from in_batches(rows_of_own_files(settings, ordered))
        yield from in_batches(rows_of_own_benchmarks(settings, ordered, scanned))
        rows_so_far: dict[tuple[str, str, str], int] = defaultdict(int)
        for file, texts in zip(shards, fields, strict=True):
            numbered_together = file["dataset"], file["content"], file["image_column"]
            images = scanned.get((file["path"], file["image_column"]))
            for batch in shard_rows(settings, file, texts, images, rows_so_far[numbered_together]):
                rows_so_far[numbered_together] += len(batch)
                yield batch
            release_mapped()

    return pa.RecordBatchReader.from_batches(SCHEMA, batches())


def shard_rows(
    settings: Settings, file: Row, texts: Iterable[pa.Array], images: Scanned | None, first_source_row: int
) -> Iterator[pa.RecordBatch]:
    first = 0
    for fields in texts:
        size = len(fields)
        pages = pa.repeat(pa.scalar([], PAGES), size)
        named = dict.fromkeys(OF_NAMED_FILE, pa.nulls(size, pa.string()))
        if images:
            pages = pa.concat_arrays(images.pages.slice(first, size).chunks)
        if images and file["content"] == "own_pairs":
            named = named_files(settings.data[file["entry"] - 1], file["path"], first, images.images.slice(first, size))
        yield pa.record_batch(
            {
                **{name: pa.repeat(pa.scalar(file[name], SCHEMA.field(name).type), size) for name in OF_FILE},
                "source_row": first_source_row + first + np.arange(size),
                "file_row": first + np.arange(size),
                "fields": fields,
                "page_ids": pa.ListArray.from_arrays(pages.offsets, pages.values.field("page_id")),
                "pages": pages,
                **named,
            },
            SCHEMA,
        )
        first += size
    if not first and file["role"] == "benchmark":
        raise BuildError(f"The benchmark file {file['path']} has no rows.")


def named_files(source: OwnSource, shard: str, first: int, images: pa.ChunkedArray) -> dict[str, pa.Array]:
    """For rows of an own dataset, the path that stands in place of an image's bytes, and where it leads."""
    finder = FileFinder(source, Path(shard))
    names = [row[0]["file"] if row else None for row in images.to_pylist()]
    found = [name and finder.find(f"{shard}, row {row}", name) for row, name in enumerate(names, first)]
    columns = names, found, [path and finder.document(path) for path in found]
    return {name: pa.array(values, pa.string()) for name, values in zip(OF_NAMED_FILE, columns, strict=True)}


def rows_of_own_files(settings: Settings, files: Sequence[Row]) -> Iterator[Row]:
    """One row for each pair of a pairs file, and one for each document that comes without pairs."""
    numbers: dict[str, Iterator[int]] = defaultdict(count)
    for content, read in {"own_pairs": pairs_file_rows, "own_documents": document_rows}.items():
        for file in (file for file in files if file["content"] == content and not file["image_column"]):
            for row in read(settings.data[file["entry"] - 1]):
                named = {name: row.pop(name) for name in OF_NAMED_FILE}
                yield file | named | {"source_row": next(numbers[file["dataset"]]), "fields": as_json(row)}


def rows_of_own_benchmarks(settings: Settings, files: Sequence[Row], scanned: ScannedColumns) -> Iterator[Row]:
    """One row for each query, and one for each file that a benchmark names."""
    for entry, source in enumerate(settings.benchmarks, 1):
        images: dict[Path, list[Scanned]] = {}
        for file in (file for file in files if file["role"] == "benchmark" and file["entry"] == entry):
            columns = images.setdefault(Path(file["path"]), [])
            columns += [scanned[file["path"], file["image_column"]]] if file["image_column"] else []
        of_entry = {"dataset": source.name, "role": "benchmark", "content": "own_benchmark", "entry": entry}
        yield from (
            row | of_entry | {"fields": as_json(row)} for row in (benchmark_rows(source, images) if images else [])
        )


def in_batches(rows: Iterable[Row]) -> Iterator[pa.RecordBatch]:
    batch: list[Row] = []
    size = 0
    for row in rows:
        batch.append(row)
        size += len(row["fields"])
        if len(batch) >= BATCH_ROWS or size >= BATCH_CHARACTERS:
            yield pa.RecordBatch.from_pylist(batch, SCHEMA)
            batch, size = [], 0
    if batch:
        yield pa.RecordBatch.from_pylist(batch, SCHEMA)
