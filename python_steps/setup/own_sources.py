"""Finds out what each entry of `data` or `benchmarks` is: a pairs file, or the shards of a dataset."""

import glob
import os
import re
from pathlib import Path

import pyarrow as pa

from python_steps.errors import BuildError
from python_steps.pages.shards import holds_images, shard_schema
from python_steps.settings import OwnSource
from python_steps.sources.downloads import pinned_commit
from python_steps.sources.grids import SUFFIXES


def absolute(path: str) -> str:
    # Links stay as they are, since a folder's name as typed becomes its source_dataset.
    return os.path.normpath(Path(path).expanduser().absolute())


def resolve_source(source: OwnSource, default_split: str) -> OwnSource:
    split = source.split or default_split
    if source.repo and not source.path:
        revision = source.revision or "main"
        commit = revision if re.fullmatch("[0-9a-f]{40}", revision) else pinned_commit(source.repo, revision)
        found = {"revision": commit, "files": source.files or f"data/{split}-*.parquet"}
        return source.model_copy(update=found | {"name": source.name or source.repo.rpartition("/")[2]})
    if source.repo or not source.path:
        raise BuildError("An entry of data or benchmarks needs either a path or a repo, and not both.")

    path = Path(absolute(source.path))
    if not path.exists():
        raise BuildError(f"{path} does not exist. A dataset on the Hub is named as {{repo: owner/name}}.")
    name = source.name or (path if path.is_dir() else path.parent).name
    files = source.files
    if path.is_dir() and not files:
        path, files = find_in_folder(path, split)
    if path.is_file() and is_shard(path, source):
        path, files = path.parent, glob.escape(path.name)
    elif path.is_file() and (files or path.suffix.lower() not in SUFFIXES):
        raise BuildError(f"{path} is not a pairs file, whose name ends in {', '.join(SUFFIXES)}.")
    return source.model_copy(update={"path": str(path), "files": files, "name": name})


def find_in_folder(folder: Path, split: str) -> tuple[Path, str | None]:
    """Its pairs file, or else the folder with the pattern of its shards."""
    found = sorted(file for file in folder.iterdir() if file.name.lower() in [f"pairs{end}" for end in SUFFIXES])
    if len(found) > 1:
        raise BuildError(f"{folder} holds both {found[0].name} and {found[1].name}. Name the file to use.")
    if found:
        return found[0], None
    split = glob.escape(split)
    for pattern in ("data-*.arrow", f"{split}/data-*.arrow", f"data/{split}-*.parquet", f"{split}-*.parquet"):
        if any(folder.glob(pattern)):
            return folder, pattern
    raise BuildError(
        f"{folder} holds no pairs.csv and no dataset with a {split} split. Add a pairs.csv with the columns query "
        "and file, or name the shards: {path: my/folder, files: '*.parquet'}."
    )


def is_shard(path: Path, source: OwnSource) -> bool:
    """A Parquet file holds its images, unless it has a column that names their files."""
    if path.suffix not in (".parquet", ".arrow"):
        return False
    try:
        schema = shard_schema(path)
    except (OSError, pa.ArrowException) as error:
        raise BuildError(f"{path} cannot be read: {error}") from error
    names_files = source.file or (not source.image and "file" in [name.strip().lower() for name in schema.names])
    return not names_files and (source.image is not None or any(map(holds_images, schema.types)))


def check_names(sources: list[OwnSource], published: list[str]) -> None:
    """Pairs files may share a name, as they are numbered together. A dataset is numbered alone."""
    for source in sources:
        clash = [other for other in sources if other.name == source.name and other != source]
        if source.name in published or (clash and not source.is_pairs_file):
            raise BuildError(
                f"{source.path or source.repo} would be named {source.name}, as another source is. "
                "Give it its own: {path: my/folder, name: mine}."
            )
