"""Identifies the images and PDFs that rows name, and the pages in them."""

from contextlib import AbstractContextManager, nullcontext
from functools import partial
from pathlib import Path

import pyarrow as pa

from python_steps.cache import Row, SavedResults, Worker, file_key, fill
from python_steps.pages import facts
from python_steps.pages.documents import CONTENT, PDFIUM, VERSION, DocumentPage, count_pdf_pages, is_pdf, render_pages
from python_steps.pages.images import DECODING, BadPage, content_id, count_frames
from python_steps.runtime.hardware import cores
from python_steps.runtime.processes import in_processes
from python_steps.runtime.runner import needs
from python_steps.settings import Settings

FILE = {**facts.FACTS, "page_count": pa.int64(), "is_pdf": pa.bool_()}
FILES = pa.schema(
    {"source_file": pa.string()} | {"file_id" if name == "page_id" else name: FILE[name] for name in FILE}
)
PAGES = pa.schema(
    {"file_id": pa.string(), "page": pa.int64(), **facts.FACTS, "path": pa.string(), "file_row": pa.int64(), **CONTENT}
)


@needs("files", FILES)
def identify_files(settings: Settings, files: pa.Table) -> pa.Table:
    """The facts of each file as a whole."""
    paths = {file_key(path): path for path in map(Path, sorted(files["source_file"].to_pylist()))}
    signature = {**facts.SIGNATURE, **DECODING, "pdfium": PDFIUM, "documents": VERSION}
    saved = SavedResults(settings.cache, "own_files", signature, FILE)
    fill(saved, paths, inspector, "Identifying files", "files", "cpus")

    opened = [key for key in paths if key in saved]
    identified = saved.table(opened, list(FILE)).add_column(
        0, "path", pa.array([str(paths[key]) for key in opened], pa.string())
    )
    fault = {"defect": "unreadable_page", "reason": "it cannot be opened"}
    closed = [fault | {"source_file": str(path)} for key, path in paths.items() if key not in saved]
    return pa.concat_tables([identified.rename_columns(FILES.names), pa.Table.from_pylist(closed, FILES)])


@needs("pages", PAGES)
def read_file_pages(settings: Settings, pages: pa.Table) -> pa.Table:
    """The facts of these pages of named files, and where each lies. An image file's first page is the file."""
    rows = [row | {"page_id": row["file_id"], "path": row["source_file"]} for row in pages.to_pylist()]
    inner = {f"{row['file_id']}:{row['page']}": row for row in rows if row["is_pdf"] or row["page"] > 1}
    wanted = {key: DocumentPage(Path(row["path"]), row["page"], row["is_pdf"]) for key, row in inner.items()}
    rendered = render_pages(settings.cache, wanted, settings.pdf_dpi)

    for key, row in inner.items():
        chunk, file_row = rendered.place(key)
        row |= {column: rendered.value(key, column) for column in (*facts.FACTS, *CONTENT)}
        row |= {"path": str(chunk.path), "file_row": file_row}
    return pa.Table.from_pylist(rows, PAGES)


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
