"""`python -m benchmarks.memory`: peak resident memory at one size and at ten times that."""

import resource
import tempfile
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import psutil
from PIL import Image

from benchmarks.project import dbt
from benchmarks.synthetic import random_search, search

PAGES, SIDE = 50, 1250  # 4.7 MB of noise each
VECTOR_PAGES = 1200  # 0.2 MB each


def build_peaks(home: Path, count: int) -> dict[str, int]:
    (folder := home / "pages").mkdir(parents=True)
    rng = np.random.default_rng(0)
    for at in range(count):
        # Blocks of their own, or all pages would look alike from afar.
        blocks = np.kron(
            rng.integers(128, size=(10, 10, 3), dtype=np.uint8), np.ones((SIDE // 10,) * 2 + (1,), np.uint8)
        )
        Image.fromarray(blocks + rng.integers(128, size=blocks.shape, dtype=np.uint8)).save(folder / f"{at}.bmp")
    rows = "".join(f"Where is page {at}?,{at}.bmp,This is page {at}.\n" for at in range(count))
    (folder / "pairs.csv").write_text("query,file,text\n" + rows)
    print(f"{count} pages: {sum(path.stat().st_size for path in folder.iterdir()) / 2**30:.2f} GiB")
    return dbt(home, "build", data=[folder], model_set="cpu").peak_bytes


def search_peak(home: Path, pages: int) -> int:
    search(home, 32, pages)
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1024 if psutil.LINUX else 1)


def main(scratch: Path) -> None:
    peaks = []
    for factor in (1, 10):
        peaks.append(build_peaks(scratch / str(factor), PAGES * factor))
        home, pages = scratch / f"vectors {factor}", VECTOR_PAGES * factor
        with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as fresh:
            fresh.submit(draw, home, pages).result()
            peaks[-1][f"ranking {VECTOR_PAGES * 768 * 256 / 2**30:.2f} GiB of vectors"] = fresh.submit(
                search_peak, home, pages
            ).result()
    print(f"{'MB':<34}{'1x':>6}{'10x':>6}")
    for step in peaks[1]:
        print(f"{step:<34}{peaks[0].get(step, 0) / 1e6:>6.0f}{peaks[1][step] / 1e6:>6.0f}")


def draw(home: Path, pages: int) -> None:
    random_search(home, [24] * 32, [768] * pages, 128)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
