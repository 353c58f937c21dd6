"""The progress bar of every long step: count, rate and time left."""

import sys
from contextvars import ContextVar
from typing import Any

from tqdm import tqdm

# Set while a model is tried or timed. Those few items are not the build's work.
IS_REHEARSAL = ContextVar("is_rehearsal", default=False)


def progress_bar(label: str, total: int, unit: str, done: int = 0) -> tqdm:
    # In a log file each redraw stays, so draw rarely there.
    interval = 0.2 if sys.stderr.isatty() else 30
    units: dict[str, Any] = {"unit": "B", "unit_scale": True} if unit == "B" else {"unit": f" {unit}"}
    return tqdm(
        desc=label, total=total, initial=done, mininterval=interval, smoothing=0.05, disable=IS_REHEARSAL.get(), **units
    )
