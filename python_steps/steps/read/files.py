"""Finds the files of each source and benchmark, and checks them before any is read in full."""

import json
import re
from collections import deque
from collections.abc import Collection, Iterator, Sequence
from itertools import zip_longest
from pathlib import Path

import pyarrow as pa

from python_steps.cache import Row
from python_steps.pages.shards import inner_types, is_image, shard_schema
from python_steps.runtime.errors import BuildError
from python_steps.settings import Settings
from python_steps.steps.read.benchmarks.files import files_of_benchmark
from python_steps.steps.read.downloads import HubFile, check_downloads, download
from python_steps.steps.read.listed import listed_files
from python_steps.steps.read.named_rows import is_named_by_id, named_ids
from python_steps.steps.read.numbering import check_shards
from python_steps.steps.read.pairs_files import check_metadata, pairs_file_rows, require_columns
from python_steps.steps.read.scan import saved_scans, scan_ahead

IMAGE_ROLES = ("image", "images")
SCHEMA = pa.schema(
    {
        **dict.fromkeys(("dataset", "role", "content", "path", "image_column"), pa.string()),
        "entry": pa.int64(),
        "text_columns": pa.map_(pa.string(), pa.string()),
        "other_columns": pa.list_(pa.string()),
    }
)


def find_files(settings: Settings, file_sets: pa.Table) -> pa.Table:
    """One row per file of each set, from the disk or else from the Hub.

    A set's `read_columns` maps the name that staging uses to the one in the file.
    """
    rows, datasets, pairs_files = [], [], []
    for file_set in file_sets.to_pylist(maps_as_pydicts="strict"):
        if file_set["content"] == "own_benchmark":
            source = settings.benchmarks[file_set["entry"] - 1]
            for path, columns in files_of_benchmark(settings.cache, source, file_set["folder"]).items():
                file = file_set | {"path": str(path)}
                rows += [file | {"image_column": column} for column in columns] or [file]
        elif file_set["content"] == "own_documents":
            rows.append(file_set | {"path": file_set["folder"]})
        elif file_set["content"] != "own_pairs":
            datasets.append(file_set)
        elif (source := settings.data[file_set["entry"] - 1]).is_pairs_file:
            pairs_files.append(source)
            rows.append(file_set | {"path": source.path})
        else:
            datasets.append(file_set | {"metadata": source.metadata})

    shards = list(local_files([file_set for file_set in datasets if file_set["folder"]]))
    if remote := [file_set for file_set in datasets if not file_set["folder"]]:
        for source in pairs_files:  # a fault in one should not wait for the downloads
            deque(pairs_file_rows(source), maxlen=0)
        shards += hub_files(settings, remote)
    rows += [file_set | {"path": str(path)} | columns_of(path, file_set) for file_set, path in shards]
    return pa.Table.from_pylist(rows, SCHEMA)


def local_files(file_sets: Sequence[Row]) -> Iterator[tuple[Row, Path]]:
    for file_set in file_sets:
        paths = sorted(Path(file_set["folder"]).glob(file_set["files"]))[: file_set["most_files"]]
        if not paths:
            raise BuildError(
                f"{file_set['folder']} has no file like {file_set['files']}, which {file_set['dataset']} needs."
            )
        check_shards(file_set["folder"], [path.name for path in paths], file_set["files"], file_set["most_files"])
        yield from ((file_set, path) for path in paths)


def hub_files(settings: Settings, file_sets: Sequence[Row]) -> list[tuple[Row, Path]]:
    cache = settings.cache
    chosen = listed_files(cache, file_sets)
    set_of: list[tuple[HubFile, Row]] = []
    for file_set, files in zip(file_sets, chosen, strict=True):
        check_shards(file_set["repo"], [file.name for file in files], file_set["files"], file_set["most_files"])
        set_of += [(file, file_set) for file in files]

    # The sets take turns, so that a wrong column in any of them shows among the first downloads.
    in_turns = list(dict.fromkeys(file for turn in zip_longest(*chosen) for file in turn if file))
    check_downloads(cache, in_turns)

    def described(file: HubFile, path: Path) -> list[Row]:
        return [file_set | columns_of(path, file_set) for other, file_set in set_of if other == file]

    # The questions come first, since they tell which of their corpus's images to keep.
    thinned = {file_set["dataset"] for file, file_set in set_of if file.thinned_in and not file.cached(cache)}
    first = [file for file, file_set in set_of if file_set["dataset"] in thinned and file_set["content"] == "pairs"]
    paths = download(cache, first, described) if first else {}
    questions = [shard | {"path": str(path)} for file, path in paths.items() for shard in described(file, path)]
    named = frozenset(named_ids(cache, questions).to_pylist())

    scans = saved_scans(cache)

    def identify(file: HubFile, path: Path) -> None:
        """The cores would idle during the downloads. Ray has more of them afterwards."""
        for shard in described(file, path):
            if shard["image_column"] and not is_named_by_id(shard) and settings.executor == "local":
                scan_ahead(scans, path, shard["image_column"])

    paths = download(cache, in_turns, described, identify, named)
    return [(file_set, paths[file]) for file, file_set in set_of]


def columns_of(path: Path, file_set: Row) -> Row:
    """The columns to read from this file, once it is seen to have them."""
    try:
        if path.suffix == ".jsonl":
            with path.open(encoding="utf-8") as file:
                kinds = dict.fromkeys(json.loads(file.readline()), pa.null())
        else:
            kinds = {field.name: field.type for field in shard_schema(path)}
    except (OSError, ValueError) as error:
        raise BuildError(f"{path} cannot be read: {error}") from error

    # A published source has no entry, and so no role that the user could map.
    prefix = "" if file_set["content"] == "own_pairs" else "published "
    require_columns(path, {prefix + role: column for role, column in file_set["read_columns"].items()}, list(kinds))
    optional = {
        name: name for name in set(file_set["optional_columns"]) & set(kinds) - {*file_set["read_columns"].values()}
    }
    texts, image_column = {}, None
    for role, column in sorted((optional | file_set["read_columns"]).items()):
        kind = kinds[column]
        is_paths = file_set["content"] == "own_pairs" and kind in (pa.string(), pa.large_string())
        is_list = hasattr(kind, "value_type") and not pa.types.is_dictionary(kind)
        if role not in IMAGE_ROLES:
            texts[role] = column
            if role in ("query", "id", "lang", "text") and pa.types.is_nested(kind):
                raise BuildError(f"Column '{column}' of {path} holds {kind}, not one text per row.")
        elif is_list == (role == "images") and (is_paths or is_image(inner_types(kind)[0] if is_list else kind)):
            image_column = column
        else:
            wanted = "lists of images" if role == "images" else "one image per row"
            raise BuildError(f"Column '{column}' of {path} holds {kind}, not {wanted}.")
    others = []
    if "metadata" in file_set:
        unused = {name: kind for name, kind in kinds.items() if name not in (*texts.values(), image_column)}
        others = other_columns(path, unused, file_set["metadata"])
    return {"text_columns": texts, "image_column": image_column, "other_columns": others}


def other_columns(path: Path, kinds: dict[str, pa.DataType], named: Collection[str]) -> list[str]:
    """Those that become `metadata`. A nested one can hold a whole OCR result per row, so it must be named."""
    readable = [name for name, kind in kinds.items() if not re.search("binary|halffloat|extension", str(kind))]
    check_metadata(path, named, readable)
    return [name for name in readable if name in named or not pa.types.is_nested(kinds[name])]
