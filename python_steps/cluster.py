"""Groups pages by how they look: one vector per page, PCA, then K-Means."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from python_steps.encoders.vectors import CachedEncoder, stored_vectors
from python_steps.errors import BuildError
from python_steps.pages.images import decode
from python_steps.pages.locations import locations, page_loader
from python_steps.progress import progress_bar
from python_steps.settings import Settings

# Fourteen centroids are settled long before this many pages, and it bounds the memory of the fit.
MOST_FITTED_PAGES = 200_000
BATCH_PAGES = 16_384


def cluster_pages(settings: Settings, pages: pa.Table) -> pa.Table:
    """The nearest centroid of every page. The centroids come from the pages where `is_fitted`."""
    wanted = locations(pages)
    encoder = CachedEncoder(settings, "page_encoder")
    shelf = encoder.encode_images(wanted, partial(page_loader, wanted.values(), decode))
    for page_id, location in wanted.items():
        if page_id not in shelf:
            raise BuildError(f"{location} cannot be clustered, as page_encoder gave no vector for it.")

    def vectors(page_ids: Sequence[str]) -> np.ndarray:
        return np.stack([stored_vectors(shelf, page_id).mean(axis=0) for page_id in page_ids])

    # Ids are hashes, so the lowest ones are a fair sample, whatever the order of the files.
    fitted = sorted(pages.filter(pc.field("is_fitted"))["page_id"].to_pylist())[:MOST_FITTED_PAGES]
    assign = fit_clusters(vectors(fitted), settings.clusters, settings.pca_dimensions, settings.random_seed)

    page_ids, labels = sorted(wanted), []
    with progress_bar("Clustering", len(page_ids), "pages") as bar:
        for start in range(0, len(page_ids), BATCH_PAGES):
            labels.append(assign(vectors(page_ids[start : start + BATCH_PAGES])))
            bar.update(len(labels[-1]))
    return pa.table({"page_id": page_ids, "cluster_id": np.concatenate(labels).astype(np.int64)})


def fit_clusters(vectors: np.ndarray, clusters: int, dimensions: int, seed: int) -> Callable[[np.ndarray], np.ndarray]:
    """A function from vectors to cluster ids, 0 being the largest cluster. Both sizes shrink to fit."""
    from sklearn.cluster import KMeans
    from sklearn.decomposition import PCA
    from threadpoolctl import threadpool_limits

    distinct = len({vector.tobytes() for vector in vectors})
    if distinct == 1:
        return lambda batch: np.zeros(len(batch), np.int64)

    pca = PCA(min(dimensions, distinct - 1, vectors.shape[1]), random_state=seed)
    points = pca.fit_transform(vectors)
    with threadpool_limits(1, "openmp"):  # threads add up their sums in the order in which they finish
        k_means = KMeans(min(clusters, distinct), n_init=10, random_state=seed).fit(points)
    sizes = np.bincount(k_means.labels_, minlength=k_means.n_clusters)
    ids = np.argsort(np.argsort(-sizes, kind="stable"))
    return lambda batch: ids[k_means.predict(pca.transform(batch))]
