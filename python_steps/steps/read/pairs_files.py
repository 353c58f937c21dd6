"""Reads a user's pairs file with every value as text, however it was saved."""

import json
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from python_steps.runtime.errors import BuildError
from python_steps.settings import ROLES, OwnSource
from python_steps.steps.read.cells import BLANKS, as_text, folded
from python_steps.steps.read.roots import FileFinder
from python_steps.steps.read.tables import Table, check_size, open_tables, reading

COLUMNS = ("query", "file", "page", "lang", "id", "text")
REQUIRED = ("query", "file")
USUAL_NAMES = {
    "query": "quer|question|frage|pregunta|requête|search|prompt",
    **dict.fromkeys(["file", "image"], "file|pdf|image|img|doc|path|scan|datei|fichier|archivo"),
}

Pair = dict[str, Any]  # a text for each of COLUMNS, and the other columns as `metadata`


def pairs_file_rows(source: OwnSource) -> Iterator[Pair]:
    """Each pair with its `origin`, its `page` as a number, and where its `file` leads. No such file is opened yet."""
    finder = FileFinder(source, Path(str(source.path)))
    for origin, pair in read_pairs_file(source):
        found = pair["file"] and finder.find(origin, pair["file"])
        place = {"source_file": found, "document": found and finder.document(found)}
        yield pair | place | {"origin": origin, "page": page_number(origin, pair["page"])}


def read_pairs_file(source: OwnSource) -> Iterator[tuple[str, Pair]]:
    """Each pair with its origin, which names file and row. Blank values are None, and blank rows are left out."""
    path = Path(str(source.path))
    needed = {role: folded(source.column(role)) for role in COLUMNS if role in REQUIRED or getattr(source, role)}
    usual = {role: role for role in COLUMNS if getattr(source, role) is None and role not in needed.values()}
    with reading(path):
        table = only_table(path, open_tables(path, set(needed.values()), [needed["query"]]), needed)
        columns = {role: name for role, name in usual.items() if name in table.columns} | needed
        others = {name: table.columns.index(name) for name in table.columns if name and name not in columns.values()}
        check_metadata(path, source.metadata, others)
        pairs = rows_as_pairs(path, table, columns, others)
        if not (first := next(pairs, None)):
            raise BuildError(f"{path} holds no pairs.")
        yield first
        yield from pairs


def require_columns(path: Path | str, required: Mapping[str, str], present: Collection[str]) -> None:
    """`required` gives the column of each role. The error names the keys of an entry that would mend it."""
    if missing := {role: column for role, column in required.items() if column not in present}:
        spare = [column for column in present if column and column not in required.values()]
        keys = [f"{role}: {likely_column(role, column, spare)}" for role, column in missing.items() if role in ROLES]
        advice = f" Say in its entry which to use: {{path: ..., {', '.join(keys)}}}." if keys and spare else ""
        listed = ", ".join(filter(None, present)) or "none"
        raise BuildError(f"{path} has no column '{next(iter(missing.values()))}'. It has: {listed}.{advice}")


def likely_column(role: str, wanted: str, spare: Sequence[str]) -> str:
    """As YAML."""
    alike = [column for column in spare if re.search(USUAL_NAMES.get(role, role), column, re.IGNORECASE)]
    alike = get_close_matches(wanted, spare, 1, 0.8) or sorted(alike, key=lambda name: (name.endswith("id"), len(name)))
    if not alike:
        return "<column>"
    return alike[0] if alike[0].isidentifier() else json.dumps(alike[0], ensure_ascii=False)


def check_metadata(path: Path, named: Collection[str], others: Collection[str]) -> None:
    for column in named:
        if column not in others:
            listed = ", ".join(others) or "none"
            raise BuildError(f"`metadata` names '{column}', but the other columns of {path} are: {listed}.")


def only_table(path: Path, tables: Sequence[Table], needed: Mapping[str, str]) -> Table:
    found = [table for table in tables if set(needed.values()) <= set(table.columns)]
    if len(found) > 1:
        raise BuildError(f"{path} has pairs on the sheets {' and '.join(table.sheet for table in found)}. Keep one.")
    if not found:
        headers = [table.columns for table in tables]
        require_columns(path, needed, max(headers, key=lambda row: (len(set(row) & set(COLUMNS)), any(row))))
    return found[0]


def rows_as_pairs(
    path: Path, table: Table, columns: dict[str, str], others: dict[str, int]
) -> Iterator[tuple[str, Pair]]:
    if twice := [name for name in columns.values() if table.columns.count(name) > 1]:
        raise BuildError(f"{path} names the column '{twice[0]}' twice.")
    size = 0
    for number, cells in table.rows([*map(table.columns.index, columns.values()), *others.values()]):
        origin = f"{path}, row {number}"
        pair: Pair = dict.fromkeys(COLUMNS)
        for role, value in zip(columns, cells, strict=False):
            if isinstance(value, list | dict | bytes):
                raise BuildError(f"{origin}: '{columns[role]}' must be one text or number.")
            pair[role] = text = None if role in ("page", "lang", "text") and value in BLANKS else as_text(value)
            size += len(text.encode()) if text else 1
        metadata = {
            name: text for name, cell in zip(others, cells[len(columns) :], strict=True) if (text := cell_text(cell))
        }
        size += sum(map(len, metadata.values()))
        check_size(size)  # a value that repeats is stored once, so no file's size tells this
        is_header = all(folded(pair[role]) == columns[role] for role in reversed(columns))  # files were joined
        if any(pair.values()) and not is_header:
            yield origin, pair | {"metadata": metadata}


def cell_text(cell: Any) -> str | None:
    """A list or an object as JSON. Bytes are no text."""
    if isinstance(cell, list | dict):
        return json.dumps(cell, ensure_ascii=False, default=lambda item: None if isinstance(item, bytes) else str(item))
    return None if isinstance(cell, bytes) else as_text(cell)


def page_number(origin: str, page: str | None) -> int | None:
    if page is None:
        return None
    if not (whole := re.fullmatch(r"(-?\d{1,18})([.,]0{1,2})?", page)):
        raise BuildError(f"{origin}: page '{page}' is not one whole number.")
    return int(whole[1])
