"""What the tables know of a page: its id, and either its fingerprint or why it cannot be used."""

import pyarrow as pa

from python_steps.cache import Row
from python_steps.pages.images import MOST_PIXELS, BadPage, as_seen, content_id, in_grey, opened
from python_steps.pages.likeness import BANDS, THUMBNAIL_SIDE, fingerprint
from python_steps.pages.plain_png import plain_png

RECIPE = {"fingerprint_bands": BANDS, "most_pixels": MOST_PIXELS}
FACTS = {"page_id": pa.string(), "fingerprint": pa.list_(pa.uint32()), "defect": pa.string(), "reason": pa.string()}


def examine(content: bytes) -> Row:
    """Decodes the whole image, so that a damaged one shows now and not in a trainer."""
    try:
        with opened(content) as header:
            plain = plain_png(header, content)
            grey = as_seen(plain, "L") if plain else in_grey(header, 2 * THUMBNAIL_SIDE)
        return {"page_id": content_id(content), "fingerprint": fingerprint(grey)}
    except BadPage as error:
        return {"page_id": content_id(content), **fault(error)}


def examine_all(images: list[bytes | None]) -> list[Row]:
    return [examine(image) if image else {} for image in images]


def fault(error: BadPage) -> Row:
    return {"defect": error.defect, "reason": str(error)}
