"""Picks the adapter for a checkpoint from its configuration alone, so that a cached build loads nothing."""

import importlib
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from python_steps.checkpoints import Checkpoint
from python_steps.errors import BuildError

if TYPE_CHECKING:
    from torch import Tensor


class Encoder(Protocol):
    """Returns one [tokens, dimensions] tensor per input, without padding. One vector is one token."""

    def encode_pages(self, pages: Sequence[Any]) -> list["Tensor"]:
        """`pages` are RGB images, or texts for a family that reads text."""

    def encode_queries(self, queries: Sequence[str]) -> list["Tensor"]: ...


class Family(NamedTuple):
    adapter: str  # a module of this package with a class `Adapter`
    options: dict[str, Any]  # all else that changes the vectors: given to the adapter, and part of the cache key
    reads_text: bool = False

    def load(self, checkpoint: Checkpoint) -> Encoder:
        return importlib.import_module(f"{__package__}.{self.adapter}").Adapter(checkpoint, **self.options)


def family_of(checkpoint: Checkpoint) -> Family:
    model_type = checkpoint.config().get("model_type")
    if model_type in ("siglip", "siglip2", "clip"):
        return Family("two_towers", {})
    if model_type in ("bert", "distilbert", "mpnet", "roberta", "xlm-roberta"):
        return Family("text_tokens", {"window": 256, "windows": 8}, reads_text=True)
    raise BuildError(f"{checkpoint.name} is a '{model_type}' model, which has no adapter. See docs/models.md.")
