"""Reads a table of any format that users save into rows of cells, numbered as their own program shows them."""

import csv
import io
import json
import re
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import duckdb
import pyarrow.parquet as pq

from python_steps.runner import literal_path

SPREADSHEETS = (".xlsx", ".xlsm", ".xls", ".ods")
SUFFIXES = (".csv", ".tsv", ".txt", ".jsonl", ".parquet", *SPREADSHEETS)
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]

Grid = list[tuple[int, list[Any]]]

csv.field_size_limit(2**31 - 1)  # `text` can be a whole page


def read_grids(path: Path, names: Sequence[str]) -> dict[str, Grid]:
    """One grid per sheet. The header, which should hold `names`, is among its rows."""
    suffix = path.suffix.lower()
    if suffix in SPREADSHEETS:
        return read_sheets(path)
    if suffix == ".parquet":
        with pq.ParquetFile(path) as file:
            return {"": from_records(file.read().to_pylist())}
    text = read_text(path)
    return {"": from_records(json_lines(text)) if suffix == ".jsonl" else read_delimited(text, names)}


def read_text(path: Path) -> str:
    from charset_normalizer import from_path

    match = from_path(path, cp_isolation=ENCODINGS, preemptive_behaviour=False).best()
    if match is None:
        raise ValueError("it is not UTF-8, UTF-16 or Windows-1252 text. Save it as UTF-8")
    return io.StringIO(str(match).lstrip("\ufeff"), newline=None).read()


def read_sheets(path: Path) -> dict[str, Grid]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with CalamineWorkbook.from_path(path) as book:
            sheets = {name: book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names}
            return {name: list(enumerate(sheet.to_python(skip_empty_area=False), 1)) for name, sheet in sheets.items()}
    except CalamineError as error:
        raise ValueError(str(error)) from error


def read_delimited(text: str, names: Sequence[str]) -> Grid:
    """DuckDB finds the delimiter. Its reader would skip blank rows, and with them the user's row numbers."""
    if not text.strip():
        return []
    # Titles above the header and notes below the table would mislead the sniffer, so it sees just the header.
    lines = text.split("\n", 100)[:100]
    headers = [line for line in lines if all(re.search(cell_pattern(name), line) for name in names)]
    with tempfile.TemporaryDirectory() as folder, duckdb.connect() as database:
        (sample := Path(folder, "sample.csv")).write_text(
            (headers or [text.strip().partition("\n")[0]])[0].replace('"', "") + "\n", encoding="utf-8"
        )
        [(delimiter,)] = database.sql(
            "select Delimiter from sniff_csv(?, quote = '', comment = '', all_varchar = true, ignore_errors = true)",
            params=[literal_path(sample)],
        ).fetchall()
    grid: Grid = []
    try:
        for cells in csv.reader(io.StringIO(text), delimiter=delimiter, strict=True, skipinitialspace=True):
            grid.append((len(grid) + 1, cells))
    except csv.Error as error:
        raise ValueError(f'row {len(grid) + 1} has a stray quote. Quote the whole cell, and write " as ""') from error
    return grid


def cell_pattern(name: str) -> str:
    return rf'(?i)(^|[,;|\t])[\s"]*{re.escape(name)}[\s"]*($|[,;|\t])'


def json_lines(text: str) -> Iterable[dict[str, Any]]:
    for number, line in enumerate(text.split("\n"), 1):
        try:
            record = json.loads(line) if line.strip() else {}
        except ValueError as error:
            raise ValueError(f"line {number} is not JSON ({error})") from error
        if not isinstance(record, dict):
            raise ValueError(f"line {number} is not a JSON object")
        yield record


def from_records(records: Iterable[dict[str, Any]]) -> Grid:
    records = list(records)
    names = list(dict.fromkeys(name for record in records for name in record))
    return list(enumerate([names, *([record.get(name) for name in names] for record in records)]))
