"""Ranks the pages of all documents for each query that lacks a page, with the `dense_retriever`."""

from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from python_steps.inference.encoders.vectors import CachedEncoder
from python_steps.pages.images import decode
from python_steps.pages.locations import locations, page_loader
from python_steps.runtime.runner import needs
from python_steps.search.ranking import LABELLED, Corpus, labelled, rank
from python_steps.settings import Settings


@needs("queries", LABELLED)
def rank_document_pages(settings: Settings, queries: pa.Table, pages: pa.Table) -> pa.RecordBatchReader:
    """Each query is ranked against the pages of its own `search`, to its `depth`."""

    def ranked(search: str, depth: int) -> pa.RecordBatchReader:
        encoder, is_in_search = CachedEncoder(settings, "dense_retriever"), pc.field("search") == search
        wanted = locations(pages.filter(is_in_search))
        encode = partial(encoder.encode_images, wanted, partial(page_loader, decode))
        corpus = Corpus({page_id: page_id for page_id in sorted(wanted)}, encode)
        return rank(encoder, corpus, queries.filter(is_in_search), pages.filter(is_in_search), depth)

    searches = queries.group_by(["search", "depth"]).aggregate([]).sort_by("search").to_pylist()
    return labelled([(one["search"], ranked(**one)) for one in searches])
