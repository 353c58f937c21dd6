"""Reads users' own pairs files, for training or as benchmarks, and identifies the pages that they name."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from pathlib import Path

import pyarrow as pa

from python_steps.cache import Row, Shelf, Worker, file_key, fill
from python_steps.errors import BuildError
from python_steps.hardware import cores
from python_steps.pages import facts
from python_steps.pages.documents import DocumentPage, count_pdf_pages, is_pdf, render_pages
from python_steps.pages.images import BadPage, content_id, count_frames
from python_steps.processes import in_processes
from python_steps.settings import Settings
from python_steps.sources.pairs_files import COLUMNS, read_pairs_file

FILE = {**facts.FACTS, "page_count": pa.int64(), "is_pdf": pa.bool_()}
ROWS = pa.schema(
    {
        **dict.fromkeys(("dataset", "part", "origin", "language", *COLUMNS, "source_file"), pa.string()),
        "source_row": pa.int64(),
        "page_number": pa.int64(),
        **FILE,
    }
)
PAGES = pa.schema(
    {
        "file_id": pa.string(),
        "page_number": pa.int64(),
        "is_for_pairs": pa.bool_(),
        **facts.FACTS,
        "path": pa.string(),
        "file_row": pa.int64(),
        "text_layer": pa.string(),
    }
)


def read_own_rows(settings: Settings) -> pa.Table:
    """Every row of the pairs files, with the facts of its file as a whole."""
    rows = list(listed_rows(settings))
    keys = {file: file_key(Path(file)) for file in sorted({row["source_file"] for row in rows} - {None})}
    files = Shelf(settings.cache, "own_files", facts.RECIPE, FILE)
    fill(files, {key: Path(file) for file, key in keys.items()}, inspector, "Identifying files", "files", "cpus")

    for row in rows:
        if key := keys.get(row["source_file"]):
            row |= files.row(key) if key in files else {"defect": "unreadable_page", "reason": "it cannot be opened"}
        elif row["file"] or row["part"] == "pairs":
            row |= {"defect": "missing_file", "reason": "there is no such file" if row["file"] else "'file' is empty"}
    return pa.Table.from_pylist(rows, ROWS).rename_columns({"page_id": "file_id"})


def read_own_pages(settings: Settings, pages: pa.Table) -> pa.Table:
    """The facts of these pages of own files, and where each lies. An image file's first page is the file."""
    rows = [row | {"page_id": row["file_id"], "path": row["source_file"]} for row in pages.to_pylist()]
    inner = {f"{row['file_id']}:{row['page_number']}": row for row in rows if row["is_pdf"] or row["page_number"] > 1}
    wanted = {key: DocumentPage(Path(row["path"]), row["page_number"], row["is_pdf"]) for key, row in inner.items()}
    rendered = render_pages(settings.cache, wanted, settings.pdf_dpi)

    for key, row in inner.items():
        chunk, file_row = rendered.place(key)
        row |= {column: rendered.value(key, column) for column in (*facts.FACTS, "text_layer")}
        row |= {"path": str(chunk.path), "file_row": file_row}
    return pa.Table.from_pylist(rows, PAGES)


def listed_rows(settings: Settings) -> Iterator[Row]:
    rows_so_far: Counter[tuple[str, str | None]] = Counter()
    parts = {"pairs": (settings.data, ["query", "file"]), "benchmark": (settings.benchmarks, ["query"])}
    for part, (sources, required) in parts.items():
        for source in (source for source in sources if source.is_pairs_file):
            pairs = read_pairs_file(source, required)
            if part == "benchmark" and not any(pair["query"] for pair in pairs.values()):
                raise BuildError(f"The benchmark {source.path} has no queries.")
            for origin, pair in pairs.items():
                yield pair | {
                    "dataset": source.name,
                    "part": part,
                    "origin": origin,
                    "language": source.language,
                    "source_row": rows_so_far[part, source.name],
                    "source_file": pair["file"] and find_file(Path(str(source.path)).parent, pair["file"]),
                    "page_number": page_number(origin, pair["page"]),
                }
                rows_so_far[part, source.name] += 1


def find_file(folder: Path, typed: str) -> str | None:
    """As typed, or as Windows writes a path (backslashes, in quotes), or with accents as macOS stores them."""
    plain = typed.strip('"').replace("\\", "/")
    for name in (typed, plain, unicodedata.normalize("NFC", plain), unicodedata.normalize("NFD", plain)):
        if os.path.isfile(folder / name):  # noqa: PTH113, since Path.is_file raises for a name that is too long
            return str(folder / name)
    return None


def page_number(origin: str, page: str | None) -> int | None:
    if page is None:
        return None
    if not (whole := re.fullmatch(r"(-?\d{1,18})([.,]0{1,2})?", page)):
        raise BuildError(f"{origin}: page '{page}' is not one whole number.")
    return int(whole[1])


def inspect(path: Path) -> Row | None:
    """None for a file that cannot be opened now, which a later build tries again."""
    try:
        content = path.read_bytes()
    except OSError:
        return None
    identity = {"page_id": content_id(content), "is_pdf": is_pdf(content)}
    try:
        if identity["is_pdf"]:
            return identity | {"page_count": count_pdf_pages(path)}
        return identity | {"page_count": count_frames(content)} | facts.appearance(content)
    except BadPage as error:
        return identity | facts.fault(error)


def inspector() -> AbstractContextManager[Worker]:
    return nullcontext(Worker(partial(in_processes, inspect, per_task=8), 128 * cores()))
