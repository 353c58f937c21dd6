"""Copies a corpus's shard without the images that no question names. Its rows stay, since they are numbered."""

import os
from contextlib import suppress
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from python_steps.cache.saved import DRAFT
from python_steps.pages.shards import IMAGE_ROWS_PER_BATCH, shard_batches, shard_schema
from python_steps.runtime.errors import BuildError
from python_steps.runtime.folders import flush

# Wiki-SS's questions name 340,094 of its 1,267,874 screenshots, if a screenshot counts each time that it is named.
MOST_KEPT = 0.27


def thinned_copy(folder: Path, name: str) -> Path | None:
    """A copy's name holds its size, so that one that was cut short is noticed."""
    for path in folder.glob(f"{Path(name).stem}.*.arrow"):
        with suppress(FileNotFoundError):
            if path.suffixes[-2] == f".{path.stat().st_size}":
                os.utime(folder)  # pruning goes by this
                return path
            path.unlink()
    return None


def thin(shard: Path, named: frozenset[str], folder: Path) -> Path:
    """The copy, in `folder`. Only the rows whose `docid` is `named` have their `image`."""
    folder.mkdir(parents=True, exist_ok=True)
    draft, schema = folder / f"{shard.stem}{DRAFT}", shard_schema(shard)
    try:
        with pa.ipc.new_stream(str(draft), schema) as writer:
            for _, batch in shard_batches(shard, schema.names, IMAGE_ROWS_PER_BATCH):
                docids = pc.cast(batch["docid"], pa.string()).to_pylist()
                kept = pa.array([row if docid in named else None for row, docid in enumerate(docids)], pa.int64())
                writer.write_batch(batch.set_column(schema.names.index("image"), "image", batch["image"].take(kept)))
    except (OSError, pa.ArrowException) as error:
        raise BuildError(f"{shard} cannot be copied to {folder}: {error}") from error
    flush(draft)
    return draft.replace(folder / f"{shard.stem}.{draft.stat().st_size}.arrow")
