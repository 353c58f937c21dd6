"""Runs the dbt project as a user does, in a home of its own."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

import duckdb

from python_steps.runner import NO_TELEMETRY

ROOT = Path(__file__).parents[1]
os.environ.update(NO_TELEMETRY)


def dbt(home: Path, *arguments: str, target: str = "custom", **settings: Any) -> dict[str, float]:
    """The seconds that each node took."""
    paths = {"VDRFORGE_HOME": home, "DBT_TARGET_PATH": home / "dbt", "DBT_LOG_PATH": home / "dbt"}
    command = [str(Path(sys.executable).with_name("dbt")), "--quiet", *arguments, "--target", target]
    environment = os.environ | {name: str(path.absolute()) for name, path in paths.items()}
    subprocess.run([*command, "--vars", json.dumps(settings, default=str)], cwd=ROOT, env=environment, check=True)
    results = json.loads((home / "dbt" / "run_results.json").read_text())["results"]
    return {result["unique_id"].split(".")[2]: result["execution_time"] for result in results}


def database(home: Path, target: str = "custom") -> duckdb.DuckDBPyConnection:
    home.mkdir(parents=True, exist_ok=True)
    return duckdb.connect(home / f"{target}.duckdb")


def collections(folder: Path) -> list[Path]:
    """The folders in `folder` that hold a pairs.csv."""
    return sorted(path.parent.absolute() for path in folder.glob("*/pairs.csv")) or sys.exit(f"{folder} has none.")
