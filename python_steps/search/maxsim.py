"""Exact MaxSim top-k: a low-precision pass, whose best are rescored in fp32 and proven to hold the true best."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch

from python_steps.search.fused import kernel_is_faster, kernel_is_right
from python_steps.search.ragged import Ragged
from python_steps.search.rescore import rescore
from python_steps.search.rough import rough_pass
from python_steps.search.tiling import Tiling

MOST_PAIRS = 1 << 24  # of a query and a page, held at once
CARD_SHARE = 0.75  # of a GPU's free memory, for the pages' vectors


class Ranking(NamedTuple):
    pages: np.ndarray  # [queries, depth], best first; of equal scores, the lower index
    scores: np.ndarray  # [queries, depth]
    positive_scores: list[np.ndarray]  # per query, in the order of its positives

    @classmethod
    def empty(cls, queries: int, depth: int) -> "Ranking":
        shape = queries, depth
        return cls(np.empty(shape, np.int64), np.empty(shape, np.float32), [np.empty(0, np.float32)] * queries)


class Searcher:
    def __init__(self, pages: Ragged, device: torch.device, dtype: torch.dtype, tiling: Tiling | None = None) -> None:
        self.pages, self.device, self.dtype = on_card(pages, device), device, dtype
        self.tiling = tiling or Tiling.for_device(device)
        # The rough pass's error bound assumes that partial sums stay in fp32.
        torch.backends.cuda.matmul.allow_bf16_reduced_precision_reduction = False
        self.is_fused = (
            device.type == "cuda"
            and pages.lengths.max(initial=1) > 1
            and kernel_is_right(pages, device, dtype)
            and kernel_is_faster(pages, device, dtype, self.tiling)
        )

    def search(self, queries: Ragged, positives: Sequence[Sequence[int]], depth: int) -> Ranking:
        """The best `depth` pages of each query (or all there are), and its scores on its `positives`."""
        depth = min(depth, len(self.pages))
        ranking = Ranking.empty(len(queries), depth)
        unproven, width = np.argsort(queries.lengths, kind="stable"), 3 * depth + 32
        while len(unproven):
            width = min(width, len(self.pages))
            unproven = np.concatenate(
                [self._rank(ranking, block, queries, positives, width) for block in in_blocks(unproven, width)]
            )
            width *= 4
        return ranking

    def _rank(
        self, ranking: Ranking, block: np.ndarray, queries: Ragged, positives: Sequence[Sequence[int]], width: int
    ) -> np.ndarray:
        """Fill in the queries of `block`, and return those that need a wider pass."""
        listed = rough_pass(
            queries.select(block), self.pages, width, self.device, self.dtype, self.tiling, self.is_fused
        )
        pages, rough, error = (tensor.numpy() for tensor in listed)
        # A page further than twice the error below the last place cannot overtake it.
        in_reach = rough >= (rough[:, ranking.pages.shape[1] - 1] - 2 * error)[:, None]
        self.score_exactly(ranking, block, queries, positives, pages, in_reach)
        proven = (width == len(self.pages)) | (rough[:, -1] + error < ranking.scores[block, -1])
        return block[~proven]

    def score_exactly(
        self,
        ranking: Ranking,
        block: np.ndarray,
        queries: Ragged,
        positives: Sequence[Sequence[int]],
        pages: np.ndarray,
        is_wanted: np.ndarray,
    ) -> None:
        """Fill in the queries of `block` from their positives and the wanted ones of their `pages`, a row for each."""
        corpus, counts = len(self.pages), [len(positives[query]) for query in block]
        positive_pages = np.array([page for query in block for page in positives[query]], np.int64)
        query_of = np.concatenate([is_wanted.nonzero()[0], np.arange(len(block)).repeat(counts)])
        page_of = np.concatenate([pages[is_wanted], positive_pages])
        # A positive that is also among the pages is scored once, so that both places show the same number.
        pairs, pair_of = np.unique(query_of * corpus + page_of, return_inverse=True)
        asked = queries.select(block)
        scores = rescore(asked, self.pages, pairs // corpus, pairs % corpus, self.device, self.tiling)[pair_of]

        exact = np.full(pages.shape, -np.inf, np.float32)
        exact[is_wanted], positive_scores = np.split(scores, [is_wanted.sum()])
        order = np.lexsort((pages, -exact))[:, : ranking.pages.shape[1]]
        ranking.pages[block] = np.take_along_axis(pages, order, 1)
        ranking.scores[block] = np.take_along_axis(exact, order, 1)
        for query, own in zip(block, np.split(positive_scores, np.cumsum(counts)[:-1]), strict=True):
            ranking.positive_scores[query] = own


def in_blocks(queries: np.ndarray, width: int) -> list[np.ndarray]:
    step = max(MOST_PAIRS // width, 1)
    return np.split(queries, range(step, len(queries), step))


def on_card(items: Ragged, device: torch.device) -> Ragged:
    """With as many of them as fit held in a GPU's memory."""
    if device.type != "cuda":
        return items
    torch.cuda.empty_cache()
    return items.held_on(device, int(CARD_SHARE * torch.cuda.mem_get_info(device)[0]))
