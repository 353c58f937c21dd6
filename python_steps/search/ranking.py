"""The one retrieval routine: encodes pages and queries, then ranks the pages for each query, through the cache."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pyarrow as pa

from python_steps.cache import Row, SavedResults, Worker, digest, fill
from python_steps.inference.encoders.vectors import CachedEncoder, stored_vectors
from python_steps.pages.store import stored_page_loader
from python_steps.runtime.hardware import cores, device, fast_dtype
from python_steps.runtime.mapped import release_mapped

if TYPE_CHECKING:
    from python_steps.search.ragged import Ragged

SCORES = pa.list_(pa.float32())
# `pages` are positions among the corpus's sorted ids, so a ranking outlives any renumbering of the rows.
COLUMNS = {"positive_scores": SCORES, "pages": pa.list_(pa.int32()), "scores": SCORES}
SCHEMA = pa.schema(
    {
        "pair_id": pa.string(),
        "positive_scores": SCORES,
        "page_keys": pa.list_(pa.int64()),
        "scores": SCORES,
    }
)
LABELLED = SCHEMA.append(pa.field("search", pa.string()))
BATCH_ROWS = 16_384
SECONDS_PER_PASS = 40
GPU_RATE, CORE_RATES = 2.5e14, {2: 3.5e11, 4: 8e10}  # operations per second, a core's by the bytes of a number
MOST_QUERIES_PER_PASS = 16_384


class Question(NamedTuple):
    query: str
    positive_page_ids: list[str]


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
    encoder: CachedEncoder, corpus: Corpus, queries: pa.Table, pages: pa.Table, depth: int
) -> pa.RecordBatchReader:
    """Per query: its best `depth` pages by `page_key`, their scores, and the score of each positive.

    What the model cannot encode is never a candidate, and scores null.
    """
    asked = map(Question, queries["query"].to_pylist(), queries["positive_page_ids"].to_pylist())
    keyed = [(digest(*question), question) for question in asked]
    questions = dict(sorted(dict(keyed).items()))
    vector_keys = corpus.keys
    saved = saved_rankings(encoder, vector_keys, depth)
    if saved.missing(questions):
        pages_encoded = corpus.encode()
        queries_encoded = encoder.encode_queries(question.query for question in questions.values())
        encoder.unload()
        # What has no vector is left out of the keys too, so a later build tries it again and then ranks anew.
        questions = {key: question for key, question in questions.items() if digest(question.query) in queries_encoded}
        if not all(key in pages_encoded for key in vector_keys.values()):
            vector_keys = {page_id: key for page_id, key in vector_keys.items() if key in pages_encoded}
            saved = saved_rankings(encoder, vector_keys, depth)
    start_worker = partial(ranker, vector_keys, encoder.page_vectors, encoder.query_vectors, depth)
    fill(saved, questions, start_worker, "Ranking pages", "queries", "gpus")

    key_of = dict(zip(pages["page_id"].to_pylist(), pages["page_key"].to_pylist(), strict=True))
    page_keys = np.array([key_of[page_id] for page_id in vector_keys], np.int64)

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
            yield pa.record_batch([pair_ids, rows["positive_scores"], numbered, rows["scores"]], SCHEMA)
            release_mapped()

    return pa.RecordBatchReader.from_batches(SCHEMA, batches())


def saved_rankings(encoder: CachedEncoder, vector_keys: Mapping[str, str], depth: int) -> SavedResults:
    signature = {
        **encoder.signature,
        **encoder.query_signature,
        "corpus": digest(vector_keys),
        "depth": depth,
        "version": 2,
    }
    return SavedResults(encoder.cache, "rankings", signature, COLUMNS)


def unranked(question: Question) -> Row:
    return {"positive_scores": [None] * len(question.positive_page_ids), "pages": [], "scores": []}


@contextmanager
def ranker(
    vector_keys: Mapping[str, str], page_vectors: SavedResults, query_vectors: SavedResults, depth: int
) -> Iterator[Worker]:
    from python_steps.search.maxsim import Searcher

    index_of = {page_id: index for index, page_id in enumerate(vector_keys)}
    pages = stored_vectors(page_vectors, list(vector_keys.values()))
    searcher = Searcher(pages, device(), fast_dtype())

    def compute(batch: list[Question]) -> list[Row]:
        if not index_of:
            return list(map(unranked, batch))
        positives = [[page_id for page_id in question.positive_page_ids if page_id in index_of] for question in batch]
        ranking = searcher.search(
            stored_vectors(query_vectors, [digest(question.query) for question in batch]),
            [[index_of[page_id] for page_id in own] for own in positives],
            depth,
        )
        rows: list[Row] = []
        for question, own, best, scores, own_scores in zip(batch, positives, *ranking, strict=True):
            score_of = dict(zip(own, own_scores.tolist(), strict=True))
            positive_scores = [score_of.get(page_id) for page_id in question.positive_page_ids]
            rows.append({"positive_scores": positive_scores, "pages": best.astype(np.int32), "scores": scores})
        return rows

    yield Worker(compute, queries_per_pass(pages))


def queries_per_pass(pages: "Ragged") -> int:
    """A batch streams the whole corpus. It brings enough work to hide that, and no more than a stop may lose."""
    if not len(pages):
        return MOST_QUERIES_PER_PASS
    query_tokens = 1 if pages.lengths.max() == 1 else 24
    operations = 2 * query_tokens * int(pages.lengths.sum()) * pages.dimensions
    rate = GPU_RATE if device().type == "cuda" else CORE_RATES[fast_dtype().itemsize] * cores()
    return min(max(int(SECONDS_PER_PASS * rate / operations), 16), MOST_QUERIES_PER_PASS)


def labelled(rankings: Iterable[tuple[str, pa.RecordBatchReader]]) -> pa.RecordBatchReader:
    """The rankings of several searches as one table, in which `search` tells them apart."""
    batches = (
        batch.append_column("search", pa.repeat(search, len(batch))) for search, ranked in rankings for batch in ranked
    )
    return pa.RecordBatchReader.from_batches(LABELLED, batches)
