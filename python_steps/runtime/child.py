"""The child's side of `run_step`. Its argument is a pipe, which brings each step and takes back how it ended."""

import errno
import gc
import importlib
import os
import signal
import sys
import threading
import time
import traceback
from contextlib import suppress
from contextvars import copy_context
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from python_steps.cache.fill import RAY_ADDRESS
from python_steps.runtime.errors import BuildError
from python_steps.runtime.leftovers import keeps_little
from python_steps.runtime.runner import INPUTS, RESULT, RESUME, Ending, step_lock
from python_steps.runtime.streams import Stream
from python_steps.settings import Settings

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


def explain(error: BaseException, folder: Path) -> str:
    if isinstance(error, BuildError):
        return str(error)
    if isinstance(error, KeyboardInterrupt):
        return f"Interrupted. {RESUME}"
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        place = error.filename or folder.parents[2]
        return f"The disk of {place} is full. Make room, for example with `vdrforge cache`. {RESUME}"
    return traceback.format_exc()


def attempt(module: str, function: str, folder: Path) -> Ending:
    try:
        with step_lock(folder):
            copy_context().run(run, module, function, folder)
    except (Exception, KeyboardInterrupt) as error:
        return Ending(explain(error, folder).encode(errors="backslashreplace").decode())
    return Ending(stays=keeps_little())


def main(parent: Connection) -> None:
    gc.set_threshold(200_000)  # steps build millions of small tuples, which the collector would visit again and again
    os.set_inheritable(parent.fileno(), False)
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)  # unwind, so that finished work is saved

    with suppress(EOFError, ConnectionError, KeyboardInterrupt):
        threading.Thread(target=end_when_orphaned, daemon=True).start()
        if not parent.poll():
            pa.array([0]).sort()  # pyarrow's first use imports much more, which is best done while waiting
        while True:
            ending = attempt(*parent.recv())
            sys.stdout.flush()
            parent.send(ending)
            if not ending.stays:
                return


if __name__ == "__main__":
    main(Connection(int(sys.argv[1])))
