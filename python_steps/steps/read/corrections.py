"""Reads the `corrections` file, in any form that a pairs file takes."""

from pathlib import Path

import pyarrow as pa

from python_steps.runtime.errors import BuildError
from python_steps.runtime.runner import needs
from python_steps.settings import Settings
from python_steps.steps.read.cells import BLANKS, as_text, folded
from python_steps.steps.read.tables import SUFFIXES, open_tables, reading

COLUMNS = ("query_id", "action", "docid", "query")  # the last is only for the reader
SCHEMA = pa.schema({"file_row": pa.int64(), **dict.fromkeys(COLUMNS, pa.string())})


@needs("settings", SCHEMA)
def read_corrections(settings: Settings) -> pa.Table:
    """The entries of every sheet that has the first two columns."""
    path, entries = Path(str(settings.corrections)), []
    if not path.is_file() or path.suffix.lower() not in SUFFIXES:
        raise BuildError(f"corrections must name a file that ends in {', '.join(SUFFIXES)}, and {path} is none.")
    with reading(path):
        opened = open_tables(path, COLUMNS, ["query"])
        if not (tables := [table for table in opened if {"query_id", "action"} <= {*table.columns}]):
            present = ", ".join(column for table in opened for column in table.columns if column) or "none"
            raise BuildError(f"{path} needs the columns query_id, action and docid. It has: {present}.")
        for table in tables:
            if twice := [name for name in COLUMNS if table.columns.count(name) > 1]:
                raise BuildError(f"{path} names the column '{twice[0]}' twice.")
            names = [name for name in COLUMNS if name in table.columns]
            for number, cells in table.rows(list(map(table.columns.index, names))):
                entry = {
                    name: as_text(cell) if name == "query" else folded(cell)
                    for name, cell in zip(names, cells, strict=True)
                    if as_text(cell) not in (None, *BLANKS)
                }
                if entry and entry.get("action") != "action":  # files were joined
                    entries.append(entry | {"file_row": number})
    return pa.Table.from_pylist(entries, SCHEMA)
