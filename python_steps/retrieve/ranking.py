"""The one retrieval routine: encodes pages and queries, then ranks the pages for each query, through the cache."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pyarrow as pa

from python_steps.cache import Row, Shelf, Worker, digest, fill
from python_steps.encoders.vectors import CachedEncoder, stored_vectors
from python_steps.hardware import cores, device, fast_dtype
from python_steps.mapped import release_mapped

if TYPE_CHECKING:
    from python_steps.ragged import Ragged

SCORES = pa.list_(pa.float32())
# `pages` are positions among the corpus's sorted ids, so a ranking outlives any renumbering of the rows.
COLUMNS = {"positive_scores": SCORES, "pages": pa.list_(pa.int32()), "scores": SCORES}
SCHEMA = pa.schema(
    {
        "query_id": pa.string(),
        "positive_scores": SCORES,
        "page_numbers": pa.list_(pa.int64()),
        "scores": SCORES,
    }
)
BATCH_ROWS = 16_384
SECONDS_PER_PASS = 40
GPU_RATE, CORE_RATES = 2.5e14, {2: 3.5e11, 4: 8e10}  # operations per second, a core's by the bytes of a number
MOST_QUERIES_PER_PASS = 16_384


class Question(NamedTuple):
    query: str
    positive_page_ids: list[str]


class Corpus(NamedTuple):
    keys: dict[str, str]  # by sorted page_id, the key of its vectors
    encode: Callable[[], Shelf]


def rank(
    encoder: CachedEncoder, corpus: Corpus, queries: pa.Table, pages: pa.Table, depth: int
) -> pa.RecordBatchReader:
    """Per query: its best `depth` pages by `page_number`, their scores, and the score of each positive.

    What the model cannot encode is never a candidate, and scores null.
    """
    asked = map(Question, queries["query"].to_pylist(), queries["positive_page_ids"].to_pylist())
    keyed = [(digest(*question), question) for question in asked]
    questions = dict(sorted(dict(keyed).items()))
    recipe = {**encoder.query_recipe, "corpus": digest(corpus.keys), "depth": depth}
    shelf = Shelf(encoder.cache, "rankings", recipe, COLUMNS)
    if shelf.missing(questions):
        corpus.encode()
        encoder.encode_queries(question.query for question in questions.values())
        encoder.unload()
    start_worker = partial(ranker, corpus.keys, encoder.page_vectors, encoder.query_vectors, depth)
    fill(shelf, questions, start_worker, "Ranking pages", "queries", "gpus")

    number_of = dict(zip(pages["page_id"].to_pylist(), pages["page_number"].to_pylist(), strict=True))
    page_numbers = np.array([number_of[page_id] for page_id in corpus.keys], np.int64)

    def batches() -> Iterator[pa.RecordBatch]:
        for first in range(0, len(keyed), BATCH_ROWS):
            places = [shelf.place(key) for key, _ in keyed[first : first + BATCH_ROWS]]
            rows = pa.concat_batches([chunk.rows.slice(row, 1) for chunk, row in places])
            numbered = pa.ListArray.from_arrays(rows["pages"].offsets, page_numbers[rows["pages"].values.to_numpy()])
            query_ids = queries["query_id"].slice(first, BATCH_ROWS).combine_chunks()
            yield pa.record_batch([query_ids, rows["positive_scores"], numbered, rows["scores"]], SCHEMA)
            release_mapped()

    return pa.RecordBatchReader.from_batches(SCHEMA, batches())


@contextmanager
def ranker(page_keys: Mapping[str, str], page_vectors: Shelf, query_vectors: Shelf, depth: int) -> Iterator[Worker]:
    from python_steps.retrieve.maxsim import Searcher

    page_ids, keys = list(page_keys), list(page_keys.values())
    positions = np.array([position for position, key in enumerate(keys) if key in page_vectors], np.int32)
    index_of = {page_ids[position]: index for index, position in enumerate(positions.tolist())}
    pages = stored_vectors(page_vectors, [keys[position] for position in positions])
    searcher = Searcher(pages, device(), fast_dtype())

    def compute(batch: list[Question]) -> list[Row]:
        rows: list[Row] = [
            {"positive_scores": [None] * len(question.positive_page_ids), "pages": [], "scores": []}
            for question in batch
        ]
        encoded = {at: key for at, question in enumerate(batch) if (key := digest(question.query)) in query_vectors}
        if not encoded or not index_of:
            return rows
        positives = [[page_id for page_id in batch[at].positive_page_ids if page_id in index_of] for at in encoded]
        ranking = searcher.search(
            stored_vectors(query_vectors, list(encoded.values())),
            [[index_of[page_id] for page_id in own] for own in positives],
            depth,
        )
        for at, own, best, scores, own_scores in zip(encoded, positives, *ranking, strict=True):
            score_of = dict(zip(own, own_scores.tolist(), strict=True))
            rows[at] = {
                "positive_scores": [score_of.get(page_id) for page_id in batch[at].positive_page_ids],
                "pages": positions[best],
                "scores": scores,
            }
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
