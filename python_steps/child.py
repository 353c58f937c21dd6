"""The child's side of `run_step`: `python -m python_steps.child MODULE FUNCTION FOLDER ERROR_PIPE`."""

import errno
import importlib
import os
import signal
import sys
import threading
import time
import traceback
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from python_steps.cache.fill import RAY_ADDRESS
from python_steps.errors import BuildError
from python_steps.runner import INPUTS, RESULT, RESUME
from python_steps.settings import Settings
from python_steps.streams import Stream

GRACE_SECONDS = 20


def end_when_orphaned() -> None:
    """The parent holds our standard input open for as long as it lives."""
    while os.read(0, 1):
        pass
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(GRACE_SECONDS)
    os.kill(os.getpid(), signal.SIGKILL)


def read_input(path: Path, kind: type) -> Any:
    """A table, in the form that the step's annotation asks for."""
    stream = Stream(path)
    if kind is Stream:
        return stream
    return Settings.from_table(stream.read_all()) if kind is Settings else stream.read_all()


def run(module: str, function: str, folder: Path) -> None:
    step = getattr(importlib.import_module(module), function)
    kinds = step.__annotations__
    inputs = {path.stem: read_input(path, kinds.get(path.stem)) for path in (folder / INPUTS).iterdir()}
    if (settings := inputs.get("settings")) and settings.executor == "ray":
        RAY_ADDRESS.set(settings.ray_address or "local")
    result = step(**inputs)
    with pq.ParquetWriter(folder / RESULT, result.schema) as writer:
        for batch in result.to_batches() if isinstance(result, pa.Table) else result:
            writer.write_batch(batch)


def explain(error: BaseException, folder: str) -> str:
    if isinstance(error, BuildError):
        return str(error)
    if isinstance(error, KeyboardInterrupt):
        return f"Interrupted. {RESUME}"
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        place = error.filename or Path(folder).parents[2]
        return f"The disk of {place} is full. Make room, for example with `vdrforge cache`. {RESUME}"
    return traceback.format_exc()


def main(module: str, function: str, folder: str, error_pipe: str) -> None:
    os.set_inheritable(int(error_pipe), False)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # unwind, so that finished work is saved
    threading.Thread(target=end_when_orphaned, daemon=True).start()
    try:
        run(module, function, Path(folder))
    except (Exception, KeyboardInterrupt) as error:
        with os.fdopen(int(error_pipe), "w", encoding="utf-8", errors="backslashreplace") as pipe:
            pipe.write(explain(error, folder))
        sys.exit(1)


if __name__ == "__main__":
    main(*sys.argv[1:])
