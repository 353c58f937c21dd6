"""Runs a step in a child process, so that its memory comes back and a crash is an ordinary model error."""

import glob
import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from duckdb import DuckDBPyConnection, DuckDBPyRelation

from python_steps.errors import BuildError

RESULT = "result.parquet"
MESSAGE = "message.txt"
INPUTS = "inputs"

# onnxruntime, huggingface_hub and vLLM each report usage unless told not to.
NO_TELEMETRY = {"DO_NOT_TRACK": "1", "HF_HUB_DISABLE_TELEMETRY": "1", "ORT_DISABLE_TELEMETRY": "1"}


def run_step(session: DuckDBPyConnection, step: Callable[..., object], **tables: DuckDBPyRelation) -> DuckDBPyRelation:
    """Call `step` with each relation as the Arrow table, `Stream` or `Settings` that it takes."""
    [(database,)] = session.sql(
        "select path from duckdb_databases() where database_name = current_database()"
    ).fetchall()
    folder = Path(database).absolute().with_suffix("") / "steps" / step.__name__
    shutil.rmtree(folder, ignore_errors=True)
    (folder / INPUTS).mkdir(parents=True)
    for name, table in tables.items():
        table.write_parquet(str(folder / INPUTS / f"{name}.parquet"))

    command = [sys.executable, "-m", "python_steps.child", step.__module__, step.__name__, str(folder)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, env=os.environ | NO_TELEMETRY) as child:
        status = child.wait()
    shutil.rmtree(folder / INPUTS)

    if (folder / MESSAGE).exists():
        raise BuildError((folder / MESSAGE).read_text(encoding="utf-8"))
    if status != 0:
        ending = signal.Signals(-status).name if status < 0 else f"status {status}"
        hint = " That usually means that memory ran out." if status == -signal.SIGKILL else ""
        raise BuildError(
            f"The step {step.__name__} ended with {ending}.{hint} "
            "Finished work is cached: `dbt build` continues from it."
        )
    return session.read_parquet(literal_path(folder / RESULT), hive_partitioning=False)


def literal_path(path: Path) -> str:
    """`path` as DuckDB's readers must be given it, since they take every path for a pattern."""
    return glob.escape(str(path))
