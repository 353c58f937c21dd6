"""Work is paid for once: results are kept by content, and `fill` computes only those that are missing."""

from python_steps.cache.fill import Row, Worker, each_in_threads, fill
from python_steps.cache.shelf import Shelf, digest, file_key

__all__ = ["Row", "Shelf", "Worker", "digest", "each_in_threads", "file_key", "fill"]
