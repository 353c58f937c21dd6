"""The folder beside the report, which holds each page's picture and text. The report loads them as it shows them."""

import json
import re
from collections.abc import Collection, Mapping
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from itertools import groupby
from pathlib import Path

from PIL import Image

from python_steps.pages.images import decode
from python_steps.pages.locations import Location, page_loader
from python_steps.pages.store import page_store
from python_steps.runtime.hardware import cores
from python_steps.runtime.mapped import release_mapped
from python_steps.runtime.progress import progress_bar

FOLDER = "report_pages"
OUR_NAMES = re.compile(r"([0-9a-f]{32}\.webp|texts-[0-9a-f]{2}\.js)(\.tmp)?")
MOST_PIXELS, LONGEST_SIDE = 3_000_000, 16_000  # a page at 150 dpi stays as it is, and WebP takes no longer side
ENCODING = {"quality": 60, "method": 0}
LONGEST_TEXT = 20_000
BATCH_PAGES = 32


def picture(content: bytes) -> bytes:
    page = decode(content)
    page.info = {}  # or the encoder may copy notes from the file
    scale = min((MOST_PIXELS / page.width / page.height) ** 0.5, LONGEST_SIDE / max(page.size))
    page.thumbnail((max(page.width * scale, 1), max(page.height * scale, 1)), Image.Resampling.BICUBIC)
    page.save(file := BytesIO(), "WEBP", **ENCODING)
    return file.getvalue()


def write_pictures(folder: Path, cache: Path, pages: Mapping[str, Location]) -> list[Path]:
    """A picture is named by its page's content, so one that is there stays."""
    paths = {page_id: folder / f"{page_id}.webp" for page_id in pages}
    missing = [pages[page_id] for page_id, path in paths.items() if not (path.is_file() and path.stat().st_size)]
    if not missing:
        return list(paths.values())

    # To read one page from a source can mean reading a whole row group, so gathered pages come from the store.
    store = page_store(cache)
    with (
        ThreadPoolExecutor(cores()) as threads,
        page_loader(picture) as from_sources,
        progress_bar("Drawing the report's pages", len(pages), "pages", len(pages) - len(missing)) as bar,
    ):
        for first in range(0, len(missing), BATCH_PAGES * cores()):
            batch = missing[first : first + BATCH_PAGES * cores()]
            gathered = [page for page in batch if page.page_id in store]
            others = [page for page in batch if page.page_id not in store]
            drawn = threads.map(picture, (store.value(page.page_id, "image") for page in gathered))
            for page, content in zip([*gathered, *others], [*drawn, *from_sources(others)], strict=True):
                write_whole(paths[page.page_id], content)
            release_mapped()
            bar.update(len(batch))
    return list(paths.values())


def write_texts(folder: Path, texts: Mapping[str, str | None]) -> list[Path]:
    """As scripts, the only text that a page on disk may load. One holds the pages whose ids start alike."""
    paths = []
    for start, page_ids in groupby(sorted(texts), lambda page_id: page_id[:2]):
        part = {page_id: (texts[page_id] or "")[:LONGEST_TEXT] for page_id in page_ids}
        paths.append(folder / f"texts-{start}.js")
        write_whole(paths[-1], f"Object.assign(texts, {json.dumps(part)});".encode())
    return paths


def write_whole(path: Path, content: bytes) -> None:
    draft = path.with_name(f"{path.name}.tmp")
    draft.unlink(missing_ok=True)
    draft.write_bytes(content)
    draft.replace(path)


def remove_others(folder: Path, kept: Collection[Path]) -> None:
    """Of those that an earlier report wrote."""
    for path in set(folder.iterdir()).difference(kept):
        if OUR_NAMES.fullmatch(path.name):
            path.unlink()
