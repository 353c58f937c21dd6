"""The writing step: each request goes to the `query_writer` once, through the cache."""

from functools import partial
from pathlib import Path

import pyarrow as pa

from python_steps.cache import SavedResults, digest
from python_steps.cache.signatures import signature_of
from python_steps.inference import chat, seq2seq
from python_steps.inference.chat_models import Model, chat_model, local_checkpoint
from python_steps.pages.store import page_store
from python_steps.runtime.runner import needs
from python_steps.settings import Settings
from python_steps.steps.write import facts, from_pictures, from_text
from python_steps.steps.write.requests import COLUMNS, Request

SCHEMA = pa.schema({"page_id": pa.string(), "round": pa.int64(), **COLUMNS})


@needs("requests", SCHEMA)
def write_queries(settings: Settings, requests: pa.Table) -> pa.Table:
    """The queries for each `page_id` and `round`."""
    writer = choose_writer(settings, settings.cache)
    asked = [Request(**row) for row in requests.sort_by("place").select(Request._fields).to_pylist()]
    items = {digest(*request): request for request in asked}
    signature = {"model": settings.query_writer, **writer.signature}
    saved = SavedResults(settings.cache, "written_queries", signature, COLUMNS)
    writer.fill(saved, items, "Writing queries", "pages")
    return pa.Table.from_pylist([request._asdict() | saved.row(key) for key, request in items.items()], SCHEMA)


def choose_writer(settings: Settings, cache: Path) -> Model:
    """`cache` holds the gathered pages."""
    checkpoint = local_checkpoint(settings, "query_writer")
    if checkpoint and checkpoint.is_seq2seq:
        return Model(signature_of([facts, from_text, seq2seq], []), partial(from_text.writer, checkpoint), "gpus")
    signature = signature_of([from_pictures, chat], []) | {"instructions": settings.query_instructions}
    write = partial(from_pictures.write, settings.query_instructions, page_store(cache))
    return chat_model(settings, "query_writer", signature, write)
