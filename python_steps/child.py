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


def interrupt_when_orphaned() -> None:
    """The parent holds our standard input open for as long as it lives."""
    while os.read(0, 1):
        pass
    os.kill(os.getpid(), signal.SIGTERM)


def read_table(path: Path) -> pa.Table:
    with pq.ParquetFile(path) as file:
        return pa.Table.from_batches(file.iter_batches(), file.schema_arrow)


def run(module: str, function: str, folder: Path) -> None:
    inputs: dict[str, Any] = {path.stem: read_table(path) for path in (folder / INPUTS).iterdir()}
    if "settings" in inputs:
        inputs["settings"] = Settings.from_table(inputs["settings"])
    result = getattr(importlib.import_module(module), function)(**inputs)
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
