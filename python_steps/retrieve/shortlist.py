"""The fast pass of MaxSim: every query against every page in low precision, keeping the best per query."""

import math
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from python_steps.ragged import Ragged, runs


class Tiling(NamedTuple):
    """Sizes in tokens. One product is `page_tile` x `query_tile`, and a slab of pages is read at a time."""

    query_tile: int
    page_tile: int
    slab: int

    @classmethod
    def for_device(cls, device: torch.device) -> "Tiling":
        # On a CPU the similarities of one product must still be in the cache when their maximum is taken.
        return cls(16_384, 32_768, 262_144) if device.type == "cuda" else cls(2048, 2048, 32_768)


class Shortlist(NamedTuple):
    pages: Tensor  # [queries, width], best first
    scores: Tensor  # [queries, width]
    error: Tensor  # [queries]: no score of this pass is further than this from the exact one


class QueryTile(NamedTuple):
    queries: slice
    tokens: Tensor  # [dimensions, tokens]: whole queries, packed without padding
    owners: Tensor | None  # [queries, tokens], 1 where the token is the query's; None for one token each


def shortlist(
    queries: Ragged, pages: Ragged, width: int, device: torch.device, dtype: torch.dtype, tiling: Tiling
) -> Shortlist:
    tokens = queries.packed().to(device)
    tiles = query_tiles(tokens.to(dtype), queries.lengths, tiling.query_tile)
    best_scores = torch.full((len(queries), width), -math.inf, device=device)
    best_pages = torch.zeros((len(queries), width), dtype=torch.long, device=device)
    page_norm = torch.zeros((), device=device)

    for members, slab in pages.slabs(tiling.slab):
        slab, indices = slab.to(device, dtype), torch.from_numpy(members).to(device)
        page_norm = page_norm.maximum(largest_norm(slab))
        for tile in tiles:
            scores, places = score_slab(slab, tile, tiling.page_tile).topk(min(width, len(slab)), sorted=False)
            scores = torch.cat([best_scores[tile.queries], scores], dim=1)
            candidates = torch.cat([best_pages[tile.queries], indices[places]], dim=1)
            best_scores[tile.queries], places = scores.topk(width, sorted=False)
            best_pages[tile.queries] = candidates.gather(1, places)

    best_scores, places = best_scores.sort(descending=True)
    per_token = token_error(float(largest_norm(tokens) * page_norm), pages.dimensions, dtype)
    return Shortlist(best_pages.gather(1, places).cpu(), best_scores.cpu(), per_token * torch.tensor(queries.lengths))


def query_tiles(tokens: Tensor, lengths: np.ndarray, size: int) -> list[QueryTile]:
    ends = lengths.cumsum()
    tiles = []
    for first, end in runs((ends - 1) // size):
        block = tokens[ends[first] - lengths[first] : ends[end - 1]]
        owners = None
        if len(block) > end - first:
            owners = torch.eye(end - first).repeat_interleave(torch.tensor(lengths[first:end]), 1).to(tokens.device)
        tiles.append(QueryTile(slice(first, end), block.T.contiguous(), owners))
    return tiles


def score_slab(slab: Tensor, tile: QueryTile, page_tile: int) -> Tensor:
    """[pages, tokens, dimensions] against a tile of queries: [queries, pages], summed in fp32."""
    count, length, dimensions = slab.shape
    if length == 1:
        maxima = tile.tokens.T @ slab[:, 0].T
    else:
        step = max(page_tile // length, 1)
        by_page = slab.new_empty((count, tile.tokens.shape[1]))
        scratch = slab.new_empty((min(step, count) * length, tile.tokens.shape[1]))
        for first in range(0, count, step):
            tokens = slab[first : first + step].view(-1, dimensions)
            similarities = torch.mm(tokens, tile.tokens, out=scratch[: len(tokens)])
            torch.amax(similarities.unflatten(0, (-1, length)), 1, out=by_page[first : first + step])
        maxima = by_page.T
    return maxima.float() if tile.owners is None else tile.owners @ maxima.float()


def largest_norm(vectors: Tensor) -> Tensor:
    return torch.linalg.vector_norm(vectors, dim=-1, dtype=torch.float32).max()


def token_error(ceiling: float, dimensions: int, dtype: torch.dtype) -> float:
    """The most by which one similarity of at most `ceiling` can be off.

    The vectors are stored as bf16, so the products are exact. They are added in fp32 and rounded once.
    """
    power = 2.0 ** math.floor(math.log2(ceiling))
    half_step = power * torch.finfo(dtype).eps / 2
    # Below `power` the steps are half as wide, and unit vectors exceed it only by a hair.
    rounding = max(half_step / 2, min(ceiling - power, half_step))
    return rounding + 2 * dimensions * ceiling * torch.finfo(torch.float32).eps
