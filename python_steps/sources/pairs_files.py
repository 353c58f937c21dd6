"""Reads a user's pairs file with every value as text, however it was saved."""

import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa

from python_steps.errors import BuildError
from python_steps.settings import OwnSource
from python_steps.sources.files import require_columns
from python_steps.sources.grids import Grid, read_grids

COLUMNS = ("query", "file", "page", "lang", "id", "text")
BLANKS = ("NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "None")  # as R, pandas and SQL write them
MOST_BYTES = 4_000_000_000

Pair = dict[str, str | None]


def read_pairs_file(source: OwnSource, required: Sequence[str]) -> dict[str, Pair]:
    """The pairs by their origin, which names file and row. Blank values are None, and blank rows are left out."""
    path = Path(str(source.path))
    roles = {folded(source.column(role)): role for role in COLUMNS}
    needed = [folded(source.column(role)) for role in COLUMNS if role in required or getattr(source, role)]
    try:
        if path.stat().st_size > MOST_BYTES:
            raise ValueError(f"it is over {MOST_BYTES / 1e9:.0f} GB. Split it, or make it a dataset")
        grids = read_grids(path, needed)
    except (OSError, ValueError, duckdb.Error, pa.ArrowException) as error:
        raise BuildError(f"{path} cannot be read: {error}.") from error

    grid = from_header(path, grids, roles, needed)
    pairs = dict(rows_as_pairs(path, grid, roles))
    if not pairs:
        raise BuildError(f"{path} holds no pairs.")
    return pairs


def folded(name: Any) -> str:
    return " ".join(unicodedata.normalize("NFKC", as_text(name) or "").casefold().split())


def as_text(value: Any) -> str | None:
    """A spreadsheet holds 3 as 3.0, and pandas a blank as NaN."""
    if value is None or value != value:
        return None
    return str(int(value) if isinstance(value, float) and value.is_integer() else value).strip() or None


def from_header(path: Path, grids: dict[str, Grid], roles: dict[str, str], needed: list[str]) -> Grid:
    """The one sheet that has the needed columns, without what stands above them."""
    found = {}
    for sheet, grid in grids.items():
        headers = (at for at, (_, cells) in enumerate(grid[:100]) if set(needed) <= set(map(folded, cells)))
        if (at := next(headers, None)) is not None:
            found[sheet] = grid[at:]
    if len(found) > 1:
        raise BuildError(f"{path} has pairs on the sheets {' and '.join(found)}. Keep one.")
    if not found:
        rows = [
            [name for cell in cells if (name := folded(cell))] for grid in grids.values() for _, cells in grid[:100]
        ]
        require_columns(path, needed, max(rows, key=lambda row: (len(set(row) & set(roles)), bool(row)), default=[]))
    return next(iter(found.values()))


def rows_as_pairs(path: Path, grid: Grid, roles: dict[str, str]) -> Iterator[tuple[str, Pair]]:
    (_, header), *rows = grid
    names = list(map(folded, header))
    if twice := [name for name in roles if names.count(name) > 1]:
        raise BuildError(f"{path} names the column '{twice[0]}' twice.")
    places = {role: names.index(name) for name, role in roles.items() if name in names}

    for number, cells in rows:
        origin = f"{path}, row {number}"
        if any(map(as_text, cells[len(names) :])):
            raise BuildError(f"{origin} has more cells than the header. Put quotes around a text that holds a comma.")
        pair: Pair = dict.fromkeys(COLUMNS)
        for role, place in places.items():
            value = cells[place] if place < len(cells) else None
            if isinstance(value, list | dict | bytes):
                raise BuildError(f"{origin}: '{names[place]}' must be one text or number.")
            pair[role] = None if role in ("page", "lang", "text") and value in BLANKS else as_text(value)
        is_header = all(folded(pair[role]) == names[place] for role, place in places.items())  # files were joined
        if any(pair.values()) and not is_header:
            yield origin, pair
