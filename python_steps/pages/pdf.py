"""Renders PDF pages into the cache, with their text layer."""

from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from functools import lru_cache, partial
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


@lru_cache(maxsize=1)
def open_pdf(path: Path) -> pdfium.PdfDocument:
    try:
        document = pdfium.PdfDocument(path)
    except pdfium.PdfiumError as error:
        raise BuildError(f"{path} is not a readable PDF: {error}") from error
    document.init_forms()  # or filled-in forms come out blank
    return document


def render(page: PdfPage, dpi: int) -> tuple[Image.Image, str]:
    try:
        with closing(open_pdf(page.path)[page.number - 1]) as sheet:
            with closing(sheet.render(scale=min(dpi / 72, LONGEST_SIDE / max(sheet.get_size())))) as bitmap:
                image = bitmap.to_pil().convert("RGB")
            text = sheet.get_textpage().get_text_bounded()
    except pdfium.PdfiumError as error:
        raise BuildError(f"Page {page.number} of {page.path} cannot be rendered: {error}") from error
    # PDFium marks a word that is hyphenated across lines with \x02.
    return image, text.replace("\r\n", "\n").replace("\x02", "").strip()


def to_row(rendered: tuple[Image.Image, str]) -> Row:
    image, text = rendered
    png = to_png(image)
    return {"page_id": content_id(png), "text_layer": text, "image": {"bytes": png}}


@contextmanager
def renderer(dpi: int) -> Iterator[Worker[PdfPage]]:
    # PDFium allows one thread only, so just the PNG encoding is spread out.
    with ThreadPoolExecutor(cores()) as threads:
        yield Worker(lambda pages: list(threads.map(to_row, (render(page, dpi) for page in pages))), 16)


def render_pages(cache: Path, pages: Mapping[str, PdfPage], dpi: int) -> Shelf:
    recipe = {"dpi": dpi, "longest_side": LONGEST_SIDE, "pdfium": str(pdfium.PDFIUM_INFO)}
    shelf = Shelf(cache, "pdf_pages", recipe, COLUMNS)
    in_order = dict(sorted(pages.items(), key=lambda item: item[1]))
    fill(shelf, in_order, partial(renderer, dpi), "Rendering PDFs", "pages")
    return shelf
