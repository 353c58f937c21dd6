"""How alike two pages look: a fingerprint to shortlist by, and a comparison of the pixels to confirm."""

import hashlib
from functools import cache

import numpy as np
from PIL import Image

BANDS = 16  # of 32 bits each
THUMBNAIL_SIDE = 64
FREQUENCIES = 16
MINIATURE_SIDE = 768
BLUR = 1.2  # pixels: enough to hide JPEG noise and a change of resampling, but not a changed digit


@cache
def projections() -> tuple[np.ndarray, np.ndarray]:
    """The low frequencies of a cosine transform, and a fixed random direction among them for each bit."""
    steps = np.arange(FREQUENCIES)
    cosines = np.cos(np.pi * steps[:, None] * (np.arange(THUMBNAIL_SIDE) + 0.5) / THUMBNAIL_SIDE)
    # Margins and columns, which unrelated pages share, lie in the lowest frequencies, so those count least.
    weights = np.hypot(steps[:, None], steps).ravel() + 0.02
    noise = hashlib.shake_128(b"vdrforge").digest(BANDS * 32 * FREQUENCIES**2)
    directions = np.frombuffer(noise, np.uint8).reshape(BANDS * 32, -1) - 127.5
    return cosines.astype(np.float32), (directions * weights).astype(np.float32)


def fingerprint(grey: Image.Image) -> list[int]:
    """Each bit tells on which side of a random plane the page lies, so few bits differ between copies."""
    cosines, directions = projections()
    levels = np.asarray(grey.resize((THUMBNAIL_SIDE,) * 2, Image.Resampling.BILINEAR, reducing_gap=3), np.float32)
    spectrum = cosines @ (levels + 64) @ cosines.T  # on a blank page the constant outweighs the noise
    return np.packbits(np.einsum("ij,j", directions, spectrum.ravel()) > 0).view("<u4").tolist()


def miniature(grey: Image.Image) -> Image.Image:
    grey.thumbnail((MINIATURE_SIDE,) * 2, Image.Resampling.LANCZOS, reducing_gap=None)
    return grey


def difference(one: Image.Image, other: Image.Image) -> float:
    """In grey levels, where two miniatures differ most. A mean would miss the one number that sets two tables apart."""
    import cv2

    size = min(one.width, other.width), min(one.height, other.height)
    first, second = (np.asarray(image.resize(size, Image.Resampling.BICUBIC), np.float32) for image in (one, other))
    return float(np.abs(cv2.GaussianBlur(first - second, (0, 0), BLUR)).max())
