"""Exact single-vector top 100, against the faster of faiss's flat index and a plain product in our precision."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import faiss
import numpy as np
import torch
from torch import Tensor

from benchmarks.comparison import Comparison, fastest, require, timed
from benchmarks.synthetic import name, random_search, search
from python_steps.cache import digest
from python_steps.inference.encoders.vectors import stored_vectors
from python_steps.runtime.hardware import fast_dtype

QUERIES, PAGES, DIMENSIONS = 10_000, 200_000, 1536


def product(queries: Tensor, pages: Tensor, size: int) -> Tensor:
    """In bf16 its scores are rounded, so it is not exact."""
    return torch.cat([(some @ pages.T).topk(100).indices for some in queries.split(size)])


def compare(home: Path, folders: list[Path]) -> Iterator[Comparison]:
    encoder = random_search(home, [1] * QUERIES, [1] * PAGES, DIMENSIONS)
    ours, ranking = timed(lambda: search(home, QUERIES, PAGES))

    queries = stored_vectors(encoder.query_vectors, [digest(name(at)) for at in range(QUERIES)]).packed()
    pages = stored_vectors(encoder.page_vectors, list(map(name, range(PAGES)))).packed()
    index = faiss.IndexFlatIP(DIMENSIONS)
    index.add(pages.float().numpy())
    by_faiss, (scores, best) = timed(lambda: index.search(queries.float().numpy(), 100))
    require(np.allclose(ranking["scores"].to_pylist(), scores, atol=1e-6), "their scores")
    require((np.array(ranking["page_keys"].to_pylist()) == best).mean() > 0.999, "their pages, beyond ties")

    queries, pages = queries.to(fast_dtype()), pages.to(fast_dtype())
    size = fastest([256, 512, 1024], partial(product, queries[:1024], pages[:40_000]))
    peers = {"faiss IndexFlatIP": by_faiss, f"torch in {fast_dtype()}": timed(lambda: product(queries, pages, size))[0]}
    print(peers)
    yield Comparison("dense", ours, min(peers.values()), 1.2, min(peers, key=peers.__getitem__))
