"""The translation step: each distinct query is translated into each language once, through the cache."""

from functools import partial

import pyarrow as pa

from python_steps.cache import Shelf, digest, fill
from python_steps.checkpoints import Checkpoint
from python_steps.settings import Settings
from python_steps.translate import seq2seq

COLUMNS = {"translation": pa.string(), "is_cut_off": pa.bool_()}
SCHEMA = pa.schema({"query": pa.string(), "language": pa.string(), **COLUMNS})


def translate_queries(settings: Settings, requests: pa.Table) -> pa.Table:
    """One row per distinct `query` and `language` (its English name)."""
    wanted = set(zip(requests["query"].to_pylist(), requests["language"].to_pylist(), strict=True))
    items = {digest(*item): item for item in sorted(wanted, key=lambda item: (len(item[0]), item))}
    if not items:
        return SCHEMA.empty_table()

    checkpoint = Checkpoint.parse(settings.translator)
    shelf = Shelf(settings.cache, "translations", {"model": str(checkpoint), **seq2seq.RECIPE}, COLUMNS)
    fill(shelf, items, partial(seq2seq.translator, checkpoint), "Translating", "queries")
    rows = [
        {"query": query, "language": language} | {column: shelf.value(key, column) for column in COLUMNS}
        for key, (query, language) in items.items()
    ]
    return pa.Table.from_pylist(rows, SCHEMA)
