"""Decides whether a search takes a shortlist, and how wide, by ranking some of its queries both ways."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from functools import cached_property, partial
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pyarrow as pa
import xxhash

from python_steps.cache import Row, SavedResults, Worker, digest, fill
from python_steps.inference.encoders import vectors
from python_steps.inference.encoders.vectors import CachedEncoder, stored_vectors
from python_steps.runtime.hardware import device, fast_dtype
from python_steps.search.jobs import Job, Question, queries_per_pass, saved_rankings, seconds_per_query, signature

if TYPE_CHECKING:
    from torch import Tensor

    from python_steps.search.ragged import Ragged
    from python_steps.search.shortlist import Shortlister

VERSION = 1  # raise it when the code here or in shortlist.py gives other lists
ANCHORS, FITTED_QUERIES, AUDITED_QUERIES = 4096, 1024, 400
AGREEMENT = 0.993  # in the sample, so that 99% holds for the other queries too
WIDENING = 1.4
EXACT_SECONDS = 600  # what `auto` is prepared to wait
INDEX_BATCH = 4096
# What an operation costs beside one of exact search: in the fp32 product, and in scoring single pairs on each device.
PRODUCT_COST, PAIR_COSTS = 4, {"cpu": 2, "cuda": 10}
# Of the negatives that exact search gives the audited queries, the share `agreement` is the same with the shortlist.
AUDIT = {"shortlist": pa.int64(), "audited_queries": pa.int64(), "agreement": pa.float64()}


class Aim(NamedTuple):
    """What the rankings are for: each query's first so many pages that score below its positive by this margin."""

    is_auto: bool
    negatives: int
    margin: float

    def chosen(self, row: Row) -> set[int]:
        """As models/mine/hard_candidates.sql chooses, but without knowing of copies and other positives."""
        if (positive := row["positive_scores"][0]) is None:
            return set()
        bar = positive - max(self.margin, 1e-6) * abs(positive)
        return {
            *[page for page, score in zip(row["pages"], row["scores"], strict=True) if score < bar][: self.negatives]
        }


class Auditor:
    def __init__(self, encoder: CachedEncoder, job: Job, questions: Mapping[str, Question], aim: Aim) -> None:
        """The keys of `questions` are hashes, in order, so the first ones are a fair sample."""
        self.encoder, self.job, self.aim, self.count = encoder, job, aim, len(questions)
        sample = list(islice(questions.values(), AUDITED_QUERIES + FITTED_QUERIES))
        self.audited = sample[:AUDITED_QUERIES]
        wordings = {question.query for question in self.audited}
        self.fitted = [question for question in sample[AUDITED_QUERIES:] if question.query not in wordings]
        self.fit = digest([question.query for question in self.fitted], ANCHORS, VERSION)
        self.key = digest(job.keys, self.fit, self.audited, aim.negatives, aim.margin, AGREEMENT)
        self.saved = SavedResults(encoder.cache, "search_audits", signature(encoder, job.depth), AUDIT)

    def known(self) -> Row | None:
        """The audit that an earlier build has passed."""
        row = None if self.saved.missing([self.key]) else self.saved.row(self.key)
        return row if row and row["shortlist"] else None

    def rankings(self, audit: Row) -> SavedResults:
        return saved_rankings(
            self.encoder, digest(self.job.keys), self.job.depth, fit=self.fit, width=audit["shortlist"]
        )

    def audit(self, exact_share: float) -> Row | None:
        """None if exact search is the better choice. Only `exact_share` of that is left to do."""
        if self.key not in self.saved and self._is_worth_trying(exact_share):
            index = self.index
            worker = Worker(lambda _: [self._widen(index)], 1)
            fill(self.saved, {self.key: None}, lambda: nullcontext(worker), "Auditing the shortlist", "audits")
        return self.known()

    def _is_worth_trying(self, exact_share: float) -> bool:
        if not self.fitted or len(self.job.keys) <= self._narrowest():
            return False
        exact, tokens = self.count * exact_share, self._query_tokens
        if self.aim.is_auto and exact * seconds_per_query(self._pages, tokens) < EXACT_SECONDS:
            return False
        return ANCHORS / tokens + AUDITED_QUERIES + self.count * self.share(self._narrowest()) < exact

    def _narrowest(self) -> int:
        return max(2 * self.job.depth, len(self.job.keys) // 400)

    @cached_property
    def _pages(self) -> "Ragged":
        return self.job.pages()

    @cached_property
    def _query_tokens(self) -> float:
        return float(self.job.queries(self.fitted).lengths.mean())

    def share(self, width: int) -> float:
        """What a query costs with a shortlist of this width, beside exact search."""
        product = PRODUCT_COST * ANCHORS / (self._query_tokens * self._pages.lengths.mean() * self._pages.dimensions)
        return float(product + PAIR_COSTS[device().type] * width / len(self._pages))

    @cached_property
    def index(self) -> "Index":
        from python_steps.search.shortlist import choose_anchors

        anchors = choose_anchors(self.job.queries(self.fitted), ANCHORS)
        named = self.encoder.signature | {"anchors": xxhash.xxh3_128_hexdigest(anchors.float().numpy().tobytes())}
        index = Index(self.job, anchors, SavedResults(self.encoder.cache, "page_index", named, vectors.COLUMNS))
        keys = {key: key for key in self.job.keys.values()}
        fill(index.saved, keys, index.indexer, "Indexing pages", "pages", "gpus")
        return index

    def _widen(self, index: "Index") -> Row:
        shortlister, width = index.shortlister(), self._narrowest()
        wanted = list(map(self.aim.chosen, self.job.ranker(shortlister.exact.search)(self.audited)))
        while self.share(width) < 1 and any(wanted):
            got = map(self.aim.chosen, self.job.ranker(partial(shortlister.search, width=width))(self.audited))
            counts = np.sum(
                [(len(one & other), max(len(one), len(other))) for one, other in zip(wanted, got, strict=True)], 0
            )
            if (agreement := counts[0] / counts[1]) >= AGREEMENT:
                return {"shortlist": width, "audited_queries": len(self.audited), "agreement": agreement}
            width = int(width * WIDENING) + 1
        return {}


class Index(NamedTuple):
    job: Job
    anchors: "Tensor"
    saved: SavedResults

    @contextmanager
    def indexer(self) -> Iterator[Worker]:
        import torch

        from python_steps.search.shortlist import index_entries

        def compute(pages: "Ragged") -> list[Row]:
            entries = index_entries(self.anchors, pages, device(), fast_dtype()).view(torch.uint16).numpy()
            return [{"dimensions": len(entry), "values": entry} for entry in entries]

        yield Worker(compute, INDEX_BATCH, partial(stored_vectors, self.job.page_vectors))

    def shortlister(self) -> "Shortlister":
        from python_steps.search.shortlist import Shortlister

        return Shortlister(self.job.searcher(), self.anchors, stored_vectors(self.saved, list(self.job.keys.values())))

    @contextmanager
    def worker(self, width: int, share: float) -> Iterator[Worker]:
        search = partial(self.shortlister().search, width=width)
        yield Worker(self.job.ranker(search), queries_per_pass(self.job.pages(), share))
