"""One search: its pages and questions, where its rankings are saved, and how a worker computes them."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pyarrow as pa

from python_steps.cache import Row, SavedResults, digest
from python_steps.inference.encoders.vectors import CachedEncoder, stored_vectors
from python_steps.runtime.hardware import cores, device, fast_dtype

if TYPE_CHECKING:
    from python_steps.search.maxsim import Ranking, Searcher
    from python_steps.search.ragged import Ragged

SCORES = pa.list_(pa.float32())
# `pages` are positions among the corpus's sorted ids, so a ranking outlives any renumbering of the rows.
COLUMNS = {"positive_scores": SCORES, "pages": pa.list_(pa.int32()), "scores": SCORES}
SECONDS_PER_PASS = 40
GPU_RATE, CORE_RATES = 2.5e14, {2: 3.5e11, 4: 8e10}  # operations per second, a core's by the bytes of a number
MOST_QUERIES_PER_PASS = 16_384

Search = Callable[["Ragged", list[list[int]], int], "Ranking"]


class Question(NamedTuple):
    query: str
    positive_page_ids: list[str]


class Job(NamedTuple):
    """It holds no model, so that it can be sent to other machines."""

    keys: dict[str, str]  # by sorted page_id, the key of its vectors
    depth: int
    page_vectors: SavedResults
    query_vectors: SavedResults

    def pages(self) -> "Ragged":
        return stored_vectors(self.page_vectors, list(self.keys.values()))

    def queries(self, questions: Sequence[Question]) -> "Ragged":
        return stored_vectors(self.query_vectors, [digest(question.query) for question in questions])

    def searcher(self) -> "Searcher":
        from python_steps.search.maxsim import Searcher

        return Searcher(self.pages(), device(), fast_dtype())

    def ranker(self, search: Search) -> Callable[[Sequence[Question]], list[Row]]:
        index_of = {page_id: index for index, page_id in enumerate(self.keys)}

        def compute(batch: Sequence[Question]) -> list[Row]:
            if not index_of or not batch:
                return list(map(unranked, batch))
            positives = [[page for page in question.positive_page_ids if page in index_of] for question in batch]
            ranking = search(self.queries(batch), [[index_of[page] for page in own] for own in positives], self.depth)
            rows: list[Row] = []
            for question, own, best, scores, own_scores in zip(batch, positives, *ranking, strict=True):
                score_of = dict(zip(own, own_scores.tolist(), strict=True))
                positive_scores = [score_of.get(page_id) for page_id in question.positive_page_ids]
                rows.append({"positive_scores": positive_scores, "pages": best.astype(np.int32), "scores": scores})
            return rows

        return compute


def unranked(question: Question) -> Row:
    return {"positive_scores": [None] * len(question.positive_page_ids), "pages": [], "scores": []}


def signature(encoder: CachedEncoder, depth: int) -> Row:
    return {**encoder.signature, **encoder.query_signature, "depth": depth, "version": 2}


def saved_rankings(encoder: CachedEncoder, corpus: str, depth: int, **method: object) -> SavedResults:
    """`corpus` is the digest of a job's keys. Without a `method`, the rankings are exact."""
    return SavedResults(encoder.cache, "rankings", signature(encoder, depth) | {"corpus": corpus} | method, COLUMNS)


def seconds_per_query(pages: "Ragged", query_tokens: float = 24) -> float:
    """Of exact search, roughly."""
    operations = 2 * (1 if pages.lengths.max() == 1 else query_tokens) * int(pages.lengths.sum()) * pages.dimensions
    return operations / (GPU_RATE if device().type == "cuda" else CORE_RATES[fast_dtype().itemsize] * cores())


def queries_per_pass(pages: "Ragged", share: float = 1) -> int:
    """A batch streams the whole corpus. It brings enough work to hide that, and no more than a stop may lose.

    `share` is what a query costs beside exact search of all these pages.
    """
    if not len(pages) or not share:
        return MOST_QUERIES_PER_PASS
    return min(max(int(SECONDS_PER_PASS / seconds_per_query(pages) / share), 16), MOST_QUERIES_PER_PASS)
