"""Spreads calls over the cores in processes, for libraries that hold the interpreter lock or allow one thread only."""

import multiprocessing
import os
import signal
import threading
import time
import warnings
from collections.abc import Callable, Iterable
from concurrent.futures.process import BrokenProcessPool
from typing import TypeVar

from python_steps.runtime.errors import BuildError
from python_steps.runtime.hardware import cores
from python_steps.runtime.runner import LIKELY_CAUSE, RESUME

Item = TypeVar("Item")
Result = TypeVar("Result")


def in_processes(function: Callable[[Item], Result], items: Iterable[Item], per_task: int) -> list[Result]:
    """The results in order. `items` is read only a few tasks ahead, and the processes stay for the next call."""
    from joblib import Parallel, delayed

    # joblib replaces a worker that has grown, as one does that loads the OCR models, and suspects a leak.
    warnings.filterwarnings("ignore", "A worker stopped while some jobs")
    spread = Parallel(cores(), batch_size=per_task, initializer=follow, initargs=(os.getpid(),))
    try:
        return spread(map(delayed(function), items))
    except BrokenProcessPool as error:
        raise BuildError(f"A worker process died. {LIKELY_CAUSE} {RESUME}") from error


def end_workers() -> None:
    if multiprocessing.active_children():
        from joblib.externals.loky import get_reusable_executor

        get_reusable_executor(reuse=True).shutdown()


def follow(step: int) -> None:
    """Leave Ctrl-C to the step, and end with it, even if it is killed."""

    def watch() -> None:
        while os.getppid() == step:
            time.sleep(0.2)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
