"""Groups pages by how they look: one vector per page, PCA, then K-Means."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from importlib.metadata import version

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from python_steps.cache import Row, SavedResults, Worker, digest, fill
from python_steps.inference.encoders.vectors import CachedEncoder, stored_vectors
from python_steps.pages.images import decode
from python_steps.pages.locations import locations, page_loader
from python_steps.runtime.errors import BuildError
from python_steps.runtime.runner import needs
from python_steps.settings import Settings

# Fourteen centroids are settled long before this many pages, and it bounds the memory of the fit.
MOST_FITTED_PAGES = 200_000
STARTS = 10
BATCH_PAGES = 8192
BATCH_TOKENS = 4096
# `distance` is to the centroid. `x` and `y` are the first two principal components.
COLUMNS = {"cluster_id": pa.int64(), "distance": pa.float32(), "x": pa.float32(), "y": pa.float32()}


@needs("pages", pa.schema({"page_id": pa.string(), **COLUMNS}))
def cluster_pages(settings: Settings, pages: pa.Table) -> pa.Table:
    """The nearest centroid of every page. The centroids come from the pages where `is_fitted`."""
    encoder = CachedEncoder(settings, "page_encoder")
    # Ids are hashes, so the lowest ones are a fair sample, whatever the order of the files.
    fitted = pages.filter(pc.field("is_fitted"))["page_id"].sort()[:MOST_FITTED_PAGES].to_pylist()
    shape = {"clusters": settings.clusters, "dimensions": settings.pca_dimensions, "seed": settings.random_seed}
    wanted = locations(pages)
    signature = {**encoder.signature, **shape, "starts": STARTS, "scikit-learn": version("scikit-learn")}
    # Only one fit is ever saved. A second, on vectors that were encoded again, could number its clusters otherwise.
    signature |= {"fitted": digest(fitted), "pages": digest(sorted(wanted))}
    saved = SavedResults(settings.cache, "clusters", signature, COLUMNS)

    if saved.missing(wanted):
        vectors = encoder.encode_images(wanted, partial(page_loader, decode))
        for page_id, location in wanted.items():
            if page_id not in vectors:
                raise BuildError(f"{location} cannot be clustered, as page_encoder gave no vector for it.")
    page_ids = {page_id: page_id for page_id in wanted}
    fill(saved, page_ids, partial(clusterer, encoder.page_vectors, fitted, shape), "Clustering", "pages")
    return saved.table(page_ids, ["key", *COLUMNS]).rename_columns({"key": "page_id"})


@contextmanager
def clusterer(saved: SavedResults, fitted: Sequence[str], shape: dict[str, int]) -> Iterator[Worker]:
    assign = fit_clusters(mean_vectors(saved, fitted), **shape)
    yield Worker(assign, BATCH_PAGES, partial(mean_vectors, saved))


def mean_vectors(saved: SavedResults, page_ids: Sequence[str]) -> np.ndarray:
    stored = stored_vectors(saved, page_ids)
    means = np.empty((len(stored), stored.dimensions), np.float32)
    step = max(BATCH_TOKENS // int(stored.lengths.max()), 1)
    for first in range(0, len(stored), step):
        part = stored.select(np.arange(first, min(first + step, len(stored))))
        tokens = part.packed().float().numpy()
        if len(tokens) > len(part):
            tokens = np.add.reduceat(tokens, part.lengths.cumsum() - part.lengths) / part.lengths[:, None]
        means[first : first + step] = tokens
    return means


def fit_clusters(vectors: np.ndarray, clusters: int, dimensions: int, seed: int) -> Callable[[np.ndarray], list[Row]]:
    """A function from vectors to their clusters, 0 being the largest. Both sizes shrink to fit."""
    from sklearn.cluster import KMeans
    from sklearn.decomposition import PCA
    from threadpoolctl import threadpool_limits

    distinct = len({hash(vector.tobytes()) for vector in vectors})
    if distinct == 1:
        return lambda batch: [dict.fromkeys(COLUMNS, 0)] * len(batch)

    pca = PCA(min(dimensions, distinct - 1, vectors.shape[1]), random_state=seed)
    points = pca.fit_transform(vectors)
    with threadpool_limits(1, "openmp"):  # threads add up their sums in the order in which they finish
        k_means = KMeans(min(clusters, distinct), n_init=STARTS, random_state=seed).fit(points)
    sizes = np.bincount(k_means.labels_, minlength=k_means.n_clusters)
    ids = np.argsort(np.argsort(-sizes, kind="stable"))

    def assign(batch: np.ndarray) -> list[Row]:
        points = pca.transform(batch)
        distances = k_means.transform(points)
        plane = np.pad(points[:, :2], ((0, 0), (0, 1))).T
        columns = ids[distances.argmin(1)], distances.min(1), plane[0], plane[1]
        rows = zip(*(column.tolist() for column in columns), strict=True)
        return [{"cluster_id": cluster, "distance": distance, "x": x, "y": y} for cluster, distance, x, y in rows]

    return assign
