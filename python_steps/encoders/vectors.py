"""Encodes pages and queries through the cache. Vectors are stored at unit length, as bf16."""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from python_steps.cache import Row, Shelf, Worker, digest, fill
from python_steps.checkpoints import Checkpoint
from python_steps.encoders.families import Encoder, family_of
from python_steps.encoders.prompts import query_prefix
from python_steps.errors import BuildError
from python_steps.hardware import device
from python_steps.settings import Settings

if TYPE_CHECKING:
    from torch import Tensor

# `values` holds the bit patterns of a [tokens, dimensions] matrix: Arrow has no bf16 type.
COLUMNS = {"dimensions": pa.int32(), "values": pa.large_list(pa.uint16())}
MOST_FAILURES = 0.05

Loader = Callable[[Sequence[Any]], list[Any]]


class CachedEncoder:
    """Loads its model only when a vector is missing."""

    def __init__(self, settings: Settings, role: str) -> None:
        self.cache = settings.cache
        self.checkpoint = Checkpoint.parse(getattr(settings, role), settings.trust_remote_code)
        self.family = family_of(self.checkpoint)
        self.query_prefix = query_prefix(settings, role, self.checkpoint, self.family)
        self.recipe = {"model": str(self.checkpoint), "adapter": self.family.adapter, **self.family.options}
        self.query_recipe = self.recipe | {"query_prefix": self.query_prefix}

    @cached_property
    def encoder(self) -> Encoder:
        return self.family.load(self.checkpoint)

    def unload(self) -> None:
        """Give the model's memory back."""
        import torch

        vars(self).pop("encoder", None)
        torch.cuda.empty_cache()

    def encode_images(self, pages: Mapping[str, Any], loader: Callable[[], AbstractContextManager[Loader]]) -> Shelf:
        """Vectors by `page_id`. The loader turns a batch of the values of `pages` into images."""
        return self._encode_pages(pages, loader)

    def encode_page_texts(self, texts: Iterable[str]) -> Shelf:
        """Vectors by the `digest` of each text."""
        return self._encode_pages(by_length(texts), lambda: nullcontext(list))

    def encode_queries(self, queries: Iterable[str]) -> Shelf:
        """Vectors by the `digest` of each query."""

        def compute(batch: list[str]) -> list[Row | None]:
            return list(map(to_row, self.encoder.encode_queries(batch, self.query_prefix)))

        shelf = Shelf(self.cache, "query_vectors", self.query_recipe, COLUMNS)
        return self._fill(shelf, by_length(queries), lambda: nullcontext(Worker(compute, batch_size(32))), "queries")

    def _encode_pages(self, pages: Mapping[str, Any], loader: Callable[[], AbstractContextManager[Loader]]) -> Shelf:
        @contextmanager
        def start_worker() -> Iterator[Worker[Any]]:
            encode = self.encoder.encode_pages
            with loader() as load:
                yield Worker(lambda batch: list(map(to_row, encode(load(batch)))), batch_size(self.family.page_batch))

        return self._fill(Shelf(self.cache, "page_vectors", self.recipe, COLUMNS), pages, start_worker, "pages")

    def _fill(
        self,
        shelf: Shelf,
        items: Mapping[str, Any],
        start_worker: Callable[[], AbstractContextManager[Worker[Any]]],
        unit: str,
    ) -> Shelf:
        fill(shelf, items, start_worker, f"Encoding {unit}", unit)
        if failed := [key for key in items if key not in shelf]:
            fault = f"{self.checkpoint.name} gave NaN or zero vectors for {len(failed)} of {len(items)} {unit}"
            if len(failed) > MOST_FAILURES * len(items):
                raise BuildError(f"{fault}. Check the checkpoint, or choose another model.")
            print(f"{fault}, which are left out of the ranking.", file=sys.stderr)
        return shelf


def batch_size(on_cpu: int) -> int:
    return on_cpu * (8 if device().type == "cuda" else 1)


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
