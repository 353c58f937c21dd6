"""What the tables know of a page: its id, and either its fingerprint or why it cannot be used."""

import pyarrow as pa

from python_steps.cache import Row
from python_steps.pages.images import MOST_PIXELS, BadPage, content_id, decode_grey
from python_steps.pages.likeness import BANDS, THUMBNAIL_SIDE, fingerprint

RECIPE = {"fingerprint_bands": BANDS, "most_pixels": MOST_PIXELS}
FACTS = {"page_id": pa.string(), "fingerprint": pa.list_(pa.uint32()), "defect": pa.string(), "reason": pa.string()}


def examine(content: bytes) -> Row:
    """Decodes the whole image, so that a damaged one shows now and not in a trainer."""
    try:
        return {"page_id": content_id(content), "fingerprint": fingerprint(decode_grey(content, 2 * THUMBNAIL_SIDE))}
    except BadPage as error:
        return {"page_id": content_id(content), **fault(error)}


def fault(error: BadPage) -> Row:
    return {"defect": error.defect, "reason": str(error)}
