"""Finds the files of each published source and benchmark, and checks them before any is read in full."""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from pathlib import Path

import pyarrow as pa

from python_steps.cache import Row
from python_steps.errors import BuildError
from python_steps.pages.shards import holds_images, shard_schema
from python_steps.settings import Settings
from python_steps.sources.downloads import HubFile, Wanted, check_downloads, download, list_files

IMAGE_ROLES = ("image", "images")
SCHEMA = pa.schema(
    {
        **dict.fromkeys(("dataset", "part", "path", "image_column"), pa.string()),
        "text_columns": pa.map_(pa.string(), pa.string()),
    }
)


def find_files(settings: Settings, parts: pa.Table) -> pa.Table:
    """One row per file of each part of a repository, from its local copy or else from the Hub.

    A part's `read_columns` maps the name that staging uses to the one in the file.
    """
    local = [part for part in parts.to_pylist(maps_as_pydicts="strict") if part["folder"]]
    remote = [part for part in parts.to_pylist(maps_as_pydicts="strict") if not part["folder"]]
    files = [*local_files(local), *(hub_files(settings.cache, remote) if remote else [])]
    return pa.Table.from_pylist([part | {"path": str(path)} | columns_of(path, part) for part, path in files], SCHEMA)


def local_files(parts: Sequence[Row]) -> Iterator[tuple[Row, Path]]:
    for part in parts:
        paths = sorted(Path(part["folder"]).glob(part["files"]))[: part["most_files"]]
        if not paths:
            raise BuildError(f"{part['folder']} has no file like {part['files']}, which {part['dataset']} needs.")
        check_shards(part["folder"], [path.name for path in paths], part)
        yield from ((part, path) for path in paths)


def hub_files(cache: Path, parts: Sequence[Row]) -> list[tuple[Row, Path]]:
    wanted = [Wanted(part["repo"], part["revision"], part["files"]) for part in parts]
    listings = list_files(cache, wanted)
    chosen = [listings[item][: part["most_files"]] for item, part in zip(wanted, parts, strict=True)]
    part_of: list[tuple[HubFile, Row]] = []
    for part, files in zip(parts, chosen, strict=True):
        check_shards(part["repo"], [file.name for file in files], part)
        part_of += [(file, part) for file in files]

    # The parts take turns, so that a wrong column in any of them shows among the first downloads.
    in_turns = list(dict.fromkeys(file for turn in zip_longest(*chosen) for file in turn if file))
    check_downloads(cache, in_turns)

    def check(file: HubFile, path: Path) -> None:
        for part in (part for other, part in part_of if other == file):
            columns_of(path, part)

    paths = download(cache, in_turns, check)
    return [(part, paths[file]) for file, part in part_of]


def check_shards(place: str, names: Sequence[str], part: Row) -> None:
    """A missing shard would shift the row numbers that serve as ids, or leave a benchmark partly unread."""
    numbered = [match for name in names if (match := re.search(r"-(\d+)-of-(\d+)", name))]
    if not numbered or "*" not in part["files"]:
        return
    total = int(numbered[0][2])
    found, expected = [int(match[1]) for match in numbered], list(range(total))[: part["most_files"]]
    if found != expected:
        absent = sorted(set(expected) - set(found))
        fault = f"lacks shard {absent[0]} of {total}" if absent else "mixes the shards of two versions"
        raise BuildError(f"{place} {fault} beside {names[0]}, so its rows cannot be numbered.")


def columns_of(path: Path, part: Row) -> Row:
    """The columns to read from this file, once it is seen to have them."""
    try:
        if path.suffix == ".jsonl":
            with path.open(encoding="utf-8") as file:
                kinds = dict.fromkeys(json.loads(file.readline()), pa.null())
        else:
            kinds = {field.name: field.type for field in shard_schema(path)}
    except (OSError, ValueError) as error:
        raise BuildError(f"{path} cannot be read: {error}") from error

    require_columns(path, list(part["read_columns"].values()), list(kinds))
    optional = {name: name for name in part["optional_columns"] if name in kinds}
    texts, image_column = {}, None
    for role, column in (optional | part["read_columns"]).items():
        is_list = hasattr(kinds[column], "value_type") and not pa.types.is_dictionary(kinds[column])
        if role not in IMAGE_ROLES:
            texts[role] = column
            if role in ("query", "id", "lang", "text") and pa.types.is_nested(kinds[column]):
                raise BuildError(f"Column '{column}' of {path} holds {kinds[column]}, not one text per row.")
        elif holds_images(kinds[column]) and is_list == (role == "images"):
            image_column = column
        else:
            wanted = "lists of images" if role == "images" else "one image per row"
            raise BuildError(f"Column '{column}' of {path} holds {kinds[column]}, not {wanted}.")
    return {"text_columns": texts, "image_column": image_column}


def require_columns(path: Path, required: Sequence[str], present: Sequence[str]) -> None:
    for column in required:
        if column not in present:
            raise BuildError(f"{path} has no column '{column}'. It has: {', '.join(present) or 'none'}.")
