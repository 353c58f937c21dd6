"""A late-interaction student that trains in seconds: a frozen text encoder, and a head that maps each token's vector.

The encoder reads every page once, whole, through the build's cache. That is what makes 25 runs affordable on a CPU.
"""

import random
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from python_steps.cache import digest
from python_steps.inference.checkpoints import Checkpoint
from python_steps.inference.encoders.vectors import CachedEncoder, stored_vectors
from python_steps.runtime.hardware import device, fast_dtype
from python_steps.search.maxsim import Searcher
from python_steps.search.ragged import Ragged
from python_steps.settings import Settings

ENCODER, DIMENSIONS = "sentence-transformers/all-MiniLM-L6-v2", 128


class Row(NamedTuple):
    query: str
    positive: str
    negatives: Sequence[str]


class Budget(NamedTuple):
    steps: int = 120
    batch: int = 16
    learning_rate: float = 3e-3
    scale: float = 20  # of a query's mean MaxSim, before the softmax


class Tokens(NamedTuple):
    """The frozen encoder's [tokens, dimensions] of each page by its id, and of each query by its text."""

    pages: dict[str, Tensor]
    queries: dict[str, Tensor]


def encode(settings: Settings, texts: Mapping[str, str], queries: Iterable[str]) -> Tokens:
    encoder = CachedEncoder(settings.model_copy(update={"retriever": str(Checkpoint.resolve(ENCODER))}), "retriever")
    texts, asked = {page_id: text for page_id, text in texts.items() if text.strip()}, sorted(set(queries))

    def unpacked(names: Iterable[str], stored: Ragged) -> dict[str, Tensor]:
        return dict(zip(names, stored.packed().split(stored.lengths.tolist()), strict=True))

    return Tokens(
        unpacked(texts, stored_vectors(encoder.encode_page_texts(texts.values()), list(map(digest, texts.values())))),
        unpacked(asked, stored_vectors(encoder.encode_queries(asked), list(map(digest, asked)))),
    )


def untrained_head(pages: Iterable[Tensor]) -> nn.Linear:
    """The projection that keeps most of these pages' vectors, so that training starts from a working retriever."""
    _, directions = torch.linalg.eigh(sum(page.float().T @ page.float() / len(page) for page in pages))
    head = nn.Linear(len(directions), DIMENSIONS)
    head.load_state_dict({"weight": directions[:, -DIMENSIONS:].T, "bias": torch.zeros(DIMENSIONS)})
    return head


def embed(head: nn.Module, items: Sequence[Tensor]) -> Tensor:
    return nn.functional.normalize(head(torch.cat(list(items)).float()))


def mean_maxsim(head: nn.Module, queries: Sequence[Tensor], pages: Sequence[Tensor]) -> Tensor:
    """[queries, pages]. Only the best token of a page has a gradient, so the search for it keeps none."""
    asked, shown = embed(head, queries), embed(head, pages)
    lengths = torch.tensor([len(page) for page in pages])
    with torch.no_grad():
        best = torch.stack([(asked @ page.T).max(1).indices for page in shown.split(lengths.tolist())], 1)
    matches = nn.functional.embedding(best + lengths.cumsum(0) - lengths, shown)
    similarities = torch.einsum("td,tpd->tp", asked, matches)
    return torch.stack([tokens.mean(0) for tokens in similarities.split([len(query) for query in queries])])


def train(head: nn.Module, tokens: Tokens, rows: Sequence[Row], budget: Budget, seed: int) -> nn.Module:
    """Each query is told from its negatives and from all other pages of its batch."""
    rows, lot = [row for row in rows if row.positive in tokens.pages], random.Random(seed)
    stream = [row for _ in range(budget.steps * budget.batch // len(rows) + 1) for row in lot.sample(rows, len(rows))]
    optimizer = torch.optim.Adam(head.parameters(), budget.learning_rate)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, budget.steps)
    for step in range(budget.steps):
        batch = stream[step * budget.batch :][: budget.batch]
        page_ids = sorted({page for row in batch for page in (row.positive, *row.negatives)} & tokens.pages.keys())
        scores = mean_maxsim(
            head, [tokens.queries[row.query] for row in batch], [tokens.pages[page_id] for page_id in page_ids]
        )
        targets = torch.tensor([page_ids.index(row.positive) for row in batch])
        nn.functional.cross_entropy(budget.scale * scores, targets).backward()
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
    return head


@torch.no_grad()
def search(
    head: nn.Module, tokens: Tokens, queries: Sequence[str], page_ids: Iterable[str]
) -> dict[str, dict[str, float]]:
    """The ten best pages of each query with their scores, by the build's exact search."""

    def ragged(items: Sequence[Tensor]) -> Ragged:
        lengths = np.array([len(item) for item in items])
        bits = torch.cat([embed(head, [item]).bfloat16() for item in items]).view(torch.uint16).numpy()
        return Ragged([bits], np.zeros_like(lengths), lengths.cumsum() - lengths, lengths)

    readable = [page_id for page_id in page_ids if page_id in tokens.pages]
    searcher = Searcher(ragged([tokens.pages[page_id] for page_id in readable]), device(), fast_dtype())
    ranking = searcher.search(ragged([tokens.queries[query] for query in queries]), [[]] * len(queries), 10)
    return {
        query: {readable[page]: score for page, score in zip(pages, scores.tolist(), strict=True)}
        for query, pages, scores in zip(queries, ranking.pages, ranking.scores, strict=True)
    }
