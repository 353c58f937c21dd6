"""`python -m benchmarks.full_size TARGET [SCALE...]`: the SQL, data tests and clustering at the published size.

In a copy of the project, the steps that read images or run models give way to the SQL in `stand_ins/`, whose time is
not counted. The clustering finds random vectors in the cache, in which each source favours a few looks.
Docmatix-IR, which holds no images, is exported. The scales default to a tenth and the whole.
"""

import hashlib
import json
import os
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from benchmarks.project import ROOT, database, dbt
from benchmarks.synthetic import empty_model, encoder_of, store_random_vectors
from python_steps.cache import SavedResults

STAND_INS = sorted(Path(__file__).with_name("stand_ins").glob("*.sql"))
SIZES = {"sample_size": 361_779, "multilingual_size": 23_000, "translated_queries": 22_985}
DIMENSIONS, LOOKS, DOCMATIX_PAGES = 1152, 56, 2_540_000


class Source(NamedTuple):
    """Rows that each hold one page."""

    dataset: str
    content: str
    rows: int
    pages: int
    queries: int  # in the first rows. For Wiki-SS, the pages that are some question's first positive
    variety: float = 0.3  # of its pages' looks: 1 is Docmatix's, and near 0 they all crowd into one cluster


SOURCES = [
    Source("visrag_synthetic", "pairs", 239_358, 40_000, 239_358),
    Source("visrag_in_domain", "pairs", 122_752, 85_000, 122_752),
    Source("colpali_train_set", "pairs", 118_195, 100_000, 118_195),
    Source("wiki_ss_nq", "corpus", 1_267_874, 1_267_874, 44_002, variety=0.03),
    *(Source(f"vdr_multilingual_{lang}", "pairs", 99_233, 99_233, 56_136) for lang in ("en", "es", "de", "fr", "it")),
    Source("vidore", "benchmark_pages", 35_000, 35_000, 19_537),
]


def lay_out_pages(saved: SavedResults, scale: float) -> list[dict[str, Any]]:
    """Gives each source a range of page numbers, and stores the vectors of the pages that have a query."""
    lot = np.random.default_rng(0)

    def store(first: int, count: int, variety: float) -> None:
        ids = (hashlib.md5(str(page).encode()).hexdigest() for page in range(first, first + count))
        store_random_vectors(saved, dict.fromkeys(ids, 1), DIMENSIONS, lot.dirichlet([variety] * LOOKS).tolist())

    store(0, first := int(DOCMATIX_PAGES * scale) + 1, 1)
    sources = []
    for source in SOURCES:
        sizes = {name: int(getattr(source, name) * scale) for name in ("rows", "pages", "queries")}
        store(first, min(sizes["pages"], sizes["queries"]), source.variety)
        sources.append(source._asdict() | sizes | {"first_page": first})
        first += sizes["pages"]
    return sources


def build(home: Path, target: str, scale: float) -> dict[str, float]:
    """The seconds of each node."""
    project = home / "project"
    for folder in ("macros", "models", "seeds", "tests"):
        shutil.copytree(ROOT / folder, project / folder, ignore=shutil.ignore_patterns("python"))
    for name in ("dbt_project.yml", "profiles.yml"):
        shutil.copy(ROOT / name, project)
    replaced = {path.stem: path for path in STAND_INS if (target, path.stem) != ("docmatix_ir", "export")}
    for name, stand_in in replaced.items():
        for step in project.glob(f"models/**/{name}.py"):
            shutil.copyfile(stand_in, step.with_suffix(".sql"))
            step.unlink()

    model = empty_model(home)
    settings: dict[str, Any] = {
        "model_set": "cpu",
        "dense_retriever": model,
        "unchecked_models": ["page_encoder", "retriever", "dense_retriever", "translator"],
    }
    if target == "vdr_500k":
        settings |= {name: int(size * scale) for name, size in SIZES.items()}
        settings |= {"page_encoder": model, "retriever": model}
        settings |= {"translator": "unused", "translator_url": "http://127.0.0.1:9/v1"}
        os.environ["SINGLE_PAGES"] = json.dumps(lay_out_pages(encoder_of(home, model).page_vectors, scale))

    os.environ["SCALE"] = str(scale)
    run = dbt(home, "build", target=target, project=project, **settings)
    seconds = run.wall_seconds - sum(run.seconds.pop(name, 0) for name in replaced)
    with database(home, target) as tables:
        print(tables.sql("select outcome, count(*) as pairs from pair_outcomes group by all order by all"))
        if target == "vdr_500k":
            print(tables.sql("select name, aimed_at, pairs from report_targets where kind = 'source' order by place"))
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
