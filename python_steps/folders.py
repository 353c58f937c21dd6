"""Replaces a folder as a whole."""

import ctypes
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

SWAP = 2  # RENAME_EXCHANGE on Linux, RENAME_SWAP on macOS
HERE = -100  # AT_FDCWD


@contextmanager
def replacing(folder: Path) -> Iterator[Path]:
    """An empty folder that becomes `folder` once the block ends without an error."""
    draft, previous = recover(folder)
    draft.mkdir(parents=True)
    try:
        yield draft
        for path in [*draft.rglob("*"), draft]:
            flush(path)
        if not folder.exists():
            draft.rename(folder)
        elif not swap(draft, folder):
            folder.rename(previous)
            draft.rename(folder)
        flush(folder.parent)
    finally:
        recover(folder)


def recover(folder: Path) -> tuple[Path, Path]:
    """Clear away what a replacement left behind, and return the two names that one uses."""
    draft, previous = folder.with_suffix(".draft"), folder.with_suffix(".previous")
    if previous.exists() and not folder.exists():
        previous.rename(folder)
    for leftover in (draft, previous):
        shutil.rmtree(leftover, ignore_errors=True)
    return draft, previous


def swap(one: Path, other: Path) -> bool:
    """Exchange two names in one step. Network file systems cannot."""
    libc = ctypes.CDLL(None)
    if sys.platform == "darwin":
        return libc.renamex_np(bytes(one), bytes(other), SWAP) == 0
    return libc.renameat2(HERE, bytes(one), HERE, bytes(other), SWAP) == 0


def flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
