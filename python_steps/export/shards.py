"""Writes the Arrow shards and the two JSON files that `datasets.load_from_disk` opens."""

import hashlib
import json
import math
from itertools import pairwise
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from python_steps.cache import Shelf
from python_steps.progress import progress_bar

SHARD_BYTES = 500_000_000
BATCH_BYTES = 32_000_000

TEXT = {"dtype": "string", "_type": "Value"}
FEATURES = {
    "query": TEXT,
    "positive_image": {"_type": "Image"},
    "positive_text": TEXT,
    "lang": TEXT,
    "source_dataset": TEXT,
    "original_id": TEXT,
    "cluster_id": {"dtype": "int64", "_type": "Value"},
    "query_id": TEXT,
}
IMAGE = pa.struct({"bytes": pa.binary(), "path": pa.string()})
SCHEMA = pa.schema(
    {name: pa.type_for_alias(kind["dtype"]) if "dtype" in kind else IMAGE for name, kind in FEATURES.items()},
    metadata={"huggingface": json.dumps({"info": {"features": FEATURES}})},
)


def write_dataset(folder: Path, rows: pa.Table, store: Shelf, shard_bytes: int = SHARD_BYTES) -> None:
    """`rows` has the exported columns, with `page_id` in place of the image."""
    folder.mkdir(parents=True)
    page_ids = rows["page_id"].to_pylist()
    sizes = np.array([store.value(page_id, "size") for page_id in page_ids])
    sizes += pc.binary_length(rows["positive_text"]).to_numpy()
    shards = even_spans(sizes, shard_bytes)
    names = [f"data-{number:05d}-of-{len(shards):05d}.arrow" for number in range(len(shards))]

    fingerprint = hashlib.sha256()  # keys the caches of users' `.map` calls, so it must follow the content
    with progress_bar("Exporting", len(rows), "rows") as bar:
        for name, (first, end) in zip(names, shards, strict=True):
            with pa.OSFile(str(folder / name), "wb") as file, pa.ipc.new_stream(file, SCHEMA) as writer:
                for start, stop in even_spans(sizes[first:end], BATCH_BYTES):
                    batch = rows.slice(first + start, stop - start)
                    fingerprint.update(json.dumps(batch.to_pydict()).encode())
                    writer.write_table(with_images(batch, store))
                    bar.update(len(batch))

    state: dict[str, object] = {
        "_data_files": [{"filename": name} for name in names],
        "_fingerprint": fingerprint.hexdigest()[:16],
        "_format_columns": None,
        "_format_kwargs": {},
        "_format_type": None,
        "_output_all_columns": False,
        "_split": None,
    }
    (folder / "dataset_info.json").write_text(json.dumps({"features": FEATURES}, indent=2))
    (folder / "state.json").write_text(json.dumps(state, indent=2))


def even_spans(sizes: np.ndarray, limit: int) -> list[tuple[int, int]]:
    """Cuts rows into the fewest runs of about equal size that keep near `limit`."""
    ends = sizes.cumsum()
    marks = np.linspace(0, ends[-1], math.ceil(ends[-1] / limit) + 1)
    return list(pairwise(np.unique([0, *np.searchsorted(ends, marks[1:], "right")]).tolist()))


def with_images(rows: pa.Table, store: Shelf) -> pa.Table:
    places = map(store.place, rows["page_id"].to_pylist())
    content = pa.concat_arrays([chunk.rows["image"].slice(row, 1) for chunk, row in places]).cast(pa.binary())
    images = pa.StructArray.from_arrays([content, pa.nulls(len(rows), pa.string())], fields=list(IMAGE))
    return rows.append_column("positive_image", images).select(SCHEMA.names).cast(SCHEMA).combine_chunks()
