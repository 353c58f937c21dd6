"""The three file formats that the collections are published in."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

IMAGE = pa.struct({"bytes": pa.binary(), "path": pa.string()})
IMAGE_TYPES = {"image": IMAGE, "images": pa.list_(IMAGE)}

Rows = Sequence[dict[str, Any]]


def write_shards(folder: Path, name: str, rows: Rows, shards: int = 1) -> None:
    """`name` has a `{}` for the shard's number. Shards differ in length, as real ones do."""
    folder.mkdir(parents=True, exist_ok=True)
    edges = [round(len(rows) * (number / shards) ** 0.8) for number in range(shards + 1)]
    for number in range(shards):
        part = rows[edges[number] : edges[number + 1]]
        table = pa.table({key: pa.array([row[key] for row in part], IMAGE_TYPES.get(key)) for key in rows[0]})
        path = folder / name.format(f"{number:05d}-of-{shards:05d}")
        if path.suffix == ".parquet":
            pq.write_table(table, path, row_group_size=8)
        else:
            with pa.ipc.new_stream(str(path), table.schema) as writer:
                writer.write_table(table, max_chunksize=8)


def write_json_lines(path: Path, rows: Rows) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
