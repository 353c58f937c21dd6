"""The worker of an exact search. Where an earlier one had most of the same pages, it scores only the others."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from python_steps.cache import Row, SavedResults, Worker, digest
from python_steps.inference.encoders.vectors import CachedEncoder
from python_steps.search.jobs import Job, Question, queries_per_pass, saved_rankings, signature

CORPUS = {"page_ids": pa.large_list(pa.string()), "keys": pa.large_list(pa.string())}
LEAST_SHARED = 0.5
GONE = -1


class Earlier(NamedTuple):
    rankings: SavedResults
    positions: np.ndarray  # of each of its pages among today's, or GONE
    share: float  # of a whole search that is left to do

    def row(self, question: Question) -> Row | None:
        """Its ranking, unless that lists a page which is gone: nothing tells which page would move up."""
        if (key := digest(*question)) not in self.rankings:
            return None
        row = self.rankings.row(key)
        pages = self.positions[np.array(row["pages"], int)]
        return None if (pages == GONE).any() else row | {"pages": pages}


def ranked_corpora(encoder: CachedEncoder, depth: int) -> SavedResults:
    return SavedResults(encoder.cache, "ranked_corpora", signature(encoder, depth), CORPUS)


def remember(encoder: CachedEncoder, job: Job) -> None:
    """Saves which pages the job's rankings refer to."""
    row: Row = {"page_ids": list(job.keys), "keys": list(job.keys.values())}
    saved, key = ranked_corpora(encoder, job.depth), digest(job.keys)
    if saved.missing([key]):
        saved.add([pa.RecordBatch.from_pylist([{"key": key, **row}], saved.schema)])


def find_earlier(encoder: CachedEncoder, job: Job, questions: Mapping[str, Question]) -> Earlier | None:
    """The earlier search that leaves least to do, if any spares half of the work."""
    corpora, found = ranked_corpora(encoder, job.depth), []
    position_of = {page: at for at, page in enumerate(job.keys.items())}
    for corpus in set(corpora.keys()) - {digest(job.keys), *corpora.missing(corpora.keys())}:
        chunk, row = corpora.place(corpus)
        if len(chunk.rows["keys"][row]) < LEAST_SHARED * len(job.keys):
            continue
        pages = zip(corpora.value(corpus, "page_ids"), corpora.value(corpus, "keys"), strict=True)
        positions = np.array([position_of.get(page, GONE) for page in pages], np.int32)
        if (shared := np.count_nonzero(positions != GONE)) <= LEAST_SHARED * len(job.keys):
            continue
        rankings = saved_rankings(encoder, corpus, job.depth)
        known = 1 - len(rankings.missing(questions)) / max(len(questions), 1)
        intact = (shared / len(positions)) ** job.depth  # the chance that a ranking lists no page that is gone
        found.append(Earlier(rankings, positions, 1 - known * intact * shared / len(job.keys)))
    best = min(found, key=lambda earlier: (earlier.share, earlier.rankings.folder), default=None)
    return best if best and best.share < LEAST_SHARED else None


@contextmanager
def exact_worker(job: Job, earlier: Earlier | None) -> Iterator[Worker]:
    whole = cache(lambda: job.ranker(job.searcher().search))
    if not earlier:
        yield Worker(whole(), queries_per_pass(job.pages()))
        return

    new_positions = np.setdiff1d(np.arange(len(job.keys)), earlier.positions).astype(np.int32)
    pages = list(job.keys.items())
    added = job._replace(keys=dict(pages[at] for at in new_positions))
    among_added = added.ranker(added.searcher().search)

    def merged(question: Question, old: Row, new: Row) -> Row:
        listed = np.concatenate([old["pages"], new_positions[np.array(new["pages"], int)]])
        scores = np.concatenate([old["scores"], new["scores"]]).astype(np.float32)
        best = np.lexsort((listed, -scores))[: job.depth]
        positives = zip(question.positive_page_ids, old["positive_scores"], new["positive_scores"], strict=True)
        return {
            "positive_scores": [
                was if page in job.keys and page not in added.keys else now for page, was, now in positives
            ],
            "pages": listed[best],
            "scores": scores[best],
        }

    def compute(batch: list[Question]) -> list[Row]:
        olds = list(map(earlier.row, batch))
        news = iter(among_added([question for question, old in zip(batch, olds, strict=True) if old]))
        unknown = [question for question, old in zip(batch, olds, strict=True) if not old]
        fresh = iter(whole()(unknown) if unknown else ())
        return [merged(one, old, next(news)) if old else next(fresh) for one, old in zip(batch, olds, strict=True)]

    yield Worker(compute, queries_per_pass(job.pages(), earlier.share))
