"""The one retrieval routine: encodes pages and queries, then ranks the pages for each query, through the cache."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from python_steps.cache import Row, SavedResults, StartWorker, digest, fill
from python_steps.inference.encoders.vectors import CachedEncoder
from python_steps.pages.store import stored_page_loader
from python_steps.runtime.mapped import release_mapped
from python_steps.search.audits import AUDIT, Aim, Auditor
from python_steps.search.exact import exact_worker, find_earlier, remember
from python_steps.search.jobs import SCORES, Job, Question, saved_rankings, unranked

SCHEMA = pa.schema(
    {
        "pair_id": pa.string(),
        "positive_scores": SCORES,
        "page_keys": pa.list_(pa.int64()),
        "scores": SCORES,
        "audit": pa.struct(AUDIT),  # null if the search was exact
    }
)
LABELLED = SCHEMA.append(pa.field("search", pa.string()))
BATCH_ROWS = 16_384

Found = tuple[SavedResults, Row | None]  # the rankings, and their audit


class Corpus(NamedTuple):
    keys: dict[str, str]  # by sorted page_id, the key of its vectors
    encode: Callable[[], SavedResults]


def gathered_corpus(encoder: CachedEncoder, pages: pa.Table) -> Corpus:
    """Pages of the store, by their `text` or their image, whichever the model reads."""
    texts = dict(sorted(zip(pages["page_id"].to_pylist(), pages["text"].to_pylist(), strict=True)))
    if encoder.family.reads_text:
        texts = {page_id: text for page_id, text in texts.items() if text.strip()}
        keys = {page_id: digest(text) for page_id, text in texts.items()}
        return Corpus(keys, partial(encoder.encode_page_texts, texts.values()))
    keys = {page_id: page_id for page_id in texts}
    return Corpus(keys, partial(encoder.encode_images, keys, partial(stored_page_loader, encoder.cache)))


def rank(
    encoder: CachedEncoder, corpus: Corpus, queries: pa.Table, pages: pa.Table, depth: int, aim: Aim | None = None
) -> pa.RecordBatchReader:
    """Per query: its best `depth` pages by `page_key`, their scores, and the score of each positive.

    Every score is exact. So is the choice of pages, unless there is an `aim` that a shortlist meets for less work.
    What the model cannot encode is never a candidate, and scores null.
    """
    asked = map(Question, queries["query"].to_pylist(), queries["positive_page_ids"].to_pylist())
    keyed = [(digest(*question), question) for question in asked]
    questions = dict(sorted(dict(keyed).items()))
    job = Job(corpus.keys, depth, encoder.page_vectors, encoder.query_vectors)
    if not (found := cached_rankings(encoder, job, questions, aim)):
        pages_encoded = corpus.encode()
        queries_encoded = encoder.encode_queries(question.query for question in questions.values())
        encoder.unload()
        # What has no vector is left out of the keys too, so a later build tries it again and then ranks anew.
        questions = {key: question for key, question in questions.items() if digest(question.query) in queries_encoded}
        job = job._replace(keys={page_id: key for page_id, key in job.keys.items() if key in pages_encoded})
        found = cached_rankings(encoder, job, questions, aim) or computed_rankings(encoder, job, questions, aim)
    saved, audit = found

    key_of = dict(zip(pages["page_id"].to_pylist(), pages["page_key"].to_pylist(), strict=True))
    page_keys = np.array([key_of[page_id] for page_id in job.keys], np.int64)

    def ranking_of(key: str, question: Question) -> pa.RecordBatch:
        if key not in questions:
            return pa.RecordBatch.from_pylist([unranked(question)], saved.schema)
        chunk, row = saved.place(key)
        return chunk.rows.slice(row, 1)

    def batches() -> Iterator[pa.RecordBatch]:
        for first in range(0, len(keyed), BATCH_ROWS):
            rows = pa.concat_batches([ranking_of(*item) for item in keyed[first : first + BATCH_ROWS]])
            numbered = pa.ListArray.from_arrays(rows["pages"].offsets, page_keys[rows["pages"].values.to_numpy()])
            pair_ids = queries["pair_id"].slice(first, BATCH_ROWS).combine_chunks()
            audits = pa.repeat(pa.scalar(audit, SCHEMA.field("audit").type), len(rows))
            yield pa.record_batch([pair_ids, rows["positive_scores"], numbered, rows["scores"], audits], SCHEMA)
            release_mapped()

    return pa.RecordBatchReader.from_batches(SCHEMA, batches())


def cached_rankings(encoder: CachedEncoder, job: Job, questions: dict[str, Question], aim: Aim | None) -> Found | None:
    saved = saved_rankings(encoder, digest(job.keys), job.depth)
    if not saved.missing(questions):
        return saved, None
    if aim and (audit := (auditor := Auditor(encoder, job, questions, aim)).known()):
        saved = auditor.rankings(audit)
        return None if saved.missing(questions) else (saved, audit)
    return None


def computed_rankings(encoder: CachedEncoder, job: Job, questions: dict[str, Question], aim: Aim | None) -> Found:
    earlier, audit = find_earlier(encoder, job, questions), None
    start_worker: StartWorker
    if aim and (audit := (auditor := Auditor(encoder, job, questions, aim)).audit(earlier.share if earlier else 1)):
        saved, width = auditor.rankings(audit), audit["shortlist"]
        start_worker = partial(auditor.index.worker, width, auditor.share(width))
    else:
        remember(encoder, job)
        saved, start_worker = saved_rankings(encoder, digest(job.keys), job.depth), partial(exact_worker, job, earlier)
    fill(saved, questions, start_worker, "Ranking pages", "queries", "gpus")
    return saved, audit


def labelled(rankings: Iterable[tuple[str, pa.RecordBatchReader]]) -> pa.RecordBatchReader:
    """The rankings of several searches as one table, in which `search` tells them apart."""
    batches = (
        batch.append_column("search", pa.repeat(search, len(batch))) for search, ranked in rankings for batch in ranked
    )
    return pa.RecordBatchReader.from_batches(LABELLED, batches)
