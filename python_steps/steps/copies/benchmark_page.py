"""Measures how pages differ from a benchmark's page, and whether the renderer or the content is the cause.

Another renderer changes a page more than another account number does, so no limit on the difference can tell the two
apart. The other pages that resemble the same benchmark page can: they are this page's rivals. If a rival is like this
page everywhere but at one spot, and fits the benchmark better there, then this page has other content at that spot.
"""

import math
from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from functools import partial
from itertools import chain
from typing import NamedTuple

import cv2
import numpy as np
import pyarrow as pa

from python_steps.cache import Row, digest, fill
from python_steps.runtime.runner import needs
from python_steps.settings import Settings
from python_steps.steps.copies.crowds import in_parts, page_ids_by
from python_steps.steps.copies.overlay import SKETCH_PIXELS, Sketch, overlaid
from python_steps.steps.copies.pictures import Pictures, blurred, comparer, comparisons, in_grey, shrunk

GRID, WINDOW = 96, 7  # cells along each side of a page, and the pixels across a letter
BLUR, FINE_BLUR = 1.0, 0.5
FREE_CONTRAST = 0.4  # renderers differ by this share in how dark they draw a thin stroke
PRINT_CONTRAST = 10  # a cell with less is blank
MISMATCH_SHARE, MISMATCH_FLOOR = 0.5, 1  # of a cell's contrast, and in grey levels
LARGE_PRINT, LARGE_CONTRAST = 3, 25  # print that keeps this contrast on a page so many times smaller is judged there
MOST_PAGES, MOST_RIVALS, LEAST_CROWD = 1024, 48, 8  # for one benchmark page at a time
BEST_PERCENTILE = 5
OTHERWISE_MADE = 2  # a rival that is so many times as unlike a page as most are has another renderer or typeface
# How large a lead the leads in the other cells explain: (percentile, factor, floor), whichever gives less. The low
# percentile is for pages that are mostly fields, such as tables of figures.
TWIN_JITTER = ((70, 80, 0), (25, 300, 6))
MOST_TWIN_JITTER = 25  # pages that need more explained are no twins, whatever the lead
# Another typeface gives a clear lead in many cells, and a mismatch in hardly any. Other 8 pt figures do in a fifth.
CLEAR_LEAD, TYPEFACE_CELLS, TYPEFACE_MISMATCH = 6, 48, 0.1
CROWD_JITTER = ((70, 4, 0), (25, 25, 6))
LEAST_CROWD_JITTER = 3  # among twins, the best of many fits a little better by chance
MEASURES = ["mismatch", "usual", "peak", "twin_lead", "crowd_lead"]
SCHEMA = pa.schema(
    {
        **dict.fromkeys(["page_id", "benchmark_page_id"], pa.string()),
        **dict.fromkeys(MEASURES, pa.float32()),
    }
)


class Fit(NamedTuple):
    """A page laid over a benchmark's, cell by cell and in grey levels."""

    residual: np.ndarray  # what brightness and contrast do not explain
    fine_residual: np.ndarray  # the same with less blur, which shows a digit better, and every other flaw too
    contrast: np.ndarray  # the greater of the two pages', and 0 where only one of them reaches
    is_same_heading: np.ndarray  # large print that is alike from afar, as it is in another typeface

    @property
    def is_print(self) -> np.ndarray:
        return self.contrast > PRINT_CONTRAST

    @property
    def is_other(self) -> np.ndarray:
        """Of each printed cell, whether the two show different things there."""
        return (differs(self.residual, self.contrast) & ~self.is_same_heading)[self.is_print]

    @property
    def mismatch(self) -> float:
        return self.is_other.sum() / max(self.is_print.sum(), 1)


def differs(residual: np.ndarray, contrast: np.ndarray) -> np.ndarray:
    return residual > MISMATCH_SHARE * contrast + MISMATCH_FLOOR


