"""The export steps: each builds `output/` beside the previous one, replaces it, and lists its files."""

from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from python_steps.errors import BuildError
from python_steps.export.docmatix import write_docmatix_ir
from python_steps.export.shards import write_dataset
from python_steps.folders import replacing
from python_steps.pages.store import page_store
from python_steps.settings import Settings
from python_steps.streams import Stream

NEGATIVES = pa.schema(
    {
        "query_row_idx": pa.int64(),
        "neg_row_idxs": pa.list_(pa.int64()),
        "positive_score": pa.float32(),
        "neg_scores": pa.list_(pa.float32()),
    }
)


def export_output(settings: Settings, rows: pa.Table, negatives: pa.Table, questions: Stream) -> pa.Table:
    """Write the dataset and its negatives, both given in row order, and any rebuilt Docmatix-IR."""
    in_order = list(range(len(rows)))
    if not in_order or not rows["row_idx"].to_pylist() == negatives["query_row_idx"].to_pylist() == in_order:
        raise BuildError("train_pairs and hard_negatives do not line up. Run the whole `dbt build` again.")
    store = page_store(settings.cache)
    if not all(page_id in store for page_id in rows["page_id"].to_pylist()):
        raise BuildError("Gathered pages are missing from the cache. Run the whole `dbt build` again.")

    output = settings.folder / "output"
    with replacing(output) as draft:
        write_dataset(draft / "dataset", rows, store)
        pq.write_table(negatives.select(NEGATIVES.names).cast(NEGATIVES), draft / "hard_negatives.parquet")
        if settings.rebuild_docmatix:
            write_docmatix_ir(draft / "docmatix_ir", questions)
    return listing(output)


def export_docmatix_ir(settings: Settings, questions: Stream) -> pa.Table:
    if not len(questions):
        raise BuildError("No Docmatix question was kept: see pair_outcomes. Raise docmatix_depth.")
    output = settings.folder / "output"
    with replacing(output) as draft:
        write_docmatix_ir(draft / "docmatix_ir", questions)
    return listing(output)


def listing(output: Path) -> pa.Table:
    files = sorted(path for path in output.rglob("*") if path.is_file())
    return pa.table({"path": [str(file) for file in files], "file_bytes": [file.stat().st_size for file in files]})
