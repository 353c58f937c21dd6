"""Prepares each connection that the profile opens: its memory, folders and lock, and functions that DuckDB lacks."""

import gc
import math
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa
from dbt.adapters.duckdb.environments.local import LocalEnvironment
from dbt.adapters.duckdb.plugins import BasePlugin
from dbt_common.exceptions import DbtRuntimeError
from duckdb import DuckDBPyConnection
from duckdb.func import PythonUDFType
from duckdb.sqltypes import DOUBLE, VARCHAR

from python_steps.runtime.errors import BuildError
from python_steps.runtime.locks import require_unlocked
from python_steps.runtime.text_forms import fold_loosely, fold_strictly

VARIABLES = {"memory_limit": "VDRFORGE_SQL_MEMORY", "threads": "VDRFORGE_SQL_THREADS"}
DUCKDB_MEMORY_SHARE = 0.8  # its default, of what the machine or the container has
MEMORY_SHARE = 0.25  # DuckDB keeps its memory while the steps run, and they need the rest
THREAD_BYTES = 256 << 20  # each thread holds buffers that cannot spill to disk


def over_column(function: Callable[[str], str]) -> Callable[[pa.ChunkedArray], pa.Array]:
    return lambda texts: pa.array(map(function, texts.to_pylist()), pa.string())


def changed_at(path: str) -> float:
    """In seconds since 1970. Unlike the time of modification, this also follows a file that is moved into place."""
    try:
        return Path(path).stat().st_ctime
    except OSError:
        return math.inf


def sql_resources(config: dict[str, Any]) -> dict[str, Any]:
    """DuckDB's memory and threads: as the profile or the environment name them, or else to fit this machine."""
    named = {name: config.get(name) or os.environ.get(variable) for name, variable in VARIABLES.items()}
    with duckdb.connect(config={name: value for name, value in named.items() if value}) as probe:
        asked = "select parse_formatted_bytes(current_setting('memory_limit')), current_setting('threads')"
        [(memory, threads)] = probe.sql(asked).fetchall()
    if not named["memory_limit"]:
        memory = int(memory / DUCKDB_MEMORY_SHARE * MEMORY_SHARE)
    return {"memory_limit": f"{memory}B", "threads": named["threads"] or min(threads, max(memory // THREAD_BYTES, 1))}


def without_our_tracebacks(submit: Callable[..., Any]) -> Callable[..., Any]:
    """dbt-duckdb puts a traceback before any error of a Python model, and has no setting for it."""

    def submit_plainly(*arguments: Any) -> Any:
        try:
            return submit(*arguments)
        except DbtRuntimeError as error:
            if isinstance(error.__context__, BuildError):
                raise DbtRuntimeError(str(error.__context__)) from None
            raise

    return submit_plainly


LocalEnvironment.submit_python_job = without_our_tracebacks(LocalEnvironment.submit_python_job)
gc.set_threshold(50_000)  # dbt makes a thousand objects for each model's macros, and collects them far too often


class Plugin(BasePlugin):
    def update_connection_config(self, creds: Any, config: dict[str, Any]) -> None:
        config.update(sql_resources(config))
        try:
            (Path(creds.path).with_suffix("") / "tables").mkdir(parents=True, exist_ok=True)
            require_unlocked(Path(creds.path), config)
        except BuildError as error:
            raise DbtRuntimeError(str(error)) from None

    def configure_connection(self, conn: DuckDBPyConnection) -> None:
        for fold in (fold_strictly, fold_loosely):
            conn.create_function(fold.__name__, over_column(fold), [VARCHAR], VARCHAR, type=PythonUDFType.ARROW)
        conn.create_function("changed_at", changed_at, [VARCHAR], DOUBLE, side_effects=True)
