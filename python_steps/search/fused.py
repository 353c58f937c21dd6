"""Scores a tile of queries with late-interaction-kernels, which never writes the similarities to the GPU's memory."""

import sys
import time

import numpy as np
import torch
from torch import Tensor

from python_steps.search.products import PackedQueries
from python_steps.search.ragged import Ragged
from python_steps.search.tiling import Tiling

USUAL_QUERY_TOKENS = 24


class FusedQueries:
    def __init__(self, tokens: Tensor, lengths: np.ndarray) -> None:
        """The kernel takes queries padded, so those of a tile should be of like length."""
        self.mask = torch.from_numpy(np.arange(lengths.max()) < lengths[:, None]).to(tokens.device)
        self.padded = tokens.new_zeros((*self.mask.shape, tokens.shape[1]))
        self.padded[self.mask] = tokens

    def score(self, slab: Tensor) -> Tensor:
        from late_interaction_kernels import maxsim

        return maxsim(self.padded, slab, q_mask=self.mask)

    def rounding(self) -> Tensor:
        """None: the kernel keeps its maxima in fp32."""
        return torch.zeros(len(self.mask), device=self.mask.device)


def kernel_is_right(pages: Ragged, device: torch.device, dtype: torch.dtype) -> bool:
    """Whether it runs here and agrees with float64, on some of these pages and on queries cut from them."""
    slab = pages.select(np.arange(min(len(pages), 24))).padded().to(device)
    lengths = np.arange(9, 33)
    tokens = slab.flatten(0, 1)[torch.arange(lengths.sum(), device=device) * 7 % (slab.shape[0] * slab.shape[1])]
    tokens[::2] *= -1
    try:
        scores = FusedQueries(tokens.to(dtype), lengths).score(slab.to(dtype))
        exact = [(query @ slab.double().mT).amax(2).sum(1) for query in tokens.double().split(lengths.tolist())]
        torch.testing.assert_close(scores.double(), torch.stack(exact), rtol=0, atol=1e-4)
    except Exception as error:  # Triton needs a C compiler, and supports only some cards
        print(f"Ranking with plain matrix products, as the fused kernel failed its check: {error}", file=sys.stderr)
        return False
    return True


def kernel_is_faster(pages: Ragged, device: torch.device, dtype: torch.dtype, tiling: Tiling) -> bool:
    """Than plain products, for a full tile of queries and pages of the usual length."""
    usual = np.argsort(pages.lengths)[len(pages) // 2]
    slab = pages.select(np.full(max(tiling.slab // pages.lengths[usual], 1), usual)).padded().to(device, dtype)
    lengths = np.full(max(tiling.query_tile // USUAL_QUERY_TOKENS, 1), USUAL_QUERY_TOKENS)
    tokens = slab[0, torch.arange(lengths.sum(), device=device) % slab.shape[1]]

    def seconds(queries: FusedQueries | PackedQueries) -> float:
        started = time.perf_counter()
        queries.score(slab).sum().item()
        return time.perf_counter() - started

    ways = FusedQueries(tokens, lengths), PackedQueries(tokens, lengths, tiling.page_tile)
    fused, plain = (min(seconds(queries) for _ in range(4)) for queries in ways)  # the first run compiles
    return fused < plain
