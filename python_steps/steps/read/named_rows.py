"""Finds the rows of a published corpus that its questions name by `docid`. No other page of it can be used."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.compute as pc

from python_steps.cache import Row
from python_steps.steps.read.fields import fields_of_shards


def is_named_by_id(file: Row) -> bool:
    return file["content"] == "corpus" and "docid" in file["text_columns"]


def named_rows(cache: Path, files: Sequence[Row]) -> dict[str, list[int]]:
    """By path, for each shard of such a corpus."""
    rows: dict[str, list[int]] = {}
    for dataset in {file["dataset"] for file in files if is_named_by_id(file)}:
        questions, shards = (
            [file for file in files if (file["dataset"], file["content"]) == (dataset, content)]
            for content in ("pairs", "corpus")
        )
        named = named_ids(cache, questions)
        for shard, docids in zip(shards, texts(cache, shards, "fields ->> 'docid'"), strict=True):
            rows[shard["path"]] = pc.indices_nonzero(pc.is_in(docids, named)).to_pylist()
    return rows


def named_ids(cache: Path, questions: Sequence[Row]) -> pa.Array:
    positives = texts(cache, questions, "unnest(fields ->> '$.positive_passages[*].docid')")
    return pa.chunked_array(chain.from_iterable(column.chunks for column in positives), pa.string()).unique()


def texts(cache: Path, files: Sequence[Row], expression: str) -> list[pa.ChunkedArray]:
    with duckdb.connect() as database:
        tables = (pa.table({"fields": pa.chunked_array(own, pa.string())}) for own in fields_of_shards(cache, files))
        return [database.from_arrow(table).select(expression).to_arrow_table()[0] for table in tables]
