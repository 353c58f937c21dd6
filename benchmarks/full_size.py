"""`python -m benchmarks.full_size TARGET [SCALE...]`: the SQL, data tests and clustering at the published size.

In a copy of the project, the steps that read images or run models give way to the SQL in `stand_ins/`, whose time is
not counted. The clustering finds random vectors in the cache. Docmatix-IR, which holds no images, is exported.
The scales default to a tenth and the whole.
"""

import hashlib
import os
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

from benchmarks.project import database, dbt
from benchmarks.synthetic import empty_model, encoder_of, store_random_vectors
from vdrforge.init import init_project

STAND_INS = sorted(Path(__file__).with_name("stand_ins").glob("*.sql"))
SIZES = {"sample_size": 361_779, "multilingual_size": 23_000, "translated_queries": 22_985}
PAGES, DIMENSIONS = 3_150_000, 1152


def build(home: Path, target: str, scale: float) -> dict[str, float]:
    """The seconds of each node."""
    init_project(project := home / "project")
    for stand_in in STAND_INS:
        [step] = project.glob(f"models/*/{stand_in.stem}.py")
        shutil.copyfile(stand_in, step.with_suffix(".sql"))
        step.unlink()

    model = empty_model(home)
    settings: dict[str, Any] = {
        "model_set": "cpu",
        **dict.fromkeys(["page_encoder", "retriever", "dense_retriever"], model),
    }
    if target == "vdr_500k":
        settings |= {name: int(size * scale) for name, size in SIZES.items()}
        settings |= {"translator": "unused", "translator_url": "http://127.0.0.1:9/v1"}
        ids = (hashlib.md5(str(page).encode()).hexdigest() for page in range(int(PAGES * scale)))
        store_random_vectors(encoder_of(home, model).page_vectors, dict.fromkeys(ids, 1), DIMENSIONS, centres=56)

    os.environ["SCALE"] = str(scale)
    run = dbt(home, "build", "--exclude", "resource_type:unit_test", target=target, project=project, **settings)
    seconds = run.wall_seconds - sum(run.seconds.pop(stand_in.stem, 0) for stand_in in STAND_INS)
    with database(home, target) as tables:
        print(tables.sql("select outcome, count(*) as pairs from pair_outcomes group by all order by all"))
    print("Peaks:", ", ".join(f"{step} {size / 1e9:.1f} GB" for step, size in run.peak_bytes.items() if size > 1e9))
    print(f"{target} at scale {scale:g}: {seconds:.0f} s, of which the data tests took {run.test_seconds:.0f} s")
    return run.seconds


def main(target: str, scales: list[float]) -> None:
    runs = []
    for scale in scales:
        with tempfile.TemporaryDirectory() as scratch:
            runs.append(build(Path(scratch), target, scale))
    print(*(f"{scale:8g}" for scale in scales), "  Growth")
    for node in sorted(runs[-1], key=runs[-1].__getitem__, reverse=True)[:24]:
        print(*(f"{seconds[node]:6.2f} s" for seconds in runs), f"{runs[-1][node] / runs[0][node]:7.1f}x  {node}")


if __name__ == "__main__":
    main(sys.argv[1], list(map(float, sys.argv[2:])) or [0.1, 1])
