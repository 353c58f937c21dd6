"""Writing 5 GB of pages in shuffled order, against `datasets` and against `cp`.

Ours also hashes what it writes and waits until that is on the disk. The peers are timed with and without that wait.
Each way to write has two runs, of which the better counts.
"""

import os
import shutil
import subprocess
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from functools import partial
from pathlib import Path

import datasets
import numpy as np
import pyarrow as pa

from benchmarks.comparison import Comparison, require, timed
from python_steps.cache import Worker, fill
from python_steps.pages.store import page_store, stored_row
from python_steps.runtime.hardware import cores
from python_steps.steps.export.publish import publish
from python_steps.steps.export.published import plan_dataset

PAGES, PAGE_BYTES, RUNS = 16_667, 300_000, 2


def compare(home: Path, folders: list[Path]) -> Iterator[Comparison]:
    rng, ids = np.random.default_rng(0), list(map(str, range(PAGES)))
    noise = Worker(lambda batch: [stored_row(rng.bytes(PAGE_BYTES)) for _ in batch], 32)
    fill(page_store(home), dict.fromkeys(ids), lambda: nullcontext(noise), "Drawing pages", "pages")
    texts = dict.fromkeys(
        ["page_id", "query", "positive_text", "lang", "source_dataset", "original_id", "query_id"], ids
    )
    rows, order = pa.table(texts | {"cluster_id": [0] * PAGES}), rng.permutation(PAGES)

    def export(folder: Path, rows: pa.Table) -> None:
        publish(folder, plan_dataset(rows, page_store(home)), {})

    def measure(write: Callable[[], object]) -> tuple[float, float]:
        """The seconds to write, and to have it on the disk."""
        shutil.rmtree(target, ignore_errors=True)
        os.sync()
        seconds = timed(write)[0]
        return seconds, seconds + timed(os.sync)[0]

    def sample(folder: Path) -> object:
        return datasets.load_from_disk(folder).with_format("arrow")[::500].to_pylist()

    source, target = home / "in order" / "dataset", home / "target"
    export(source.parent, rows)
    ours = min(measure(lambda: export(target, rows.take(order)))[0] for _ in range(RUNS))
    exported = sample(target / "dataset")
    shuffled = datasets.load_from_disk(source).select(order)
    saves = [measure(partial(shuffled.save_to_disk, target, num_proc=count)) for count in (None, cores()) * RUNS]
    require(sample(target) == exported, "their rows")
    copied = min(measure(lambda: subprocess.run(["cp", "-r", source, target], check=True)) for _ in range(RUNS))

    yield Comparison("export", ours, min(save[0] for save in saves), 2, "datasets select + save_to_disk")
    yield Comparison("export_synced", ours, min(save[1] for save in saves), None, "the same, then sync")
    yield Comparison("export_cp", ours, copied[0], None, "cp")
    yield Comparison("export_cp_synced", ours, copied[1], None, "cp, then sync")
