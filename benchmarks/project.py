"""Runs the dbt project as a user does, in a home of its own."""

import json
import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import duckdb
import psutil
import yaml

from python_steps.runtime.runner import NO_TELEMETRY
from python_steps.settings import Settings

ROOT = Path(__file__).parents[1]
os.environ.update(NO_TELEMETRY)


class Run(NamedTuple):
    seconds: dict[str, float]  # by node
    test_seconds: float
    wall_seconds: float
    peak_bytes: dict[str, int]  # resident, by Python step, and for dbt and its step together as "all"


def dbt(home: Path, *arguments: str, target: str = "custom", project: Path = ROOT, **settings: Any) -> Run:
    paths = {"VDRFORGE_HOME": home, "DBT_TARGET_PATH": home / "dbt", "DBT_LOG_PATH": home / "dbt"}
    command = [str(Path(sys.executable).with_name("dbt")), "--quiet", *arguments, "--target", target]
    environment = os.environ | {name: str(path.absolute()) for name, path in paths.items()}
    peaks: dict[str, int] = {}
    started = time.perf_counter()
    with psutil.Popen([*command, "--vars", json.dumps(settings, default=str)], cwd=project, env=environment) as build:
        while build.poll() is None:
            with suppress(psutil.Error, OSError):
                children = list(map(resident, build.children()))
                sizes = {
                    inputs.parent.name: max(children, default=0) for inputs in home.glob(f"{target}/steps/*/inputs")
                }
                sizes["all"] = build.memory_info().rss + sum(children)
                peaks |= {name: max(size, peaks.get(name, 0)) for name, size in sizes.items()}
            time.sleep(0.1)
    if build.returncode:
        raise subprocess.CalledProcessError(build.returncode, command)
    results = json.loads((home / "dbt" / "run_results.json").read_text())["results"]
    seconds = {result["unique_id"].split(".")[2]: result["execution_time"] for result in results}
    tests = sum(result["execution_time"] for result in results if result["unique_id"].startswith("test."))
    return Run(seconds, tests, time.perf_counter() - started, peaks)


def resident(process: psutil.Process) -> int:
    return sum(member.memory_info().rss for member in (process, *process.children(recursive=True)))


def database(home: Path, target: str = "custom") -> duckdb.DuckDBPyConnection:
    home.mkdir(parents=True, exist_ok=True)
    return duckdb.connect(home / f"{target}.duckdb")


def default_settings(home: Path, **changes: Any) -> Settings:
    defaults = yaml.safe_load((ROOT / "dbt_project.yml").read_text())["vars"]["recipes"]["defaults"]
    return Settings.model_validate(defaults | {"target": "custom", "database": str(home / "custom.duckdb")} | changes)


def collections(folder: Path) -> list[Path]:
    """The folders in `folder` that hold a pairs.csv."""
    return sorted(path.parent.absolute() for path in folder.glob("*/pairs.csv")) or sys.exit(f"{folder} has none.")
