"""Lists every query of an own benchmark, and every file that it names or consists of, or stops the build."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from python_steps.cache import Row
from python_steps.runtime.errors import BuildError
from python_steps.settings import ROLES, OwnSource
from python_steps.steps.read.benchmarks.files import is_table
from python_steps.steps.read.benchmarks.profiles import FILE_COLUMNS, Profile, texts_of
from python_steps.steps.read.benchmarks.roles import Roles, Sheet, check_understood, find_roles, name_within
from python_steps.steps.read.cells import BLANKS, QUERY_COLUMNS, folded
from python_steps.steps.read.pairs_files import page_number, require_columns
from python_steps.steps.read.roots import FileFinder, check_own_files
from python_steps.steps.read.scan import Scanned
from python_steps.steps.read.tables import open_tables, reading

DOCUMENTS = (".pdf", ".tif", ".tiff")
UNREADABLE = "A benchmark page cannot be read"
MAPPING_ADVICE = " If '{}' does not name its pages, add to its entry file: <the column that does>, or file: false."


def benchmark_rows(source: OwnSource, files: Mapping[Path, Sequence[Scanned]]) -> Iterator[Row]:
    """Rows of a `query`, or of a `file` as typed with its `source_file`, `page` and `origin`.

    Each has the `path` that it was read from.
    """
    mapping = {role: folded(name) for role in ROLES if (name := getattr(source, role))}
    queries = [mapping["query"]] if "query" in mapping else QUERY_COLUMNS
    sheets = []
    for path in filter(is_table, files):
        with reading(path):
            tables = open_tables(path, {*mapping.values(), *queries, *FILE_COLUMNS}, queries)
        sheets += [Sheet(path, table, files[path]) for table in tables if any(table.columns) or not table.sheet]
    profiles = [
        Profile((record for _, record in sheet.records()), FileFinder(source, sheet.path).find_if_allowed)
        for sheet in sheets
    ]
    present = [column for sheet in sheets for column in sheet.table.columns]
    present += [column for profile in profiles for column in profile.columns]
    require_columns(str(source.repo or source.path), mapping, dict.fromkeys(present))

    roles = [
        find_roles(source, sheet, profile, len(sheets) > 1) for sheet, profile in zip(sheets, profiles, strict=True)
    ]
    holds_pages = any(images.holds_any for sheet in sheets for images in sheet.images)
    has_pages, has_queries, numbers_pages = holds_pages, False, False
    for sheet, profile, columns in zip(sheets, profiles, roles, strict=True):
        if not (sheet.table.sheet and not any(columns) and any(map(any, roles))):  # a workbook may have notes
            check_understood(source, sheet, profile, columns, len(sheets) > 1)
        for row in sheet_rows(source, sheet, columns, holds_pages):
            has_pages |= "file" in row
            has_queries |= "query" in row
            numbers_pages |= "file" in row and bool(columns.pages)
            yield row | {"path": str(sheet.path)}
    if source.query and not has_queries:
        raise BuildError(f"The benchmark {source.name} has no queries in the column '{source.query}'.")
    if source.page and not numbers_pages:
        raise BuildError(f"The benchmark {source.name} names no files, so `page` cannot apply. Remove that key.")

    # A dataset's folder may also hold the files of other splits, so those that its tables name come first.
    loose = [path for path in files if not is_table(path) and (source.files or not has_pages)]
    if source.path and source.folder == Path(source.path):
        check_own_files(source, loose)
    for path in loose:
        yield {"file": name_within(source, path), "source_file": str(path), "origin": str(path), "path": str(path)}
    if not (has_pages or has_queries or loose):
        raise BuildError(f"The benchmark {source.repo or source.path} has no queries and no pages.")


def sheet_rows(source: OwnSource, sheet: Sheet, roles: Roles, holds_pages: bool) -> Iterator[Row]:
    finder, in_columns = FileFinder(source, sheet.path), [images.rows() for images in sheet.images]
    has_images = any(images.holds_any or images.names_any for images in sheet.images)
    for number, record in sheet.records():
        origin = f"{sheet}, row {number - bool(sheet.images)}"  # a dataset's rows count from 0
        queries = [query for _, query in texts_of(record, roles.queries)]
        yield from ({"query": query} for query in queries)

        images = [image for rows in in_columns for image in next(rows)]
        if fault := next((image["fault"] for image in images if image["fault"]), None):
            raise BuildError(f"{UNREADABLE}: {origin}: {fault}.")
        # Beside the images themselves, a name may just say where one came from.
        is_shown = bool(images) or (holds_pages and not has_images)
        labels = {*(roles.files if is_shown else roles.labels)} - {folded(source.file), folded(source.image)}
        names = [("", image["file"]) for image in images if image["file"]] + texts_of(record, roles.files)
        found: dict[str, str] = {}
        for column, typed in names:
            if file := finder.find_if_allowed(typed) if column in labels else finder.find(origin, typed):
                found.setdefault(file, typed)
            elif column not in labels and typed not in BLANKS:
                advice = MAPPING_ADVICE.format(column) if column else ""
                raise BuildError(f"{UNREADABLE}: {source.name} {typed[:200]}: {origin}: there is no such file.{advice}")
        if not (is_shown or found or queries) and (has_images or (roles.files and record)):
            raise BuildError(f"{UNREADABLE}: {origin} has neither a page nor a query.")

        # Where a row names several documents, nothing tells which of them its page is in.
        is_one_document = len(found) == 1 or sum(file.lower().endswith(DOCUMENTS) for file in found) == 1
        pages = [page for _, page in texts_of(record, roles.pages) if page not in BLANKS and is_one_document]
        for file, typed in found.items():
            row: Row = {"file": typed, "source_file": file, "origin": origin}
            yield from [row | {"page": page_number(origin, page)} for page in pages] or [row]
