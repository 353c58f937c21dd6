"""One row of `make bench`: the same work done by vdrforge and by a peer."""

import time
from collections.abc import Callable, Iterable
from importlib import import_module
from pathlib import Path
from typing import NamedTuple, TypeVar

Result = TypeVar("Result")
Option = TypeVar("Option")


class Comparison(NamedTuple):
    name: str
    ours: float  # seconds
    peer: float
    target: float | None
    against: str

    @property
    def ratio(self) -> float:
        return self.peer / self.ours

    def __str__(self) -> str:
        target = "" if self.target is None else f"{self.target:g}x"
        return f"{self.name:<16}{self.ours:>8.2f} s{self.peer:>9.2f} s{self.ratio:>7.2f}x{target:>8}  {self.against}"


HEADING = f"{'name':<16}{'ours':>10}{'peer':>11}{'ratio':>8}{'target':>8}  against"


def compare(name: str, home: Path, folders: list[Path]) -> list[Comparison]:
    return list(import_module(f"benchmarks.{name}").compare(home, folders))


def timed(work: Callable[[], Result]) -> tuple[float, Result]:
    started = time.perf_counter()
    result = work()
    return time.perf_counter() - started, result


def fastest(options: Iterable[Option], trial: Callable[[Option], object]) -> Option:
    """The option with the quickest of two trials."""
    return min(options, key=lambda option: min(timed(lambda: trial(option))[0] for _ in range(2)))


def require(is_same: object, what: str) -> None:
    if not is_same:
        raise SystemExit(f"The two sides differ in {what}.")
