"""A file of the output, planned before it is written, so that an unchanged one need not be."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
import xxhash

from python_steps.cache import digest


class Planned(NamedTuple):
    made_from: str  # a digest of all that decides its bytes
    write: Callable[[Any], object]  # given a binary file
    size: int  # roughly, for the progress bar


def from_bytes(content: bytes) -> Planned:
    return Planned(xxhash.xxh3_128_hexdigest(content), lambda file: file.write(content), len(content))


def from_json(value: object) -> Planned:
    return from_bytes(json.dumps(value, indent=2, ensure_ascii=False).encode() + b"\n")


def edition(files: Mapping[str, Planned], prefix: str) -> str:
    """The `description` of a card's config, which follows its files.

    `load_dataset` caches a folder by its name and its card's configs alone, and would else give earlier rows.
    """
    return "edition " + digest({name: file.made_from for name, file in files.items() if name.startswith(prefix)})


def rows_digest(batches: Iterable[pa.RecordBatch]) -> str:
    """Follows the values alone, however they are cut into batches. They must not be null."""
    hashes: dict[tuple[str, str], xxhash.xxh3_128] = defaultdict(xxhash.xxh3_128)
    for batch in batches:
        for name, column in zip(batch.schema.names, batch.columns, strict=True):
            if pa.types.is_list(column.type):
                hashes[name, "items"].update(pc.list_value_length(column).to_numpy())
                column = column.flatten()
            texts = column.cast(pa.string())
            hashes[name, "lengths"].update(pc.binary_length(texts).to_numpy())
            hashes[name, "text"].update(joined(texts))
    return xxhash.xxh3_128_hexdigest(b"".join(hashes[part].digest() for part in sorted(hashes)))


def joined(texts: pa.Array) -> pa.Buffer:
    return pc.binary_join(pa.ListArray.from_arrays([0, len(texts)], texts), "")[0].as_buffer()
