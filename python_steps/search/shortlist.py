"""Search that scores only a shortlist exactly. One dense product picks it.

MaxSim adds up, over a query's tokens, each token's best similarity in the page. That is a smooth function of the
token, so its values at a few thousand `anchors` tell it everywhere, by kernel regression. A page's entry in the index
holds those values, and a query becomes one weight for each anchor.
"""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from python_steps.search.maxsim import Ranking, Searcher, in_blocks, on_card
from python_steps.search.products import PackedQueries
from python_steps.search.ragged import Ragged, runs
from python_steps.search.rough import rough_pass
from python_steps.search.tiling import Tiling, lanes, side_by_side, slabs_on

RIDGE = 0.01
TOKENS_AT_ONCE = 4096


def choose_anchors(queries: Ragged, count: int) -> Tensor:
    """Of these queries' tokens, those that are least like any before them. Common words would repeat each other."""
    tokens = queries.packed()
    wide = tokens.float()
    likeness = torch.cat(
        [
            (part @ wide[: first + len(part)].T).add_(2).tril_(first - 1).amax(1)
            for first, part in zip(range(0, len(wide), 1024), wide.split(1024), strict=True)
        ]
    )
    return tokens[likeness.argsort(stable=True)[:count].sort().values]


def index_entries(anchors: Tensor, pages: Ragged, device: torch.device, dtype: torch.dtype) -> Tensor:
    """[pages, anchors]: each anchor's best similarity in each page."""
    tiling = Tiling.for_device(device)
    size = min(tiling.query_tile, -(-len(anchors) // lanes(device)))
    tiles = [
        PackedQueries(part, np.ones(len(part)), tiling.page_tile) for part in anchors.to(device, dtype).split(size)
    ]
    entries = torch.empty((len(pages), len(anchors)), dtype=torch.bfloat16)
    with side_by_side(device) as each:
        for members, slab in slabs_on(device, pages, tiling.slab):
            maxima = each(PackedQueries.token_maxima, tiles, [slab.to(dtype)] * len(tiles))
            entries[members] = torch.cat(list(maxima), 1).bfloat16().cpu()
    return entries


class Shortlister:
    def __init__(self, exact: Searcher, anchors: Tensor, index: Ragged) -> None:
        """`index` has one entry for each page of `exact`."""
        self.exact, self.index = exact, on_card(index, exact.device)
        self.anchors = anchors.to(exact.device, torch.float32)
        among_anchors = self._kernel(self.anchors)
        among_anchors.diagonal().add_(RIDGE)
        self.factor = torch.linalg.cholesky(among_anchors)

    def search(self, queries: Ragged, positives: Sequence[Sequence[int]], depth: int, width: int) -> Ranking:
        """As `Searcher.search`, among each query's positives and the `width` pages that seem best."""
        exact = self.exact
        ranking = Ranking.empty(len(queries), min(depth, len(exact.pages)))
        for block in in_blocks(np.arange(len(queries)), width):
            weights = self._weights(queries.select(block))
            # In fp32, as bf16 would round away the differences between such large sums.
            pages = rough_pass(weights, self.index, width, exact.device, torch.float32, exact.tiling).pages.numpy()
            for listed, query in zip(pages, block, strict=True):
                if missed := [page for page in dict.fromkeys(positives[query]) if page not in listed][:width]:
                    listed[np.flatnonzero(~np.isin(listed, positives[query]))[-len(missed) :]] = missed
            exact.score_exactly(ranking, block, queries, positives, pages, np.ones(pages.shape, bool))
        return ranking

    def _kernel(self, tokens: Tensor) -> Tensor:
        return (tokens @ self.anchors.T).sub_(1).exp_()

    def _weights(self, queries: Ragged) -> Ragged:
        sums = []
        for first, end in runs(queries.lengths.cumsum() // TOKENS_AT_ONCE):
            some = queries.select(np.arange(first, end))
            nearness = self._kernel(some.packed().to(self.anchors))
            sums += [tokens.sum(0) for tokens in nearness.split(some.lengths.tolist())]
        weights = torch.cholesky_solve(torch.stack(sums).T, self.factor).T.contiguous()
        count = len(queries)
        bits = weights.bfloat16().cpu().view(torch.uint16).numpy()
        return Ragged([bits], np.zeros(count, int), np.arange(count), np.ones(count, int))
