"""Finds the files of each published source and benchmark, and checks them before any is read in full."""

import json
import re
from collections.abc import Sequence
from pathlib import Path

import pyarrow as pa

from python_steps.errors import BuildError
from python_steps.pages.shards import holds_images, shard_schema
from python_steps.settings import Settings
from python_steps.sources.hub import download

IMAGE_COLUMNS = ("image", "images")
SCHEMA = pa.schema(
    {"dataset": pa.string(), "part": pa.string(), "path": pa.string(), "read_columns": pa.list_(pa.string())}
)


def find_files(settings: Settings, parts: pa.Table) -> pa.Table:
    """One row per file of each part of a repository, from its local copy or else from the Hub."""
    files = []
    for part in parts.to_pylist():
        folder = Path(part["folder"] or download(part["repo"], part["revision"], part["files"], settings.cache))
        paths = sorted(folder.glob(part["files"]))
        if not paths:
            raise BuildError(f"{folder} has no file like {part['files']}, so it is no copy of {part['repo']}.")
        check_shards(paths)
        for path in paths:
            check_columns(path, part["read_columns"])
            files.append(part | {"path": str(path)})
    return pa.Table.from_pylist(files, SCHEMA)


def check_shards(paths: Sequence[Path]) -> None:
    """A missing shard would shift the row numbers that serve as ids, or leave a benchmark partly unread."""
    numbered = [match for path in paths if (match := re.search(r"-(\d+)-of-(\d+)", path.name))]
    if not numbered:
        return
    total = int(numbered[0][2])
    found = [int(match[1]) for match in numbered]
    if found != list(range(total)):
        absent = sorted(set(range(total)) - set(found))
        fault = f"lacks shard {absent[0]} of {total}" if absent else "mixes the shards of two versions"
        raise BuildError(f"{paths[0].parent} {fault}. Fetch the repository again.")


def check_columns(path: Path, columns: Sequence[str]) -> None:
    try:
        if path.suffix == ".jsonl":
            with path.open(encoding="utf-8") as file:
                kinds = dict.fromkeys(json.loads(file.readline()), pa.null())
        else:
            kinds = {field.name: field.type for field in shard_schema(path)}
    except (OSError, ValueError) as error:
        raise BuildError(f"{path} cannot be read: {error}") from error

    require_columns(path, columns, list(kinds))
    for column in set(columns).intersection(IMAGE_COLUMNS):
        if not holds_images(kinds[column]):
            raise BuildError(f"Column '{column}' of {path} holds {kinds[column]}, not images.")


def require_columns(path: Path, required: Sequence[str], present: Sequence[str]) -> None:
    for column in required:
        if column not in present:
            raise BuildError(f"{path} has no column '{column}'. It has: {', '.join(present) or 'none'}.")
