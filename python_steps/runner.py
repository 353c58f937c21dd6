"""Runs a step in a child process, so that its memory comes back and a crash is an ordinary model error."""

import fcntl
import glob
import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from python_steps.errors import BuildError
from python_steps.timings import timed

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection, DuckDBPyRelation

RESULT = "result.parquet"
INPUTS = "inputs"
RESUME = "Finished work is cached: `dbt build` continues from it."

# onnxruntime, huggingface_hub, Ray and vLLM each report usage unless told not to.
NO_TELEMETRY = {
    "DO_NOT_TRACK": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "ORT_DISABLE_TELEMETRY": "1",
    "RAY_USAGE_STATS_ENABLED": "0",
}


def run_step(
    session: "DuckDBPyConnection", step: Callable[..., object], **tables: "DuckDBPyRelation"
) -> "DuckDBPyRelation":
    """Call `step` with each relation as the Arrow table, `Stream` or `Settings` that it takes."""
    [(database,)] = session.sql(
        "select path from duckdb_databases() where database_name = current_database()"
    ).fetchall()
    folder = Path(database).absolute().with_suffix("") / "steps" / step.__name__
    folder.parent.mkdir(parents=True, exist_ok=True)

    # The child shares this lock, so the step of a killed build has saved its work and left the GPU before we go on.
    with (folder.parent / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        shutil.rmtree(folder, ignore_errors=True)
        (folder / INPUTS).mkdir(parents=True)
        try:
            for name, table in tables.items():
                table.write_parquet(str(folder / INPUTS / f"{name}.parquet"))
            with timed(folder):
                run_child(step, folder, lock.fileno())
        finally:
            shutil.rmtree(folder / INPUTS)
    return session.read_parquet(literal_path(folder / RESULT), hive_partitioning=False)


def run_child(step: Callable[..., object], folder: Path, lock: int) -> None:
    reading, writing = os.pipe()  # for its error, which may be that the disk is full
    command = [sys.executable, "-m", "python_steps.child", step.__module__, step.__name__, str(folder), str(writing)]
    environment = os.environ | NO_TELEMETRY
    with (
        os.fdopen(reading, encoding="utf-8") as errors,
        subprocess.Popen(command, stdin=subprocess.PIPE, env=environment, pass_fds=(lock, writing)) as child,
    ):
        os.close(writing)
        message, status = errors.read(), child.wait()

    if message:
        raise BuildError(message)
    if status != 0:
        ending = signal.Signals(-status).name if status < 0 else f"status {status}"
        hint = " That usually means that memory ran out." if status == -signal.SIGKILL else ""
        raise BuildError(f"The step {step.__name__} ended with {ending}.{hint} {RESUME}")


def literal_path(path: Path) -> str:
    """`path` as DuckDB's readers must be given it, since they take every path for a pattern."""
    return glob.escape(str(path))
