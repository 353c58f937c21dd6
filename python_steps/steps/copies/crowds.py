"""Finds the nearest pages in a crowd: pages that fingerprints cannot tell apart, such as filled-in copies of a form.

All are laid over the first one. The spots at which they vary are the form's fields, and only those are compared.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Executor
from functools import cache, partial
from itertools import chain
from typing import Any, NamedTuple

import cv2
import numpy as np
import pyarrow as pa

from python_steps.cache import Row, digest, fill
from python_steps.runtime.runner import needs
from python_steps.settings import Settings
from python_steps.steps.copies.overlay import SKETCH_PIXELS, Sketch, alike_in_scale, laid_over
from python_steps.steps.copies.pictures import Pictures, blurred, comparer, comparisons, in_grey

NEAREST = 17
FIELD_PIXELS = 8192
BLUR = 0.7
SAMPLED_SEEKERS, LEAST_SEEKER_WEIGHT = 64, 0.0002
OUTLIER_SHARE = 0.2  # of the sampled seekers, at each end
PAGES_AT_ONCE, MOST_SEEKERS = 128, 20_000
SCHEMA = pa.schema({"page_id": pa.string(), "other_page_id": pa.string(), "distance": pa.float32()})


class Crowd(NamedTuple):
    members: list[str]
    seekers: list[str]


@needs("pages", SCHEMA)
def nearest_in_crowds(settings: Settings, pages: pa.Table) -> pa.Table:
    """For each page, the nearest of its own `crowd`, itself included."""
    return nearest_members(settings, pages, pages, pages)


@needs("suspects", SCHEMA)
def nearest_benchmark_pages(settings: Settings, suspects: pa.Table, pages: pa.Table) -> pa.Table:
    """For each suspect, the nearest of the `pages` whose `benchmark_crowd` is its `crowd`."""
    return nearest_members(settings, pages.rename_columns({"benchmark_crowd": "crowd"}), suspects, pages)


def nearest_members(settings: Settings, members: pa.Table, seekers: pa.Table, pages: pa.Table) -> pa.Table:
    """Each of the `seekers` with the nearest `members` of its `crowd`, and each member with its nearest seekers.

    `pages` says where all of them lie.
    """
    members_of, seekers_of = page_ids_by("crowd", members), page_ids_by("crowd", seekers)
    crowds = [
        Crowd(members_of[crowd], some)
        for crowd in members_of.keys() & seekers_of.keys()
        for some in in_parts(seekers_of[crowd], MOST_SEEKERS)
    ]
    items = {digest(*crowd): crowd for crowd in sorted(crowds)}
    pictures = Pictures(settings.cache, SKETCH_PIXELS)
    saved = comparisons(settings.cache, "nearest_pages", {"nearest": pa.list_(pa.struct(SCHEMA))})

    pictures.keep(chain.from_iterable(chain(*items[key]) for key in saved.missing(items)), pages)
    fill(saved, items, partial(comparer, partial(search_each, pictures), 1), "Sorting look-alikes", "crowds", "cpus")
    return pa.Table.from_struct_array(saved.table(items, ["nearest"])[0].combine_chunks().flatten())


def page_ids_by(column: str, pages: pa.Table) -> dict[Any, list[str]]:
    grouped = pages.group_by(column).aggregate([("page_id", "distinct")])
    return {row[column]: sorted(row["page_id_distinct"]) for row in grouped.to_pylist()}


def in_parts(page_ids: list[str], most: int) -> list[list[str]]:
    """As few as can be, and of equal size."""
    parts = math.ceil(len(page_ids) / most)
    return [page_ids[part::parts] for part in range(parts)]


def search_each(pictures: Pictures, threads: Executor, crowds: Sequence[Crowd]) -> list[Row]:
    return [{"nearest": list(search(pictures, threads, crowd))} for crowd in crowds]


def search(pictures: Pictures, threads: Executor, crowd: Crowd) -> Iterable[Row]:
    first = Sketch(pictures[crowd.members[0]])
    pose_of = cache(lambda page_id: first.pose_on(Sketch(pictures[page_id])))

    def levels_of(page_id: str) -> np.ndarray:
        _, levels = alike_in_scale(first.levels, in_grey(pictures[page_id]), pose_of(page_id))
        return blurred(laid_over(first.levels, levels.astype(np.float32), pose_of(page_id)), BLUR)

    # Members that were rendered in different ways vary all over the page. Where the seekers vary too is a field.
    usual, of_seekers = mean_and_spread(threads, levels_of, crowd.seekers[:SAMPLED_SEEKERS])
    of_members = variance(threads, levels_of, crowd.members)
    fields = Fields(usual, of_members * (of_seekers / (of_seekers.max() + 1) + LEAST_SEEKER_WEIGHT))

    def read(page_ids: list[str]) -> np.ndarray:
        return np.stack(list(threads.map(lambda page_id: fields.read(levels_of(page_id)), page_ids)))

    members = read(crowd.members)
    seekers = members if crowd.seekers == crowd.members else read(crowd.seekers)
    pairs = set(nearest(seekers, members))
    if seekers is not members:
        pairs |= {(seeker, member) for member, seeker in nearest(members, seekers)}
    for seeker, member in sorted(pairs):
        distance = float(np.linalg.norm(seekers[seeker] - members[member]))
        yield {"page_id": crowd.seekers[seeker], "other_page_id": crowd.members[member], "distance": distance}


class Fields:
    """Turns a page into a vector of the pixels with the greatest `weights`. Distances are then in grey levels."""

    def __init__(self, usual: np.ndarray, weights: np.ndarray) -> None:
        self.pixels = np.sort(np.argpartition(-weights.ravel(), min(FIELD_PIXELS, weights.size - 1))[:FIELD_PIXELS])
        self.usual = usual.take(self.pixels)
        self.scales = np.sqrt(weights.take(self.pixels) / (weights.take(self.pixels).sum() + 1e-6))
        # Another renderer draws the same digits lighter, or half a pixel to one side. Those changes are taken out.
        changes = np.ones_like(usual), usual, cv2.Sobel(usual, -1, 1, 0), cv2.Sobel(usual, -1, 0, 1)
        self.ignored = np.linalg.qr(np.stack([change.take(self.pixels) * self.scales for change in changes], 1))[0]

    def read(self, levels: np.ndarray) -> np.ndarray:
        vector = (levels.take(self.pixels) - self.usual) * self.scales
        return vector - self.ignored @ (vector @ self.ignored)


def nearest(vectors: np.ndarray, others: np.ndarray) -> Iterable[tuple[int, int]]:
    """The place of each of the `vectors`, with that of each of its nearest `others`."""
    lengths = np.einsum("of,of->o", others, others)
    for start in range(0, len(vectors), PAGES_AT_ONCE):
        order = np.argsort(lengths - 2 * vectors[start : start + PAGES_AT_ONCE] @ others.T, kind="stable")
        for place, other_places in enumerate(order[:, :NEAREST].tolist(), start):
            yield from ((place, other) for other in other_places)


def mean_and_spread(
    threads: Executor, levels_of: Callable[[str], np.ndarray], page_ids: Sequence[str]
) -> tuple[np.ndarray, np.ndarray]:
    """Of each pixel. The spread omits outliers, or a few pages in another typeface would make all print a field."""
    levels = np.stack(list(threads.map(levels_of, page_ids)), -1)
    levels.sort()
    outliers = int(OUTLIER_SHARE * len(page_ids))
    low, high = levels[..., outliers], levels[..., -1 - outliers]
    return levels.mean(-1), ((high - low) / 2) ** 2


def variance(threads: Executor, levels_of: Callable[[str], np.ndarray], page_ids: Sequence[str]) -> np.ndarray:
    """Of each pixel, with only a few pages in memory at a time."""
    first = levels_of(page_ids[0])
    total, squares = np.zeros((2, *first.shape), np.float32)
    for start in range(1, len(page_ids), PAGES_AT_ONCE):
        for gaps in threads.map(lambda page_id: levels_of(page_id) - first, page_ids[start : start + PAGES_AT_ONCE]):
            total += gaps
            squares += gaps * gaps
    return (squares / len(page_ids) - (total / len(page_ids)) ** 2).clip(0)
