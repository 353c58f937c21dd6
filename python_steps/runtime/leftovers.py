"""Whether the process of a finished step may run the next, which saves importing torch and the rest again."""

import ctypes
import gc
import sys

import psutil
import pyarrow as pa

from python_steps.runtime.hardware import has_driver
from python_steps.runtime.processes import end_workers

MOST_BYTES = 1500 << 20  # torch and transformers take two thirds of it
# Only the end of the process stops Ray, undoes what a model's own code has changed, or leaves a GPU.
LASTING = {"ray", "transformers_modules"}
LASTING_ON_A_GPU = {"onnxruntime", "torch"}


def keeps_little() -> bool:
    """Frees what it can first."""
    if sys.modules.keys() & (LASTING | LASTING_ON_A_GPU if has_driver() else LASTING):
        return False
    end_workers()
    gc.collect()
    gc.freeze()  # what is left is mostly modules, which the next collection need not visit
    pa.default_memory_pool().release_unused()
    if sys.platform == "linux":
        ctypes.CDLL(None).malloc_trim(0)
    return psutil.Process().memory_info().rss <= MOST_BYTES