@needs("pairs", SCHEMA)
def compare_with_benchmarks(settings: Settings, pairs: pa.Table, pages: pa.Table) -> pa.Table:
    """The `measures` of each pair of `page_id` and `benchmark_page_id`. `pages` says where they lie."""
    items = {
        digest(benchmark_page_id, some): (benchmark_page_id, some)
        for benchmark_page_id, page_ids in sorted(page_ids_by("benchmark_page_id", pairs).items())
        for some in in_parts(page_ids, MOST_PAGES)
    }
    pictures = Pictures(settings.cache, SKETCH_PIXELS)
    saved = comparisons(settings.cache, "benchmark_differences", {"measures": pa.list_(pa.struct(SCHEMA))})

    pictures.keep(chain.from_iterable([items[key][0], *items[key][1]] for key in saved.missing(items)), pages)
    start_worker = partial(comparer, partial(compare_each, pictures), 8)
    fill(saved, items, start_worker, "Comparing with benchmarks", "benchmark pages", "cpus")
    return pa.Table.from_struct_array(saved.table(items, ["measures"])[0].combine_chunks().flatten())


def compare_each(pictures: Pictures, threads: Executor, items: Sequence[tuple[str, list[str]]]) -> list[Row]:
    def fit_of(benchmark: Sketch, page_id: str) -> Fit:
        return fit(benchmark, Sketch(pictures[page_id]))

    # All are started before any is awaited, since most benchmark pages have one page to compare, and a few have many.
    started = [threads.map(partial(fit_of, Sketch(pictures[page_id])), others) for page_id, others in items]
    return [
        {
            "measures": [
                {"page_id": page_id, "benchmark_page_id": benchmark_page_id, **measured}
                for page_id, measured in zip(page_ids, measures(list(fits)), strict=True)
            ]
        }
        for (benchmark_page_id, page_ids), fits in zip(items, started, strict=True)
    ]


def fit(benchmark: Sketch, page: Sketch) -> Fit:
    pose = benchmark.pose_on(page)
    if benchmark.pixels.ndim == page.pixels.ndim:
        one, other, shared = overlaid(benchmark.levels, page.levels, pose)
    else:
        one, other, shared = overlaid(benchmark.pixels.astype(np.float32), page.pixels.astype(np.float32), pose)
        one, other = in_grey_like(one, other, shared), in_grey_like(other, one, shared)

    squares, contrast = unexplained(one, other, BLUR)
    fine_squares, _ = unexplained(one, other, FINE_BLUR)
    far_squares, far_contrast = unexplained(shrunk(one, 1 / LARGE_PRINT), shrunk(other, 1 / LARGE_PRINT), BLUR)
    is_same_heading = (far_contrast > LARGE_CONTRAST) & ~differs(np.sqrt(far_squares), far_contrast)
    cell = np.ones([max(WINDOW, math.ceil(side / GRID)) for side in one.shape], np.uint8)

    def by_cell(levels: np.ndarray) -> np.ndarray:
        return cv2.resize(levels, (GRID, GRID), interpolation=cv2.INTER_NEAREST).ravel()

    is_shared = by_cell(cv2.erode(cv2.erode(shared, cell), np.ones((WINDOW, WINDOW), np.uint8)))
    return Fit(
        np.sqrt(by_cell(cv2.dilate(squares, cell))) * is_shared,
        np.sqrt(by_cell(cv2.blur(fine_squares, cell.shape[::-1])).clip(0)) * is_shared,
        (by_cell(cv2.dilate(contrast, cell)) + 1e-3) * is_shared,
        by_cell(is_same_heading.astype(np.uint8)) > 0,
    )


def unexplained(one: np.ndarray, other: np.ndarray, blur: float) -> tuple[np.ndarray, np.ndarray]:
    """Around each pixel: the squared residual, and the greater contrast."""

    def mean(levels: np.ndarray) -> np.ndarray:
        return cv2.blur(levels, (WINDOW, WINDOW))

    one, other = blurred(one, blur) - 128, blurred(other, blur) - 128
    one_mean, other_mean = mean(one), mean(other)
    one_spread = np.sqrt((mean(one * one) - one_mean**2).clip(0))
    other_spread = np.sqrt((mean(other * other) - other_mean**2).clip(0))
    contrast = np.maximum(one_spread, other_spread)
    of_shape = 2 * (one_spread * other_spread - (mean(one * other) - one_mean * other_mean)).clip(0)
    of_strength = (np.abs(one_spread - other_spread) - FREE_CONTRAST * contrast).clip(0) ** 2
    return of_shape + of_strength, contrast


