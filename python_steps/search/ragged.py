"""Items with different numbers of token vectors, left where they lie on disk."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor

from python_steps.runtime.mapped import release_mapped

MOST_ITEMS_PER_SLAB = 4096  # bounds the table of scores when items have one token
HELD = -1  # the home of the items that lie on a device
UPLOAD_TOKENS = 1 << 20


@dataclass(frozen=True)
class Ragged:
    """Item i is the rows `starts[i] : starts[i] + lengths[i]` of `buffers[homes[i]]`.

    Each buffer is a [tokens, dimensions] array of bf16 bit patterns, as a rule memory-mapped. Items whose home is
    `HELD` are rows of the tensor `held` instead.
    """

    buffers: Sequence[np.ndarray]
    homes: np.ndarray
    starts: np.ndarray
    lengths: np.ndarray
    held: Tensor | None = None

    def __len__(self) -> int:
        return len(self.lengths)

    @property
    def dimensions(self) -> int:
        return self.buffers[0].shape[1]

    def select(self, items: np.ndarray) -> "Ragged":
        return replace(self, homes=self.homes[items], starts=self.starts[items], lengths=self.lengths[items])

    def held_on(self, device: torch.device, most_bytes: int) -> "Ragged":
        """The same items, the first of them copied to the device, where `slabs` then cuts them."""
        ends = self.lengths.cumsum()
        if not len(self) or not (count := int(np.searchsorted(2 * self.dimensions * ends, most_bytes, "right"))):
            return self
        held = torch.empty((ends[count - 1], self.dimensions), dtype=torch.bfloat16, device=device)
        for first, end in runs(ends[:count] // UPLOAD_TOKENS):
            held[ends[first] - self.lengths[first] : ends[end - 1]] = self.select(np.arange(first, end)).packed()
        is_held = np.arange(len(self)) < count
        starts = np.where(is_held, ends - self.lengths, self.starts)
        return replace(self, homes=np.where(is_held, HELD, self.homes), starts=starts, held=held)

    def packed(self) -> Tensor:
        """All tokens, item after item: [tokens, dimensions]. No item may be held."""
        places = zip(self.homes.tolist(), self.starts.tolist(), self.lengths.tolist(), strict=True)
        tokens = np.concatenate([self.buffers[home][start : start + length] for home, start, length in places])
        release_mapped()
        return as_bf16(tokens)

    def slabs(self, most_tokens: int) -> Iterator[tuple[np.ndarray, Tensor]]:
        """Streams every item once, as (their indices, [items, tokens, dimensions]).

        A slab holds items of nearly one length. A shorter item repeats its last token, which cannot change a
        maximum, whereas zeros would win against negative similarities.
        """
        by_length = np.lexsort((self.starts, self.homes, self.lengths))
        for order in (by_length[self.homes[by_length] == HELD], by_length[self.homes[by_length] != HELD]):
            lengths, first = self.lengths[order], 0
            while first < len(order):
                longest = int(lengths[first] * 1.125)
                count = min(max(most_tokens // longest, 1), MOST_ITEMS_PER_SLAB)
                end = min(int(np.searchsorted(lengths, longest, "right")), first + count)
                yield order[first:end], self.select(order[first:end]).padded()
                first = end

    def padded(self) -> Tensor:
        """Of items that are all held, or all not."""
        rows = self.starts[:, None] + np.minimum(np.arange(self.lengths.max()), self.lengths[:, None] - 1)
        if self.held is not None and self.homes[0] == HELD:
            return self.held[torch.from_numpy(rows).to(self.held.device)]
        slab = np.empty((*rows.shape, self.dimensions), np.uint16)
        for first, end in runs(self.homes):
            # With any mode but "raise", take writes straight into `out`.
            self.buffers[self.homes[first]].take(rows[first:end], axis=0, out=slab[first:end], mode="clip")
        release_mapped()
        return as_bf16(slab)


def runs(values: np.ndarray) -> list[tuple[int, int]]:
    """The first index and the end of each run of equal values."""
    edges = [0, *(np.flatnonzero(np.diff(values)) + 1).tolist(), len(values)]
    return list(pairwise(edges))


def as_bf16(bits: np.ndarray) -> Tensor:
    return torch.from_numpy(bits).view(torch.bfloat16)
