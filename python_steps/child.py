"""The child's side of `run_step`: `python -m python_steps.child MODULE FUNCTION FOLDER`."""

import importlib
import os
import signal
import sys
import threading
import traceback
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from python_steps.errors import BuildError
from python_steps.runner import INPUTS, MESSAGE, RESULT
from python_steps.settings import Settings
from python_steps.streams import Stream


def interrupt_when_orphaned() -> None:
    """The parent holds our standard input open for as long as it lives."""
    while os.read(0, 1):
        pass
    os.kill(os.getpid(), signal.SIGTERM)


def read_input(path: Path, kind: type) -> Any:
    """A table, in the form that the step's annotation asks for."""
    stream = Stream(path)
    if kind is Stream:
        return stream
    return Settings.from_table(stream.read_all()) if kind is Settings else stream.read_all()


def run(module: str, function: str, folder: Path) -> None:
    step = getattr(importlib.import_module(module), function)
    kinds = step.__annotations__
    result = step(**{path.stem: read_input(path, kinds.get(path.stem)) for path in (folder / INPUTS).iterdir()})
    with pq.ParquetWriter(folder / RESULT, result.schema) as writer:
        for batch in result.to_batches() if isinstance(result, pa.Table) else result:
            writer.write_batch(batch)


def main(module: str, function: str, folder: str) -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # unwind, so that finished work is saved
    threading.Thread(target=interrupt_when_orphaned, daemon=True).start()
    try:
        run(module, function, Path(folder))
        return
    except BuildError as error:
        message = str(error)
    except KeyboardInterrupt:
        message = "Interrupted. Finished work is cached: `dbt build` continues from it."
    except Exception:
        message = traceback.format_exc()
    Path(folder, MESSAGE).write_text(message, encoding="utf-8", errors="backslashreplace")
    sys.exit(1)


if __name__ == "__main__":
    main(*sys.argv[1:])
