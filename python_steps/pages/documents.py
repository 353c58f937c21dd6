"""Renders the pages of PDFs and of multi-page TIFFs into the cache, with any text layer."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, nullcontext
from functools import partial
from itertools import chain, groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pypdfium2 as pdfium
from PIL import Image

from python_steps.cache import Row, SavedResults, Worker, fill
from python_steps.cache.signatures import signature_of
from python_steps.inference import ocr
from python_steps.inference.ocr.lines import LINES
from python_steps.inference.ocr.order import as_text
from python_steps.pages import facts, pdf
from python_steps.pages.fingerprints import fingerprint
from python_steps.pages.images import BadPage, content_id, decode, to_png
from python_steps.pages.pdf.drawing import flatten
from python_steps.pages.pdf.fonts import installed_fonts
from python_steps.pages.pdf.layer import Layer, read_layer
from python_steps.pages.pdf.placeholders import check_has_pages, unsupported_features
from python_steps.runtime.hardware import cores
from python_steps.runtime.processes import in_processes

VERSION = 4  # raise it when the code here, in `pdf` or in `ocr` gives other results
PDFIUM = f"{pdfium.PYPDFIUM_INFO} {pdfium.PDFIUM_INFO}"
LONGEST_RENDERED_SIDE = 4096  # pixels: posters and drawings are rendered below `pdf_dpi`
CONTRAST_SIDE, EDGE = 128, 5  # pixels
PAGES_PER_TASK = 4  # they share the opening of their file, and its fonts

# What is on a page. models/gather/gather.yml and models/corpus/corpus.yml describe these.
CONTENT = {
    "text_layer": pa.string(),
    "layer_lines": LINES,
    "lost_letters": pa.int64(),
    "pictured_letters": pa.int64(),
    "has_pictures": pa.bool_(),
    "is_scan": pa.bool_(),
    "is_blank": pa.bool_(),
    "contrast": pa.int64(),
}
# Laid out like a published shard, so that the pages are read from the cache as from any source.
COLUMNS = {**facts.FACTS, **CONTENT, "image": pa.struct({"bytes": pa.large_binary()})}

Rendered = tuple[Image.Image, Row] | BadPage


class DocumentPage(NamedTuple):
    path: Path
    number: int  # from 1
    is_pdf: bool = True


def is_pdf(content: bytes) -> bool:
    return b"%PDF-" in content[:1024]


@contextmanager
def open_pdf(path: Path) -> Iterator[pdfium.PdfDocument]:
    try:
        with unsupported_features() as features:
            document = pdfium.PdfDocument(path)
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise BadPage("encrypted_pdf", "it needs a password") from error
        raise BadPage("unreadable_page", str(error)) from error
    with closing(document):
        try:
            document.init_forms()  # or filled-in forms come out blank
            check_has_pages(document, features)
        except pdfium.PdfiumError as error:
            raise BadPage("unreadable_page", str(error)) from error
        yield document


def count_pdf_pages(path: Path) -> int:
    with open_pdf(path) as document:
        return len(document)


def render(pages: Sequence[DocumentPage], dpi: int) -> Iterator[Rendered]:
    for (path, from_pdf), pages_of_file in groupby(pages, lambda page: (page.path, page.is_pdf)):
        if from_pdf:
            with open_pdf(path) as document:
                yield from (render_sheet(document, page.number, dpi) for page in pages_of_file)
        else:
            content = path.read_bytes()
            yield from (render_frame(content, page.number) for page in pages_of_file)


def render_sheet(document: pdfium.PdfDocument, number: int, dpi: int) -> Rendered:
    try:
        with ExitStack() as sheets:
            sheet = sheets.enter_context(closing(document[number - 1]))
            scale = min(dpi / 72, LONGEST_RENDERED_SIDE / max(sheet.get_size()))
            bitmap = sheet.render(scale=scale)
            if is_flat := flatten(sheet):
                sheets.close()
                sheet = sheets.enter_context(closing(document[number - 1]))
            picture = bitmap.to_numpy()
            layer = read_layer(sheet, scale, picture, is_flat)
    except (pdfium.PdfiumError, ValueError) as error:
        return BadPage("unreadable_page", str(error))
    except BadPage as error:
        return error
    is_blank = not layer.lines and not layer.has_pictures and bool((picture == picture[0, 0]).all())
    return bitmap.to_pil().convert("RGB"), text_columns(layer) | {"is_blank": is_blank}


def text_columns(layer: Layer) -> Row:
    columns = layer._asdict()
    lines = columns.pop("lines")
    may_need_ocr = layer.lost_letters or layer.has_pictures
    layer_lines = [line._asdict() for line in lines] if may_need_ocr else None
    return columns | {"text_layer": as_text(lines, is_drawn=True), "layer_lines": layer_lines}


def render_frame(content: bytes, number: int) -> Rendered:
    try:
        return decode(content, number - 1), {}
    except BadPage as error:
        return error


def to_row(rendered: Rendered) -> Row:
    if isinstance(rendered, BadPage):
        return facts.fault(rendered)
    image, text = rendered
    png, grey = to_png(image), image.convert("L")
    looks = {"fingerprint": fingerprint(grey), "contrast": contrast(grey)}
    return {"page_id": content_id(png), **looks, **text, "image": {"bytes": png}}


def contrast(grey: Image.Image) -> int:
    """In a small copy without its edges, which leaves out the specks and the shadows of a scan."""
    levels = np.asarray(grey.resize((CONTRAST_SIDE,) * 2, Image.Resampling.BOX))[EDGE:-EDGE, EDGE:-EDGE]
    return int(np.ptp(levels))


def rendered_rows(dpi: int, pages: Sequence[DocumentPage]) -> list[Row]:
    return list(map(to_row, render(pages, dpi)))


def renderer(dpi: int) -> AbstractContextManager[Worker]:
    def compute(pages: list[DocumentPage]) -> list[Row]:
        runs = (pages[first : first + PAGES_PER_TASK] for first in range(0, len(pages), PAGES_PER_TASK))
        return list(chain.from_iterable(in_processes(partial(rendered_rows, dpi), runs, 1)))

    return nullcontext(Worker(compute, 8 * PAGES_PER_TASK * cores()))


def rendered_pages(cache: Path, dpi: int) -> SavedResults:
    libraries = ["opencv-python-headless", "rapidocr", "onnxruntime", "pyspellchecker", "regex"]
    signature = {"version": VERSION, "dpi": dpi, "longest_side": LONGEST_RENDERED_SIDE, "pdfium": PDFIUM}
    signature |= {"fonts": installed_fonts(), **facts.SIGNATURE, **signature_of([pdf, ocr], libraries)}
    return SavedResults(cache, "pdf_pages", signature, COLUMNS)


def render_pages(cache: Path, pages: Mapping[str, DocumentPage], dpi: int) -> SavedResults:
    saved = rendered_pages(cache, dpi)
    in_order = dict(sorted(pages.items(), key=lambda item: item[1]))
    fill(saved, in_order, partial(renderer, dpi), "Rendering PDFs", "pages", "cpus")
    return saved
