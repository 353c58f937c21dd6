"""Measures where two pages differ most, finely enough to show one small digit."""

from collections.abc import Sequence
from concurrent.futures import Executor
from functools import partial
from itertools import chain

import cv2
import numpy as np
import pyarrow as pa
from PIL import Image

from python_steps.cache import Row, fill
from python_steps.runtime.hardware import cores
from python_steps.runtime.runner import needs
from python_steps.settings import Settings
from python_steps.steps.copies.pictures import Pictures, blurred, comparer, comparisons, in_grey

MOST_PIXELS = 4_000_000  # a letter-size page at 200 dpi
MOST_SOFTENING = 0.25
DETAIL_BLUR, TINT_BLUR = 0.9, 1.5  # pixels, the second at half the size
FLAT_SIDE, FLAT_RANGE = 9, 24  # a fill is so many of those pixels wide, and within so many levels
CELL, LEAST_CONTRAST, NOISE_PERCENTILE = 8, 40, 90
LETTER_INCHES, PAPER_ASPECTS, LEAST_PAPER_DPI, USUAL_DPI = 11, (1.25, 1.45), 70, 150
COLUMNS = dict.fromkeys(["detail", "noise", "tint", "shade", "dpi"], pa.float32()) | {"is_one_grey": pa.bool_()}


@needs("pairs", pa.schema({"page_id": pa.string(), "other_page_id": pa.string(), **COLUMNS}))
def compare_pages(settings: Settings, pairs: pa.Table, pages: pa.Table) -> pa.Table:
    """`pairs` of `page_id` and `other_page_id`, with their `differences`. `pages` says where they lie."""
    listed = list(zip(pairs["page_id"].to_pylist(), pairs["other_page_id"].to_pylist(), strict=True))
    items = {":".join(pair): pair for pair in sorted(listed)}
    pictures = Pictures(settings.cache, MOST_PIXELS)
    saved = comparisons(settings.cache, "page_differences", COLUMNS)

    pictures.keep(chain.from_iterable(items[key] for key in saved.missing(items)), pages)
    start_worker = partial(comparer, partial(compare_each, pictures), 16 * cores())
    fill(saved, items, start_worker, "Comparing pages", "pairs", "cpus")
    measured = saved.table(map(":".join, listed), list(COLUMNS))
    return pa.table(pairs.columns + measured.columns, pairs.column_names + measured.column_names)


def compare_each(pictures: Pictures, threads: Executor, pairs: Sequence[tuple[str, str]]) -> list[Row]:
    return list(threads.map(lambda pair: differences(pictures[pair[0]], pictures[pair[1]]), pairs))


def differences(one: np.ndarray, other: np.ndarray) -> Row:
    """In levels from 0 to 255, at the size of the smaller page. A mean would miss the one digit that differs.

    `detail` is the greatest difference in grey, and `noise` the usual one wherever there is print. `tint` is the
    greatest in colour over the area of a letter, and `shade` the greatest within plain fills.
    """
    smaller, larger = sorted((one, other), key=lambda pixels: pixels.shape[0] * pixels.shape[1])
    grey, size = in_grey(smaller), smaller.shape[1::-1]
    detail = np.abs(grey_difference(in_grey(larger), grey))

    cell = np.ones((CELL, CELL), np.uint8)
    is_print = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, cell)[::CELL, ::CELL] > LEAST_CONTRAST
    on_print = cv2.dilate(detail, cell)[::CELL, ::CELL][is_print]

    first, second = (in_colour(halved(page, size)) for page in (larger, smaller))
    tint = cv2.convertScaleAbs(blurred(cv2.subtract(first, second, dtype=cv2.CV_32F), TINT_BLUR))
    ranges = cv2.morphologyEx(first, cv2.MORPH_GRADIENT, np.ones((FLAT_SIDE, FLAT_SIDE), np.uint8))
    is_fill = cv2.inRange(ranges, (0, 0, 0), (FLAT_RANGE,) * 3)
    return {
        "detail": float(detail.max()),
        "noise": float(np.percentile(on_print, NOISE_PERCENTILE)) if len(on_print) else 0.0,
        "tint": float(tint.max()),
        "shade": cv2.norm(tint, cv2.NORM_INF, is_fill),
        "is_one_grey": one.ndim != other.ndim,
        "dpi": resolution(larger) * min(np.divide(smaller.shape[:2], larger.shape[:2])),
    }


def grey_difference(larger: np.ndarray, smaller: np.ndarray) -> np.ndarray:
    resized = np.asarray(Image.fromarray(larger).resize(smaller.shape[::-1], Image.Resampling.BICUBIC))
    difference = blurred(cv2.subtract(resized, smaller, dtype=cv2.CV_32F), DETAIL_BLUR)
    if larger.shape == smaller.shape:
        return difference
    # Programs resize more or less softly, which adds a multiple of the picture's curvature everywhere.
    curvature = blurred(cv2.Laplacian(smaller, cv2.CV_32F), DETAIL_BLUR)
    softening = np.einsum("ij,ij", difference, curvature) / (np.einsum("ij,ij", curvature, curvature) + 1)
    return difference - softening.clip(-MOST_SOFTENING, MOST_SOFTENING) * curvature


def halved(pixels: np.ndarray, size: Sequence[int]) -> np.ndarray:
    """At half of `size`. In two steps, since halving exactly is many times as fast as any other scale."""
    pixels = cv2.resize(pixels, size, interpolation=cv2.INTER_AREA)
    return cv2.resize(pixels, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA) if min(size) > 1 else pixels


def in_colour(pixels: np.ndarray) -> np.ndarray:
    return pixels if pixels.ndim == 3 else cv2.cvtColor(pixels, cv2.COLOR_GRAY2RGB)


def resolution(pixels: np.ndarray) -> float:
    """In dots per inch. A picture that is no upright sheet of paper, such as a chart, is taken to be legible."""
    height, width = pixels.shape[:2]
    as_paper = max(height, width) / LETTER_INCHES
    is_paper = PAPER_ASPECTS[0] < height / width < PAPER_ASPECTS[1] and as_paper >= LEAST_PAPER_DPI
    return as_paper if is_paper else max(as_paper, USUAL_DPI)
