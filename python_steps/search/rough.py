"""The fast pass of MaxSim: every query against every page in low precision, keeping the best per query."""

import math
from functools import partial
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from python_steps.search.fused import FusedQueries
from python_steps.search.products import PackedQueries
from python_steps.search.ragged import Ragged, runs
from python_steps.search.tiling import Tiling, lanes, side_by_side, slabs_on


class Rough(NamedTuple):
    pages: Tensor  # [queries, width], best first
    scores: Tensor  # [queries, width]
    error: Tensor  # [queries]: no score of this pass is further than this from the exact one


def rough_pass(
    queries: Ragged,
    pages: Ragged,
    width: int,
    device: torch.device,
    dtype: torch.dtype,
    tiling: Tiling,
    is_fused: bool = False,
) -> Rough:
    tokens, ends = queries.packed().to(device, dtype), queries.lengths.cumsum()
    tile_count = lanes(device) * math.ceil(len(tokens) / tiling.query_tile / lanes(device))
    tile_of = FusedQueries if is_fused else partial(PackedQueries, page_tile=tiling.page_tile)
    tiles = {
        (first, end): tile_of(tokens[ends[first] - queries.lengths[first] : ends[end - 1]], queries.lengths[first:end])
        for first, end in runs((ends - 1) * tile_count // len(tokens))
    }
    best_scores = torch.full((len(queries), width), -math.inf, device=device)
    best_pages = torch.zeros((len(queries), width), dtype=torch.long, device=device)

    def take_in(slab: Tensor, indices: Tensor, span: tuple[int, int]) -> None:
        rows = slice(*span)
        scores, candidates = contenders(tiles[span].score(slab), indices, best_scores[rows])
        scores = torch.cat([best_scores[rows], scores.float()], dim=1)
        candidates = torch.cat([best_pages[rows], candidates], dim=1)
        best_scores[rows], places = scores.topk(width, sorted=False)
        best_pages[rows] = candidates.gather(1, places)

    with side_by_side(device) as each:
        for members, slab in slabs_on(device, pages, tiling.slab):
            list(each(partial(take_in, slab.to(dtype), torch.from_numpy(members).to(device)), tiles))

    scores, places = best_scores.sort(descending=True)
    # The vectors are stored as bf16 at unit length, so their products are exact, and are added up in fp32.
    adding = 2 * pages.dimensions * torch.finfo(torch.float32).eps * torch.tensor(queries.lengths)
    rounding = torch.cat([tile.rounding() for tile in tiles.values()])
    return Rough(best_pages.gather(1, places).cpu(), scores.cpu(), rounding.cpu() + adding)


def contenders(scores: Tensor, pages: Tensor, best: Tensor) -> tuple[Tensor, Tensor]:
    """Per query, scores and their pages that include all which can enter its `best`.

    On a CPU a comparison costs far less than a top-k, and positive numbers compare as their bits do.
    """
    bar = best.amin(1, keepdim=True)
    if not scores.is_cpu or len(pages) < best.shape[1] or bar.min() <= 0:
        return scores, pages.expand(len(scores), -1)
    bits = torch.int16 if scores.itemsize == 2 else torch.int32
    hits = np.flatnonzero(scores.view(bits).numpy() > bar.to(scores.dtype).view(bits).numpy())
    rows, columns = map(torch.from_numpy, np.divmod(hits, len(pages)))
    counts = rows.bincount(minlength=len(scores))
    slots = torch.arange(len(rows)) - (counts.cumsum(0) - counts)[rows]
    kept = scores.new_full((len(scores), int(counts.max())), -math.inf)
    kept_pages = pages.new_zeros(kept.shape)
    kept[rows, slots], kept_pages[rows, slots] = scores[rows, columns], pages[columns]
    return kept, kept_pages
