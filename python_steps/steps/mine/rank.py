"""Ranks the selected pages for each selected pair, with the `retriever`."""

import pyarrow as pa
import pyarrow.compute as pc

from python_steps.inference.encoders.vectors import CachedEncoder
from python_steps.runtime.runner import needs
from python_steps.search.audits import Aim
from python_steps.search.ranking import LABELLED, gathered_corpus, labelled, rank
from python_steps.settings import Settings


@needs("queries", LABELLED)
def rank_selected_pages(settings: Settings, queries: pa.Table, pages: pa.Table) -> pa.RecordBatchReader:
    """Each `search` of `pages` is ranked for all the queries."""
    encoder = CachedEncoder(settings, "retriever")
    negatives = settings.judge_depth if settings.judge else max(settings.negatives, 1)
    aim = None if settings.search == "exact" else Aim(settings.search == "auto", negatives, settings.margin)

    def ranked(pages: pa.Table) -> pa.RecordBatchReader:
        return rank(encoder, gathered_corpus(encoder, pages), queries, pages, settings.candidate_depth, aim)

    # The search `corpus` comes first and holds every page, so the model is loaded only once.
    searches = sorted(pc.unique(pages["search"]).to_pylist())
    return labelled([(search, ranked(pages.filter(pc.field("search") == search))) for search in searches])
