"""Plans the corpus layout: Parquet files of pages, and of the queries that name them."""

from collections.abc import Sequence
from functools import partial
from typing import BinaryIO

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from datasets import Features, Image, List, Value

from python_steps.cache import SavedResults
from python_steps.steps.export.files import Planned, from_bytes
from python_steps.steps.export.images import SHARD_BYTES, Batches, as_schema, plan_shards

ROW_GROUP_BYTES = 16_000_000  # a reader holds a whole row group in memory
TEXT, SCORES = Value("string"), List(Value("float32"))
PAGE = Features(image=Image(), text=TEXT, source_dataset=TEXT, document=TEXT, page=Value("int64"))
QUERY = Features(
    query_id=TEXT,
    query_text=TEXT,
    positive_document_ids=List(TEXT),
    negative_document_ids=List(TEXT),
    positive_scores=SCORES,
    negative_scores=SCORES,
    lang=TEXT,
    source_dataset=TEXT,
    original_id=TEXT,
    written_by=TEXT,
    document=TEXT,
    page=Value("int64"),
    cluster_id=Value("int64"),
)


def plan_pages(
    pages: pa.Table,
    store: SavedResults,
    shard_bytes: int = SHARD_BYTES,
    stem: str = "corpus/train",
    id_column: str = "docid",
) -> dict[str, Planned]:
    pages = pages.select(["page_id", "text", "source_dataset", "document", "page"])
    shards = plan_shards(pages, "text", store, partial(write_pages, id_column), shard_bytes)
    return {f"{stem}-{number:05d}-of-{len(shards):05d}.parquet": shard for number, shard in enumerate(shards)}


def write_pages(id_column: str, file: BinaryIO, batches: Batches) -> None:
    schema = Features({id_column: TEXT, **PAGE}).arrow_schema
    # Images are compressed already, and their statistics would only copy them.
    with pq.ParquetWriter(file, schema, compression="none", use_dictionary=False, write_statistics=False) as writer:
        for batch in batches(ROW_GROUP_BYTES):
            writer.write_table(as_schema(batch, schema, **{id_column: "page_id"}).combine_chunks())


def plan_table(rows: pa.Table) -> Planned:
    sink = pa.BufferOutputStream()
    pq.write_table(rows.combine_chunks(), sink, row_group_size=50_000)
    return from_bytes(sink.getvalue().to_pybytes())


def plan_queries(queries: pa.Table, metadata: Sequence[str]) -> dict[str, Planned]:
    """One file per `split`. `metadata` names the user's columns, which become the fields of one struct."""
    features = QUERY
    if metadata:
        cells = [pc.map_lookup(queries["metadata"].combine_chunks(), name, "first") for name in metadata]
        queries = queries.drop_columns("metadata").append_column(
            "metadata", pa.StructArray.from_arrays(cells, metadata)
        )
        features = Features(QUERY | {"metadata": dict.fromkeys(metadata, TEXT)})

    def planned(split: str) -> Planned:
        return plan_table(as_schema(queries.filter(pc.field("split") == split), features.arrow_schema))

    splits = sorted(pc.unique(queries["split"]).to_pylist())
    return {f"train/{split}-00000-of-00001.parquet": planned(split) for split in splits}
