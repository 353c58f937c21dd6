"""Reads a user's pairs file (CSV, TSV, JSON Lines or Parquet) with every value as text."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq

from python_steps.errors import BuildError
from python_steps.runner import literal_path
from python_steps.sources.files import require_columns

COLUMNS = ("query", "file", "page", "lang", "id", "text")
SUFFIXES = (".csv", ".tsv", ".jsonl", ".parquet")

Pair = dict[str, str | None]


def find_pairs_file(path: Path) -> Path:
    """The pairs file that a user means by `path`: itself, or the one in that folder."""
    if not path.exists():
        raise BuildError(f"{path} does not exist.")
    if path.is_file():
        if path.suffix.lower() not in SUFFIXES:
            raise BuildError(f"{path} is not a pairs file, whose name ends in {', '.join(SUFFIXES)}.")
        return path
    found = [file for suffix in SUFFIXES if (file := path / f"pairs{suffix}").is_file()]
    if not found:
        raise BuildError(f"{path} holds no pairs.csv. Add one, with the columns query and file.")
    if len(found) > 1:
        raise BuildError(f"{path} holds both {found[0].name} and {found[1].name}. Name the file to use.")
    return found[0]


def source_name(pairs_file: str | Path) -> str:
    return Path(pairs_file).parent.name


def read_pairs_file(path: Path, required: Sequence[str]) -> dict[int, Pair]:
    """The pairs by their row in the file, from 0. Blank values are None, and blank rows are left out."""
    reader = {".jsonl": read_json_lines, ".parquet": read_parquet}.get(path.suffix.lower(), read_delimited)
    try:
        records = reader(path)
    except (OSError, ValueError, duckdb.Error, pa.ArrowException) as error:
        raise BuildError(f"{path} cannot be read: {error}") from error
    if not records:
        raise BuildError(f"{path} holds no pairs.")

    names = list(dict.fromkeys(name for record in records for name in record))
    columns = {name: column for name in names if (column := name.strip().lower()) in COLUMNS}
    require_columns(path, required, [columns.get(name, name) for name in names])
    if len(set(columns.values())) < len(columns):
        raise BuildError(f"{path} names a column twice: {', '.join(columns)}.")

    pairs = {}
    for row, record in enumerate(records):
        pair: Pair = dict.fromkeys(COLUMNS)
        for name, column in columns.items():
            value = record.get(name)
            if isinstance(value, list | dict | bytes):
                raise BuildError(f"{describe_row(path, row)}: '{name}' must be one text or number.")
            pair[column] = None if value is None or value != value else str(value).strip() or None  # NaN
        if any(pair.values()):
            pairs[row] = pair
    return pairs


def describe_row(path: Path, row: int) -> str:
    """Counts as a spreadsheet does, where the header is row 1."""
    return f"{path}, row {row + (2 if path.suffix.lower() in ('.csv', '.tsv') else 1)}"


def read_delimited(path: Path) -> list[dict[str, Any]]:
    # Only the delimiter is left to the sniffer: it could take an apostrophe for a quote or # for a comment.
    with duckdb.connect() as database:
        rows = database.sql(
            """
            from read_csv(?, header = true, all_varchar = true, quote = '"', escape = '"', comment = '',
                          skip = 0, hive_partitioning = false)
            """,
            params=[literal_path(path)],
        )
        return [dict(zip(rows.columns, row, strict=True)) for row in rows.fetchall()]


def read_parquet(path: Path) -> list[dict[str, Any]]:
    with pq.ParquetFile(path) as file:
        return file.read().to_pylist()


def read_json_lines(path: Path) -> list[dict[str, Any]]:
    records = []
    with path.open(encoding="utf-8-sig") as lines:
        for number, line in enumerate(lines, 1):
            try:
                record = json.loads(line) if line.strip() else {}
            except ValueError as error:
                raise ValueError(f"line {number} is not JSON ({error})") from error
            if not isinstance(record, dict):
                raise ValueError(f"line {number} is not a JSON object")
            records.append(record)
    return records
