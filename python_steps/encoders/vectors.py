"""Encodes pages and queries through the cache. Vectors are stored at unit length, as bf16."""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from python_steps.cache import Row, Shelf, Worker, digest, fill
from python_steps.checkpoints import Checkpoint
from python_steps.encoders.families import Encoder, family_of
from python_steps.errors import BuildError
from python_steps.hardware import device

if TYPE_CHECKING:
    from torch import Tensor

# `values` holds the bit patterns of a [tokens, dimensions] matrix: Arrow has no bf16 type.
COLUMNS = {"dimensions": pa.int32(), "values": pa.large_list(pa.uint16())}
MOST_FAILURES = 0.05

Loader = Callable[[Sequence[Any]], list[Any]]


class CachedEncoder:
    """Loads its model only when a vector is missing."""

    def __init__(self, cache: Path, pinned: str | None) -> None:
        self.cache = cache
        self.checkpoint = Checkpoint.parse(pinned)
        self.family = family_of(self.checkpoint)
        self.recipe = {"model": str(self.checkpoint), "adapter": self.family.adapter, **self.family.options}

    @cached_property
    def encoder(self) -> Encoder:
        return self.family.load(self.checkpoint)

    def unload(self) -> None:
        """Give the model's memory back."""
        vars(self).pop("encoder", None)

    def encode_images(self, pages: Mapping[str, Any], loader: Callable[[], AbstractContextManager[Loader]]) -> Shelf:
        """Vectors by `page_id`. The loader turns a batch of the values of `pages` into images."""
        return self._encode("page", "pages", pages, loader)

    def encode_page_texts(self, texts: Iterable[str]) -> Shelf:
        """Vectors by the `digest` of each text."""
        return self._encode("page", "pages", by_length(texts), lambda: nullcontext(list))

    def encode_queries(self, queries: Iterable[str]) -> Shelf:
        """Vectors by the `digest` of each query."""
        return self._encode("query", "queries", by_length(queries), lambda: nullcontext(list))

    def _encode(
        self,
        kind: str,
        unit: str,
        items: Mapping[str, Any],
        loader: Callable[[], AbstractContextManager[Loader]],
    ) -> Shelf:
        @contextmanager
        def start_worker() -> Iterator[Worker[Any]]:
            encode = self.encoder.encode_queries if kind == "query" else self.encoder.encode_pages
            batch_size = (4 if kind == "query" else 1) * (32 if device().type == "cuda" else 8)
            with loader() as load:
                yield Worker(lambda batch: [to_row(vectors) for vectors in encode(load(batch))], batch_size)

        shelf = Shelf(self.cache, f"{kind}_vectors", self.recipe, COLUMNS)
        fill(shelf, items, start_worker, f"Encoding {unit}", unit)

        if failed := [key for key in items if key not in shelf]:
            fault = f"{self.checkpoint.name} gave NaN or zero vectors for {len(failed)} of {len(items)} {unit}"
            if len(failed) > MOST_FAILURES * len(items):
                raise BuildError(f"{fault}. Check the checkpoint, or choose another model.")
            print(f"{fault}, which are left out of the ranking.", file=sys.stderr)
        return shelf


def by_length(texts: Iterable[str]) -> dict[str, str]:
    """Texts of like length share a batch, which keeps padding short."""
    return {digest(text): text for text in sorted(set(texts), key=lambda text: (len(text), text))}


def to_row(vectors: "Tensor") -> Row | None:
    import torch

    vectors = vectors.float()
    unit = vectors / vectors.norm(dim=1, keepdim=True)
    if not len(unit) or not unit.isfinite().all():
        return None
    return {"dimensions": unit.shape[1], "values": unit.bfloat16().view(torch.uint16).cpu().numpy().ravel()}


def stored_vectors(shelf: Shelf, key: str) -> np.ndarray:
    """The [tokens, dimensions] vectors of one item, as float32."""
    chunk, row = shelf.place(key)
    bits = chunk.rows["values"][row].values.to_numpy()
    return (bits.astype(np.uint32) << 16).view(np.float32).reshape(-1, shelf.value(key, "dimensions"))
