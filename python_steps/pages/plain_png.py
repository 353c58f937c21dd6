"""Decodes the commonest kind of page, a PNG of 8-bit colour, about twice as fast as Pillow."""

import numpy as np
from PIL import Image, ImageFile

from python_steps.pages.images import as_seen, in_grey, opened

LAYOUTS = {"RGB": "rgb", "RGBA": "rgba"}


def decode_grey_quickly(content: bytes, least_side: int) -> Image.Image:
    """`decode_grey` for worker processes. Threads would wait for each other, since kornia-rs holds their lock."""
    with opened(content) as header:
        plain = plain_png(header, content)
        return as_seen(plain, "L") if plain else in_grey(header, least_side)


def plain_png(header: ImageFile.ImageFile, content: bytes) -> Image.Image | None:
    """The pixels, in grey unless they have an alpha channel. None if Pillow has to interpret or to judge the file."""
    from deflate import zlib_decompress
    from kornia_rs import imgproc, io

    if header.format != "PNG" or not header.tile or "transparency" in header.info:
        return None
    layout = LAYOUTS.get(str(header.tile[0].args))
    compressed = last_chunks(content, header.tile[0].offset - 8)
    # The PNG class's own getexif would decode the image. This one keeps its answer, so nothing may follow the pixels.
    if not layout or not compressed or Image.Image.getexif(header):
        return None
    try:
        # kornia-rs skips the checksum of the inflated rows, on which a trainer's Pillow would fail.
        zlib_decompress(compressed, header.height * (1 + header.width * len(layout)))
        pixels = io.decode_image_png_u8(content, (header.height, header.width), layout)
    except Exception:  # kornia-rs raises no narrower kind
        return None
    return Image.fromarray(np.asarray(imgproc.gray_from_rgb(pixels))[..., 0] if layout == "rgb" else pixels)


def last_chunks(content: bytes, at: int) -> bytes | None:
    """The data of the image chunks from `at` on, if only the end follows. A chunk is: length, name, data, checksum."""
    parts = []
    while content.startswith(b"IDAT", at + 4):
        end = at + 8 + int.from_bytes(content[at : at + 4])
        parts.append(content[at + 8 : end])
        at = end + 4
    return b"".join(parts) if content.startswith(b"IEND", at + 4) else None
