"""Ranks each held-out split with each model of `evaluate`."""

import pyarrow as pa
import pyarrow.compute as pc

from python_steps.inference.encoders.vectors import CachedEncoder
from python_steps.runtime.runner import needs
from python_steps.search.ranking import SCHEMA, gathered_corpus, rank
from python_steps.settings import Settings

DEPTH = 100
LABELS = pa.schema({"model": pa.string(), "split": pa.string()})
RANKINGS = pa.unify_schemas([SCHEMA, LABELS])


@needs("settings", RANKINGS)
def rank_held_out_pages(settings: Settings, queries: pa.Table, pages: pa.Table) -> pa.Table:
    rankings = [RANKINGS.empty_table()]
    for entry in settings.evaluate:
        encoder = CachedEncoder(settings.retrieving_with(entry), "retriever")
        for split in sorted(pc.unique(queries["split"]).to_pylist()):
            asked, searched = (table.filter(pc.field("split") == split) for table in (queries, pages))
            ranked = rank(encoder, gathered_corpus(encoder, searched), asked, searched, DEPTH).read_all()
            for name, label in zip(LABELS.names, (entry.name, split), strict=True):
                ranked = ranked.append_column(name, pa.repeat(label, len(ranked)))
            rankings.append(ranked)
    return pa.concat_tables(rankings)
