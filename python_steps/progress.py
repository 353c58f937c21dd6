"""The progress bar of every long step: count, rate and time left."""

import sys

from tqdm import tqdm


def progress_bar(label: str, total: int, unit: str, done: int = 0) -> tqdm:
    # In a log file each redraw stays, so draw rarely there.
    interval = 0.2 if sys.stderr.isatty() else 30
    return tqdm(desc=label, total=total, initial=done, unit=f" {unit}", mininterval=interval, smoothing=0.05)
