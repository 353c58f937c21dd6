"""Reads users' own pairs and benchmarks, and identifies the page that each pair names."""

import re
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa

from python_steps.cache import Row, Shelf, Worker, file_key, fill
from python_steps.errors import BuildError
from python_steps.hardware import cores
from python_steps.pages.images import UNREADABLE, content_id, decode
from python_steps.pages.pdf import PdfPage, count_pages, is_pdf, render_pages
from python_steps.settings import Settings
from python_steps.sources.pairs_files import COLUMNS, describe_row, read_pairs_file, source_name

PAIRS = pa.schema(
    {
        "source_dataset": pa.string(),
        "source_row": pa.int64(),
        "origin": pa.string(),
        **dict.fromkeys(COLUMNS, pa.string()),
        "source_file": pa.string(),
        "file_id": pa.string(),
        "page_count": pa.int64(),
        "page_number": pa.int64(),
        "is_pdf": pa.bool_(),
    }
)
PAGES = pa.schema(
    {
        "file_id": pa.string(),
        "page_number": pa.int64(),
        "page_id": pa.string(),
        "path": pa.string(),
        "file_row": pa.int64(),
        "text_layer": pa.string(),
    }
)


def read_own_benchmarks(settings: Settings) -> pa.Table:
    """The queries of each benchmark that is a pairs file."""
    rows = []
    for path in (Path(name) for name in settings.benchmarks if name != "vidore"):
        queries = [pair["query"] for pair in read_pairs_file(path, ["query"]).values() if pair["query"]]
        if not queries:
            raise BuildError(f"The benchmark {path} has no queries.")
        rows += [{"benchmark": source_name(path), "query": query} for query in queries]
    return pa.Table.from_pylist(rows, pa.schema({"benchmark": pa.string(), "query": pa.string()}))


def read_own_pairs(settings: Settings) -> pa.Table:
    """Every pair in `data`, with the id of its file's content. `page_number` is null where it is to be found."""
    pairs = list(listed_pairs(settings))
    keys = {file: file_key(Path(file)) for file in sorted({pair["source_file"] for pair in pairs})}
    files = Shelf(settings.cache, "own_files", {"format": 1}, {"content_id": pa.string(), "pdf_pages": pa.int64()})
    fill(files, {key: Path(file) for file, key in keys.items()}, inspector, "Identifying files", "files")

    for pair in pairs:
        key = keys[pair["source_file"]]
        pdf_pages = files.value(key, "pdf_pages")
        pair |= {"file_id": files.value(key, "content_id"), "page_count": pdf_pages or 1, "is_pdf": bool(pdf_pages)}
        pair["page_number"] = page_number(pair, settings.find_pages)
    return pa.Table.from_pylist(pairs, PAIRS)


def read_own_pages(settings: Settings, pages: pa.Table) -> pa.Table:
    """The id of each of these pages of own files, and where it lies. PDF pages are rendered into the cache."""
    rows = pages.to_pylist()
    from_pdfs = {f"{row['file_id']}:{row['page_number']}": row for row in rows if row["is_pdf"]}
    wanted = {key: PdfPage(Path(row["source_file"]), row["page_number"]) for key, row in from_pdfs.items()}
    rendered = render_pages(settings.cache, wanted, settings.pdf_dpi)

    for row in rows:
        row |= {"page_id": row["file_id"], "path": row["source_file"]}
    for key, row in from_pdfs.items():
        chunk, file_row = rendered.place(key)
        row |= {column: rendered.value(key, column) for column in ("page_id", "text_layer")}
        row |= {"path": str(chunk.path), "file_row": file_row}
    return pa.Table.from_pylist(rows, PAGES)


def listed_pairs(settings: Settings) -> Iterator[Row]:
    rows_so_far: Counter[str] = Counter()
    for path in map(Path, settings.data):
        source = source_name(path)
        for row, pair in read_pairs_file(path, ["query", "file"]).items():
            origin = describe_row(path, row)
            if not pair["file"]:
                raise BuildError(f"{origin}: 'file' is empty.")
            file = path.parent / pair["file"]
            if not file.is_file():
                raise BuildError(f"{origin}: there is no file {file}.")
            yield pair | {
                "source_dataset": source,
                "source_row": rows_so_far[source],
                "origin": origin,
                "source_file": str(file),
            }
            rows_so_far[source] += 1


def page_number(pair: Row, find_pages: bool) -> int | None:
    page_count = pair["page_count"]
    if pair["page"] is None:
        if page_count > 1 and not find_pages:
            raise BuildError(
                f"{pair['origin']}: {pair['file']} has {page_count} pages. Give one in 'page', "
                "or set find_pages: true to let dense_retriever look for it."
            )
        return 1 if page_count == 1 else None
    whole = re.fullmatch(r"(\d{1,9})(\.0{1,2})?", pair["page"])
    if not whole or not 1 <= int(whole[1]) <= page_count:
        raise BuildError(
            f"{pair['origin']}: {pair['file']} has no page '{pair['page']}'. Its pages are 1 to {page_count}."
        )
    return int(whole[1])


def inspect(path: Path) -> tuple[str, bool]:
    """The id of a file's content, and whether it is a PDF. An image is decoded now so that it fails early."""
    try:
        content = path.read_bytes()
        if not is_pdf(content):
            decode(content)
    except UNREADABLE as error:
        raise BuildError(f"{path} is not a readable image or PDF: {error}") from error
    return content_id(content), is_pdf(content)


@contextmanager
def inspector() -> Iterator[Worker[Path]]:
    def compute(paths: list[Path]) -> list[Row]:
        return [
            {"content_id": content, "pdf_pages": count_pages(path) if pdf else None}
            for path, (content, pdf) in zip(paths, threads.map(inspect, paths), strict=True)
        ]

    with ThreadPoolExecutor(cores()) as threads:
        yield Worker(compute, 64)
