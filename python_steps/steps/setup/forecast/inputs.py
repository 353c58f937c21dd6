"""Sizes up what a build is to read, without downloading or rendering any of it."""

from collections import defaultdict
from pathlib import Path

import pyarrow as pa

from python_steps.cache import Row
from python_steps.pages.documents import rendered_pages
from python_steps.pages.shards import count_rows
from python_steps.pages.store import page_store
from python_steps.runtime.runner import needs
from python_steps.settings import Settings
from python_steps.steps.read.documents import document_rows
from python_steps.steps.read.listed import listed_files
from python_steps.steps.read.named_files import FILES, identify_files
from python_steps.steps.read.pairs_files import pairs_file_rows
from python_steps.steps.read.tables import reading

# `seen_pages` are those that an earlier build has rendered or gathered.
USES = {"pairs": pa.int64(), "named_pages": pa.list_(pa.int64()), "query": pa.string(), "is_document": pa.bool_()}
FOUND_FILES = pa.unify_schemas([FILES, pa.schema({**USES, "seen_pages": pa.int64()})])
FOUND_SHARDS = pa.schema(
    dict.fromkeys(["dataset", "role", "content"], pa.string())
    | dict.fromkeys(["files", "missing_files", "bytes", "missing_bytes", "disk_bytes", "own_rows"], pa.int64())
)


@needs("settings", FOUND_FILES)
def survey_files(settings: Settings) -> pa.Table:
    """One row per PDF or image of `data`, with the pairs that name it and one of their queries."""
    uses: dict[str, Row] = defaultdict(lambda: {"pairs": 0, "named_pages": [], "is_document": False})
    for source in settings.data:
        for pair in pairs_file_rows(source) if source.is_pairs_file else ():
            use = uses[pair["source_file"]]
            use |= {"pairs": use["pairs"] + 1, "query": pair["query"]}
            use["named_pages"].append(pair["page"] or 1)
        for document in () if source.has_pairs else document_rows(source):
            uses[document["source_file"]]["is_document"] = True

    paths = pa.table({"source_file": pa.array(filter(None, uses), pa.string())})
    rendered, gathered = rendered_pages(settings.cache, settings.pdf_dpi), page_store(settings.cache)

    def seen_pages(file_id: str, page_count: int | None) -> int:
        return sum(f"{file_id}:{page + 1}" in rendered for page in range(page_count or 0)) + (file_id in gathered)

    rows = [
        file | uses[file["source_file"]] | {"seen_pages": seen_pages(file["file_id"], file["page_count"])}
        for file in identify_files(settings, paths).to_pylist()
    ]
    return pa.Table.from_pylist(rows, FOUND_FILES)


@needs("file_sets", FOUND_SHARDS)
def survey_shards(settings: Settings, file_sets: pa.Table) -> pa.Table:
    """One row per set of a dataset's files, on the disk or on the Hub."""
    sets = file_sets.to_pylist(maps_as_pydicts="strict")
    on_hub = iter(listed_files(settings.cache, [file_set for file_set in sets if not file_set["folder"]]))

    def surveyed(file_set: Row) -> Row:
        if file_set["folder"]:
            paths = sorted(Path(file_set["folder"]).glob(file_set["files"]))[: file_set["most_files"]]
            with reading(Path(file_set["folder"])):
                rows = sum(map(count_rows, paths)) if file_set["content"] == "own_pairs" else None
                return {"files": len(paths), "bytes": sum(path.stat().st_size for path in paths), "own_rows": rows}
        files = next(on_hub)
        missing = [file for file in files if not file.cached(settings.cache)]
        return {
            "files": len(files),
            "bytes": sum(file.size for file in files),
            "missing_files": len(missing),
            "missing_bytes": sum(file.size for file in missing),
            "disk_bytes": sum(file.disk_size for file in missing),
        }

    return pa.Table.from_pylist([file_set | surveyed(file_set) for file_set in sets], FOUND_SHARDS)
