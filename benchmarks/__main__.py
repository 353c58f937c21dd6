"""`make bench`: each comparison side by side, as a table and as `build/bench.json`."""

import argparse
import json
import os
import tempfile
from pathlib import Path

from joblib.externals.loky import ProcessPoolExecutor  # the standard one would wait for the idle processes of a step

from benchmarks.comparison import HEADING, compare
from benchmarks.project import ROOT, collections
from benchmarks.synthetic import draw_pairs
from python_steps.runtime.runner import STEP_ENVIRONMENT

NAMES = ["shortlist", "muvera", "maxsim", "dense", "encode", "scan", "export", "recipe"]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks")
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"some of {', '.join(NAMES)}")
    parser.add_argument("--pairs", type=Path, help="a folder of folders with a pairs.csv each; by default, drawn pages")
    arguments = parser.parse_args()
    (build := ROOT / "build").mkdir(exist_ok=True)

    os.environ.update(STEP_ENVIRONMENT)  # both sides get the allocator settings that a step has
    results = []
    with tempfile.TemporaryDirectory(dir=build) as scratch:
        folders = collections(arguments.pairs) if arguments.pairs else [draw_pairs(Path(scratch, "drawn"), 400)]
        for name in arguments.names or NAMES:
            with tempfile.TemporaryDirectory(dir=scratch) as home, ProcessPoolExecutor(1) as fresh:
                results += fresh.submit(compare, name, Path(home), folders).result()
            rows = [{**result._asdict(), "ratio": result.ratio} for result in results]
            (build / "bench.json").write_text(json.dumps(rows, indent=2))
    print(HEADING, *results, sep="\n")


if __name__ == "__main__":
    main()
