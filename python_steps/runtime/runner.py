"""Runs a step in a child process, so that its memory can come back and a crash is an ordinary model error."""

import atexit
import fcntl
import glob
import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing import Pipe
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from python_steps.runtime.errors import BuildError
from python_steps.runtime.timings import timed

if TYPE_CHECKING:
    import pyarrow as pa
    from duckdb import DuckDBPyConnection, DuckDBPyRelation

Step = TypeVar("Step", bound=Callable[..., object])

RESULT = "result.parquet"
INPUTS = "inputs"
RESUME = "Finished work is cached: `dbt build` continues from it."
LIKELY_CAUSE = "That usually means that memory ran out."

# onnxruntime, huggingface_hub, Ray and vLLM each report usage unless told not to.
NO_TELEMETRY = {
    "DO_NOT_TRACK": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "ORT_DISABLE_TELEMETRY": "1",
    "RAY_USAGE_STATS_ENABLED": "0",
}

# Or glibc hands each large tensor back to the system, and a model spends a sixth of its time on page faults.
STEP_ENVIRONMENT = NO_TELEMETRY | {"MALLOC_MMAP_THRESHOLD_": str(32 << 20), "MALLOC_TRIM_THRESHOLD_": str(128 << 20)}

WAITING: list["Child"] = []


class Ending(NamedTuple):
    """What a child tells after each step."""

    error: str | None = None
    stays: bool = False


def needs(table: str, result: "pa.Schema") -> Callable[[Step], Step]:
    """Marks a step that is not started while its input `table` is empty. Its model is then an empty `result`."""

    def mark(step: Step) -> Step:
        vars(step)["needs"] = table, result
        return step

    return mark


def run_step(
    session: "DuckDBPyConnection", step: Callable[..., object], **tables: "DuckDBPyRelation"
) -> "DuckDBPyRelation":
    """Call `step` with each relation as the Arrow table, `Stream` or `Settings` that it takes."""
    if (need := vars(step).get("needs")) and not tables[need[0]].select("1").limit(1).fetchall():
        return session.from_arrow(need[1].empty_table())

    [(database,)] = session.sql(
        "select path from duckdb_databases() where database_name = current_database()"
    ).fetchall()
    folder = Path(database).absolute().with_suffix("") / "steps" / step.__name__
    folder.parent.mkdir(parents=True, exist_ok=True)

    with step_lock(folder):
        shutil.rmtree(folder, ignore_errors=True)
    (folder / INPUTS).mkdir(parents=True)
    try:
        for name, table in tables.items():
            table.write_parquet(str(folder / INPUTS / f"{name}.parquet"))
        with timed(folder):
            next_child().run(step, folder)
    finally:
        shutil.rmtree(folder / INPUTS)
    return session.read_parquet(literal_path(folder / RESULT), hive_partitioning=False)


@contextmanager
def step_lock(folder: Path) -> Iterator[None]:
    """Held by a running step, so that of a killed build saves its work and leaves the GPU before the next starts."""
    with folder.with_name("lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


class Child:
    """A process that runs steps one after another, for as long as it keeps little of them."""

    def __init__(self) -> None:
        self.surroundings = surroundings()
        self.pipe, theirs = Pipe()  # not a file, since an error may be that the disk is full
        with theirs:
            self.process = subprocess.Popen(
                [sys.executable, "-m", "python_steps.runtime.child", str(theirs.fileno())],
                stdin=subprocess.PIPE,
                env=os.environ | STEP_ENVIRONMENT,
                pass_fds=[theirs.fileno()],
            )

    def run(self, step: Callable[..., object], folder: Path) -> None:
        try:
            self.pipe.send((step.__module__, step.__name__, folder))
            ending: Ending | None = self.pipe.recv()
        except (EOFError, ConnectionError):
            ending = None
        if ending and ending.stays:
            WAITING.append(self)
            return

        status = self.dismiss()
        if ending and ending.error:
            raise BuildError(ending.error)
        if not ending or status != 0:
            cause = signal.Signals(-status).name if status < 0 else f"status {status}"
            hint = f" {LIKELY_CAUSE}" if status == -signal.SIGKILL else ""
            raise BuildError(f"The step {step.__name__} ended with {cause}.{hint} {RESUME}")
        WAITING.append(Child())  # now, so that its imports run beside the next SQL models

    def dismiss(self) -> int:
        """Its exit status."""
        self.pipe.close()
        with self.process:
            return self.process.wait()


def surroundings() -> object:
    """What a child inherits, but for the variable that importing OpenCV changes."""
    return os.environ | {"LD_LIBRARY_PATH": ""}, Path.cwd()


def next_child() -> Child:
    """One that waits, since imports take longer than most steps on a full cache."""
    with suppress(IndexError):
        child = WAITING.pop()
        if child.process.poll() is None and child.surroundings == surroundings():
            return child
        child.dismiss()
    return Child()


@atexit.register
def dismiss_waiting() -> None:
    while WAITING:
        WAITING.pop().dismiss()


def literal_path(path: Path) -> str:
    """`path` as DuckDB's readers must be given it, since they take every path for a pattern."""
    return glob.escape(str(path))
