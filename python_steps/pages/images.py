"""One page image: its id, how a person sees it, and the bytes that a trainer gets."""

import hashlib
from io import BytesIO

import numpy as np
from PIL import Image, ImageOps

# What Pillow raises for bytes that are no image, a cut-off one, or one past its pixel limit.
UNREADABLE = (OSError, SyntaxError, ValueError, Image.DecompressionBombError)


def content_id(content: bytes | memoryview) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


def decode(content: bytes) -> Image.Image:
    """The page in RGB as a person sees it: upright, transparency on white, 16 bits scaled to 8."""
    image = ImageOps.exif_transpose(Image.open(BytesIO(content)))
    if is_deep(image):
        image = to_8_bits(image)
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image.convert("RGB")


def for_export(content: bytes) -> bytes:
    """The same bytes, unless a trainer's `convert("RGB")` would spoil them."""
    image = Image.open(BytesIO(content))
    see_through = image.has_transparency_data and image.convert("RGBA").getchannel("A").getextrema() != (255, 255)
    return to_png(decode(content)) if is_deep(image) or see_through else content


def padded_to_aspect(image: Image.Image, longest: int) -> Image.Image:
    """On white, with neither side over `longest` times the other. Several models refuse a thin strip."""
    short = max(image.size) // longest
    if min(image.size) >= short:
        return image
    return ImageOps.expand(image, (0, 0, max(short - image.width, 0), max(short - image.height, 0)), "white")


def to_png(image: Image.Image) -> bytes:
    file = BytesIO()
    image.save(file, "PNG", compress_level=3, icc_profile=None)
    return file.getvalue()


def is_deep(image: Image.Image) -> bool:
    return image.mode.startswith("I")


def to_8_bits(image: Image.Image) -> Image.Image:
    levels = np.asarray(image)
    grey = (levels.clip(0, 65535) >> 8).astype(np.uint8)
    if "transparency" in image.info:
        grey[levels == image.info["transparency"]] = 255
    return Image.fromarray(grey)
