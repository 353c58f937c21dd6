"""The exact pass of MaxSim: chosen query-page pairs in fp32, each page read once."""

import numpy as np
import torch
from torch import Tensor

from python_steps.ragged import Ragged, runs

TOKENS_PER_PRODUCT = 4096


def rescore(
    queries: Ragged,
    pages: Ragged,
    query_of: np.ndarray,
    page_of: np.ndarray,
    device: torch.device,
    slab_tokens: int,
) -> np.ndarray:
    """The score of each pair (`query_of[i]`, `page_of[i]`)."""
    tokens = queries.packed().to(device, torch.float32)
    query_starts = queries.lengths.cumsum() - queries.lengths
    by_page = np.argsort(page_of, kind="stable")
    needed, first_pairs, pair_counts = np.unique(page_of[by_page], return_index=True, return_counts=True)

    scores = np.empty(len(page_of), np.float32)
    for members, slab in pages.select(needed).slabs(slab_tokens):
        pairs = by_page[ranges(first_pairs[members], pair_counts[members])]
        lengths = queries.lengths[query_of[pairs]]
        token_of = ranges(query_starts[query_of[pairs]], lengths)
        slot_of = np.arange(len(members)).repeat(pair_counts[members]).repeat(lengths)
        maxima = token_maxima(tokens, torch.from_numpy(token_of).to(device), slab.to(device, torch.float32), slot_of)
        scores[pairs] = np.add.reduceat(maxima.cpu().numpy(), lengths.cumsum() - lengths, dtype=np.float64)
    return scores


def token_maxima(tokens: Tensor, token_of: Tensor, slab: Tensor, slot_of: np.ndarray) -> Tensor:
    """The best similarity of each query token `tokens[token_of[i]]` with the page `slab[slot_of[i]]`."""
    if slab.shape[1] == 1:
        slots = torch.from_numpy(slot_of).to(slab.device)
        parts = zip(token_of.split(TOKENS_PER_PRODUCT), slots.split(TOKENS_PER_PRODUCT), strict=True)
        return torch.cat([torch.linalg.vecdot(tokens[rows], slab[:, 0][pages]) for rows, pages in parts])
    return torch.cat(
        [
            (tokens.index_select(0, rows) @ slab[slot_of[first]].T).amax(1)
            for first, end in runs(slot_of)
            for rows in token_of[first:end].split(TOKENS_PER_PRODUCT)
        ]
    )


def ranges(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """`arange(start, start + length)` for each, joined."""
    return np.arange(lengths.sum()) + (starts - (lengths.cumsum() - lengths)).repeat(lengths)
