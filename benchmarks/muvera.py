"""The work of `shortlist`, with fastembed's MUVERA to pick the lists. Our own code then scores them exactly.

It is spared an audit: it is given the narrowest list that holds 99% of the sample's negatives.
"""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import torch
from fastembed.postprocess import Muvera
from torch import Tensor

from benchmarks.comparison import Comparison, timed
from benchmarks.passages import MODEL, passages_and_queries
from benchmarks.shortlist import AIM, DEPTH, PASSAGES, QUERIES
from benchmarks.synthetic import encoder_of
from python_steps.cache import digest
from python_steps.inference.encoders.vectors import stored_vectors
from python_steps.runtime.hardware import device, fast_dtype
from python_steps.search.maxsim import Ranking, Searcher
from python_steps.search.ragged import Ragged
from python_steps.search.ranking import gathered_corpus

SAMPLE, TUNING_PAGES = 300, 1000
SHAPES = [(5, 16, 20), (4, 32, 20), (3, 128, 10)]  # bits of a bucket, dimensions in it and repetitions: 10,240 in all


def encoded(process: Callable[[np.ndarray], np.ndarray], items: Ragged) -> Tensor:
    return torch.stack([torch.from_numpy(process(tokens)).float() for tokens in each(items)])


def each(items: Ragged) -> Iterator[np.ndarray]:
    return (items.select(np.array([at])).packed().float().numpy() for at in range(len(items)))


def ordered(muvera: Muvera, queries: Ragged, index: Tensor) -> Tensor:
    return (encoded(muvera.process_query, queries) @ index.T).argsort(descending=True)


def width_for(order: Tensor, negatives: list[set[int]]) -> int:
    places = order.argsort()
    return int(np.quantile([places[at, page] for at, pages in enumerate(negatives) for page in pages], 0.99)) + 1


def negatives_of(ranking: Ranking) -> list[set[int]]:
    return [AIM.chosen(dict(zip(Ranking._fields, row, strict=True))) for row in zip(*ranking, strict=True)]


def tuned(queries: Ragged, pages: Ragged, negatives: list[set[int]]) -> Muvera:
    """The shape and centring that need the narrowest list, among those negatives and some other pages."""
    chosen = np.union1d(list(set().union(*negatives)), np.arange(0, len(pages), len(pages) // TUNING_PAGES))
    some, wanted = pages.select(chosen), [set(np.searchsorted(chosen, list(own))) for own in negatives]
    centres = None, Muvera.compute_center(each(some))
    options = [Muvera(pages.dimensions, *shape, center=centre) for shape in SHAPES for centre in centres]
    return min(options, key=lambda one: width_for(ordered(one, queries, encoded(one.process_document, some)), wanted))


def compare(home: Path, folders: list[Path]) -> Iterator[Comparison]:
    passages, asked = passages_and_queries(folders, PASSAGES, QUERIES)
    encoder, rows = encoder_of(home, MODEL), asked.slice(0, SAMPLE).to_pylist()
    corpus = gathered_corpus(encoder, passages)
    pages = stored_vectors(corpus.encode(), list(corpus.keys.values()))
    texts, positives = [row["query"] for row in rows], [list(map(int, row["positive_page_ids"])) for row in rows]
    queries = stored_vectors(encoder.encode_queries(texts), list(map(digest, texts)))

    searcher = Searcher(pages, device(), fast_dtype())
    exact, ranking = timed(lambda: searcher.search(queries, positives, DEPTH))
    negatives = negatives_of(ranking)
    muvera = tuned(queries.select(np.arange(SAMPLE // 3)), pages, negatives[: SAMPLE // 3])

    indexing, index = timed(partial(encoded, muvera.process_document, pages))
    listing, order = timed(partial(ordered, muvera, queries, index))
    lists = order[:, : max(width_for(order, negatives), DEPTH)].numpy()
    everything = np.arange(SAMPLE), queries, positives, lists, np.ones(lists.shape, bool)
    scoring, _ = timed(partial(searcher.score_exactly, ranking, *everything))
    print(f"{muvera.k_sim} bits, lists of {lists.shape[1]}, an index in {indexing:.0f} s.")
    seconds = indexing + (listing + scoring) * QUERIES / SAMPLE
    yield Comparison("muvera", seconds, exact * QUERIES / SAMPLE, None, "our exact search; the first time is MUVERA's")