def in_grey_like(pixels: np.ndarray, grey: np.ndarray, shared: np.ndarray) -> np.ndarray:
    """Programs weigh the colours differently when they make a page grey, so the weights are fitted to `grey`."""
    if pixels.ndim == 2:
        return pixels
    usual, colours = in_grey(pixels), pixels[..., ::2] - pixels[..., 1:2]
    sample = shared[::3, ::3] > 0
    weights = np.linalg.lstsq(colours[::3, ::3][sample], (grey - usual)[::3, ::3][sample], rcond=None)[0]
    return usual + colours @ weights.clip(-0.3, 0.3)


def measures(fits: Sequence[Fit]) -> list[Row]:
    """Of each page that was laid over one benchmark page. All are 0 if both are blank.

    `mismatch` is the share of the printed cells in which the two show different things. The rest is in grey levels:
    the `usual` residual in those cells, its `peak`, and by how much the rivals fit better at one spot.
    """
    alike = [page for page in fits if page.mismatch <= MISMATCH_SHARE][:MOST_RIVALS] or fits[:1]
    rivals = Fit(*map(np.stack, zip(*alike, strict=True)))

    def measure(page: Fit) -> Iterable[float]:
        if not len(residual := page.residual[page.is_print]):
            return [0] * len(MEASURES)
        return page.mismatch, np.median(residual), residual.max(), twin_lead(page, rivals), crowd_lead(page, rivals)

    return [dict(zip(MEASURES, map(float, measure(page)), strict=True)) for page in fits]


def twin_lead(page: Fit, rivals: Fit) -> float:
    """The greatest lead of any one rival, or of the benchmark's page itself, beyond what their jitter explains.

    Only a rival from the same renderer and at the same size is left with any, but then one digit is enough.
    """
    residual = page.fine_residual[page.is_print]
    leads = np.vstack([residual, residual - rivals.fine_residual[:, page.is_print]])
    is_shared = np.vstack([np.ones_like(residual), rivals.contrast[:, page.is_print]]) > 0
    jitter = explained(np.abs(leads), TWIN_JITTER)
    is_ahead = leads * is_shared > CLEAR_LEAD
    cells, other_cells = is_ahead.sum(1), (is_ahead & page.is_other).sum(1)
    has_other_typeface = (cells >= TYPEFACE_CELLS) & (other_cells < TYPEFACE_MISMATCH * cells)
    is_twin = (jitter <= MOST_TWIN_JITTER) & ~has_other_typeface
    return ((leads * is_shared).max(1) - jitter).max(initial=0, where=is_twin)


def crowd_lead(page: Fit, rivals: Fit) -> float:
    """The same for the best of many rivals, in a field. It also works for scans, of which no two are alike anywhere."""
    residual, theirs = page.residual[page.is_print], rivals.residual[:, page.is_print]
    # A rival in the benchmark's own typeface fits better in all print, whatever its fields say.
    unlikeness = np.abs(theirs - residual).mean(1)
    is_peer = unlikeness <= OTHERWISE_MADE * np.median(unlikeness) + 1
    if is_peer.sum() < LEAST_CROWD:
        return 0
    best, usual = np.percentile(theirs[is_peer], [BEST_PERCENTILE, 50], axis=0)
    # A field is a cell in which most peers fit far worse than the best.
    spread = (usual - best) * ((rivals.contrast[is_peer][:, page.is_print] > 0).mean(0) >= 1 - BEST_PERCENTILE / 100)
    jitter = explained((residual - best).clip(0), CROWD_JITTER).clip(LEAST_CROWD_JITTER)
    return np.minimum(residual - best, spread).max() - jitter


def explained(leads: np.ndarray, jitter: Sequence[tuple[int, int, int]]) -> np.ndarray:
    percentiles, factors, floors = np.transpose(jitter)
    return (np.percentile(leads, percentiles, axis=-1).T * factors + floors).min(-1)
