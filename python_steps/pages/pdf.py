"""Renders PDF pages into the cache, with their text layer."""

from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pypdfium2 as pdfium
from PIL import Image

from python_steps.cache import Row, Shelf, Worker, fill
from python_steps.errors import BuildError
from python_steps.hardware import cores
from python_steps.pages.images import content_id, to_png

LONGEST_SIDE = 4096  # pixels: posters and drawings are rendered below `pdf_dpi`

# Laid out like a published shard, so that the pages are read from the cache as from any source.
COLUMNS = {
    "page_id": pa.string(),
    "text_layer": pa.string(),
    "image": pa.struct({"bytes": pa.large_binary()}),
}


class PdfPage(NamedTuple):
    path: Path
    number: int  # from 1


def is_pdf(content: bytes) -> bool:
    return b"%PDF-" in content[:1024]


@contextmanager
def open_pdf(path: Path) -> Iterator[pdfium.PdfDocument]:
    try:
        with closing(pdfium.PdfDocument(path)) as document:
            document.init_forms()  # or filled-in forms come out blank
            yield document
    except pdfium.PdfiumError as error:
        raise BuildError(f"{path} is not a readable PDF: {error}") from error


def count_pages(path: Path) -> int:
    with open_pdf(path) as document:
        return len(document)


def render(pages: Sequence[PdfPage], dpi: int) -> Iterator[tuple[Image.Image, str]]:
    """The image and the text layer of each page."""
    for path, pages_of_file in groupby(pages, lambda page: page.path):
        with open_pdf(path) as document:
            for page in pages_of_file:
                with closing(document[page.number - 1]) as sheet:
                    bitmap = sheet.render(scale=min(dpi / 72, LONGEST_SIDE / max(sheet.get_size())))
                    text = sheet.get_textpage().get_text_bounded()
                # PDFium marks a word that is hyphenated across lines with \x02.
                yield bitmap.to_pil().convert("RGB"), text.replace("\r\n", "\n").replace("\x02", "").strip()


def to_row(rendered: tuple[Image.Image, str]) -> Row:
    image, text = rendered
    png = to_png(image)
    return {"page_id": content_id(png), "text_layer": text, "image": {"bytes": png}}


@contextmanager
def renderer(dpi: int) -> Iterator[Worker[PdfPage]]:
    # PDFium allows one thread only, so just the PNG encoding is spread out.
    with ThreadPoolExecutor(cores()) as threads:
        yield Worker(lambda pages: list(threads.map(to_row, render(pages, dpi))), 16)


def render_pages(cache: Path, pages: Mapping[str, PdfPage], dpi: int) -> Shelf:
    recipe = {"dpi": dpi, "longest_side": LONGEST_SIDE, "pdfium": str(pdfium.PDFIUM_INFO)}
    shelf = Shelf(cache, "pdf_pages", recipe, COLUMNS)
    in_order = dict(sorted(pages.items(), key=lambda item: item[1]))
    fill(shelf, in_order, partial(renderer, dpi), "Rendering PDFs", "pages")
    return shelf
