"""The export steps: each plans the files of its recipe, and publishes them as `output/`."""

import pyarrow as pa

from python_steps.cache import Row
from python_steps.pages.store import page_store
from python_steps.runtime.errors import BuildError
from python_steps.runtime.streams import Stream
from python_steps.settings import Settings
from python_steps.steps.export.card import plan_card
from python_steps.steps.export.corpus import plan_pages, plan_queries
from python_steps.steps.export.docmatix import plan_docmatix_ir
from python_steps.steps.export.evaluation import plan_evaluation
from python_steps.steps.export.files import Planned
from python_steps.steps.export.manifest import describe_build
from python_steps.steps.export.ownership import CARD
from python_steps.steps.export.publish import publish
from python_steps.steps.export.published import plan_dataset, plan_negatives


def export_output(
    settings: Settings,
    rows: pa.Table,
    negatives: pa.Table,
    corpus_queries: pa.Table,
    corpus_pages: pa.Table,
    eval_queries: pa.Table,
    eval_pages: pa.Table,
    questions: Stream,
    revisions: pa.Table,
    searches: pa.Table,
    counts: pa.Table,
) -> pa.Table:
    """Write each of `layouts`, the held-out splits and any rebuilt Docmatix-IR. Tables come in their files' order."""
    files, store = dict[str, Planned](), page_store(settings.cache)
    if "published" in settings.layouts:
        files |= plan_dataset(rows, store) | plan_negatives(negatives)
    if "corpus" in settings.layouts:
        metadata = sorted({name for source in settings.data for name in source.metadata})
        files |= plan_pages(corpus_pages, store) | plan_queries(corpus_queries, metadata)
    files |= plan_evaluation(eval_queries, eval_pages, store)
    if settings.rebuild_docmatix:
        files |= plan_docmatix_ir(questions)
    record = describe_build(settings, revisions, counts) | {"searches": searches.to_pylist()}
    return publish_with_card(settings, files, record)


def export_docmatix_ir(settings: Settings, questions: Stream, revisions: pa.Table, counts: pa.Table) -> pa.Table:
    if not len(questions):
        raise BuildError("No Docmatix question was kept: see pair_outcomes. Raise docmatix_depth.")
    return publish_with_card(settings, plan_docmatix_ir(questions), describe_build(settings, revisions, counts))


def publish_with_card(settings: Settings, files: dict[str, Planned], record: Row) -> pa.Table:
    return publish(settings.folder / "output", files | {CARD: plan_card(record, files)}, record)
