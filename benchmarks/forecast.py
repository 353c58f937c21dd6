"""`python -m benchmarks.forecast DATA...`: the forecast for these documents, beside the build that follows it."""

import sys
import tempfile
from pathlib import Path
from typing import Any

from benchmarks.project import ROOT, Run, database, dbt
from python_steps.runtime.folders import files_in


def show_forecast(home: Path, **settings: Any) -> Run:
    run = dbt(home, "build", "--select", "+forecast", **settings)
    with database(home) as tables:
        print(tables.sql("select step, items, round(3600 * hours) as seconds, disk_bytes from forecast"), flush=True)
    return run


def main(data: list[Path]) -> None:
    (ROOT / "build").mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=ROOT / "build") as scratch:
        home = Path(scratch)
        looking = show_forecast(home, data=data)
        with database(home) as tables:
            [(seconds, disk)] = tables.sql("select 3600 * sum(hours), sum(disk_bytes) from forecast").fetchall()
        built = dbt(home, "build", data=data)
        used = sum(path.stat().st_size for part in ("cache", "custom") for path in files_in(home / part))
    print(*(f"{spent:6.0f} s  {model}" for model, spent in built.seconds.items() if spent > 5), sep="\n")
    print(f"The forecast took {looking.wall_seconds:.0f} s, and said {seconds:.0f} s and {disk / 1e6:.0f} MB.")
    print(f"The build took {built.wall_seconds:.0f} s and {used / 1e6:.0f} MB.")


if __name__ == "__main__":
    main([Path(path).absolute() for path in sys.argv[1:]])
