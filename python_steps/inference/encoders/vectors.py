"""Encodes pages and queries through the cache. Vectors are stored at unit length, as bf16."""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cached_property, partial
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from python_steps.cache import Row, SavedResults, StartWorker, Worker, digest, fill
from python_steps.inference.checkpoints import Checkpoint
from python_steps.inference.encoders import constants
from python_steps.inference.encoders.families import Encoder, family_of
from python_steps.inference.encoders.migration import carry_over
from python_steps.inference.encoders.prompts import query_prefix
from python_steps.runtime.errors import BuildError
from python_steps.runtime.hardware import cores, device
from python_steps.runtime.mapped import release_mapped
from python_steps.settings import Settings

if TYPE_CHECKING:
    from torch import Tensor

    from python_steps.search.ragged import Ragged

# `values` holds the bit patterns of a [tokens, dimensions] matrix: Arrow has no bf16 type.
COLUMNS = {"dimensions": pa.int32(), "values": pa.large_list(pa.uint16())}
MOST_FAILURES = 0.05
MOST_LANES = 8  # each holds a batch of decoded pages

Loader = Callable[[Sequence[Any]], list[Any]]


class CachedEncoder:
    """Loads its model only when a vector is missing."""

    def __init__(self, settings: Settings, role: str, cache: Path | None = None) -> None:
        """Its results go to `cache`, or else to the build's."""
        self.cache = cache or settings.cache
        self.checkpoint = Checkpoint.parse(getattr(settings, role), settings.trust_remote_code)
        self.checkpoint.require_unchanged()
        self.family = family_of(self.checkpoint, settings.cache)
        self.query_prefix = query_prefix(settings, role, self.checkpoint, self.family)
        shared = {"model": str(self.checkpoint), "adapter": self.family.adapter, **self.family.options}
        shared |= constants.signature()
        self.signature = {**shared, **self.family.page_options}
        self.query_signature = (
            shared | {"query_prefix": self.query_prefix} | constants.query_signature(self.family.adapter)
        )
        self.page_vectors = SavedResults(self.cache, "page_vectors", self.signature, COLUMNS)
        self.query_vectors = SavedResults(self.cache, "query_vectors", self.query_signature, COLUMNS)

    @cached_property
    def encoder(self) -> Encoder:
        return self.family.load(self.checkpoint)

    def unload(self) -> None:
        """Give the model's memory back."""
        if vars(self).pop("encoder", None):
            sys.modules["torch"].cuda.empty_cache()

    def encode_images(
        self, pages: Mapping[str, Any], loader: Callable[[], AbstractContextManager[Loader]]
    ) -> SavedResults:
        """Vectors by `page_id`. The loader turns a batch of the values of `pages` into images."""
        return self._encode_pages(pages, loader)

    def encode_page_texts(self, texts: Iterable[str]) -> SavedResults:
        """Vectors by the `digest` of each text."""
        return self._encode_pages(by_length(texts), lambda: nullcontext(list))

    def encode_queries(self, queries: Iterable[str]) -> SavedResults:
        """Vectors by the `digest` of each query."""

        def start_worker() -> AbstractContextManager[Worker]:
            encode = partial(self.encoder.encode_queries, prefix=self.query_prefix)
            return nullcontext(Worker(partial(to_rows, encode), batch_size(32)))

        return self._fill(self.query_vectors, by_length(queries), start_worker, "queries")

    def _encode_pages(
        self, pages: Mapping[str, Any], loader: Callable[[], AbstractContextManager[Loader]]
    ) -> SavedResults:
        @contextmanager
        def start_worker() -> Iterator[Worker]:
            encoder = self.encoder
            with loader() as load:
                size = batch_size(self.family.page_batch)
                if self.family.reads_text or device().type != "cuda":
                    yield Worker(
                        partial(to_rows, encoder.encode_pages), size, lambda batch: encoder.prepare_pages(load(batch))
                    )
                else:
                    with feeding(encoder, load, size) as worker:
                        yield worker

        return self._fill(self.page_vectors, pages, start_worker, "pages")

    def _fill(
        self, saved: SavedResults, items: Mapping[str, Any], start_worker: StartWorker, unit: str
    ) -> SavedResults:
        if self.family.adapter == "text_tokens":
            carry_over(self.cache, saved, items)
        fill(saved, items, start_worker, f"Encoding {unit}", unit, "gpus")
        if failed := [key for key in items if key not in saved]:
            fault = f"{self.checkpoint.name} gave NaN or zero vectors for {len(failed)} of {len(items)} {unit}"
            if len(failed) > MOST_FAILURES * len(items):
                raise BuildError(f"{fault}. Check the checkpoint, or choose another model.")
            print(f"{fault}, which are left out of the ranking.", file=sys.stderr)
        return saved


def batch_size(on_cpu: int) -> int:
    return on_cpu * (8 if device().type == "cuda" else 1)


def by_length(texts: Iterable[str]) -> dict[str, str]:
    """Texts of like length share a batch, which keeps padding short."""
    return {digest(text): text for text in sorted(set(texts), key=lambda text: (len(text), text))}


@contextmanager
def feeding(encoder: Encoder, load: Loader, size: int) -> Iterator[Worker]:
    """A GPU takes pages faster than one core can prepare them, so several batches are prepared at once."""
    import torch

    lanes, torch_threads = min(cores(), MOST_LANES), torch.get_num_threads()
    prepared = count()

    def prepare(batch: list[Any]) -> Future[Any]:
        inputs = threads.submit(encoder.prepare_pages, load(batch))
        if not next(prepared):
            inputs.result()  # a tokenizer sets itself up at its first use, which threads cannot share
        return inputs

    try:
        with ThreadPoolExecutor(lanes, initializer=torch.set_num_threads, initargs=(1,)) as threads:
            yield Worker(lambda inputs: to_rows(encoder.encode_pages, inputs.result()), size, prepare, lanes)
    finally:
        torch.set_num_threads(torch_threads)


def to_rows(encode: Callable[[Any], list["Tensor"]], inputs: Any) -> list[Row | None]:
    """The whole batch leaves the device at once, since each transfer waits for it."""
    import torch

    with torch.no_grad():
        items = encode(inputs)
    vectors = torch.cat(items).float()
    unit = (vectors / vectors.norm(dim=1, keepdim=True)).bfloat16().cpu()
    return [
        {"dimensions": item.shape[1], "values": item.view(torch.uint16).numpy().ravel()}
        if len(item) and item.sum().isfinite()
        else None
        for item in unit.split([len(item) for item in items])
    ]


def stored_vectors(saved: SavedResults, keys: Sequence[str]) -> "Ragged":
    """The vectors of `keys`, without reading them."""
    from python_steps.search.ragged import Ragged

    buffers: list[np.ndarray] = []
    offsets: list[list[int]] = []
    home_of: dict[int, int] = {}
    spans: list[int] = []
    for key in keys:
        chunk, row = saved.place(key)
        if id(chunk) not in home_of:
            home_of[id(chunk)], dimensions = len(buffers), saved.value(key, "dimensions")
            buffers.append(chunk.rows["values"].values.to_numpy().reshape(-1, dimensions))
            offsets.append((chunk.rows["values"].offsets.to_numpy() // dimensions).tolist())
            release_mapped(chunk.content)
        home = home_of[id(chunk)]
        spans += home, *offsets[home][row : row + 2]
    homes, starts, ends = np.array(spans, np.int64).reshape(-1, 3).T
    return Ragged(buffers, homes, starts, ends - starts)
