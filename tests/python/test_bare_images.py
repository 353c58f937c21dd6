"""An exported image is its pixels, without loss, and nothing else."""

import struct
from io import BytesIO
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageCms, ImageOps, PngImagePlugin
from test_pages import png_of, saved

from python_steps.pages.bare import for_export
from python_steps.pages.facts import examine
from python_steps.pages.images import decode
from python_steps.steps.report.page_files import picture

SECRET = b"/home/ada/passport"
PAGE, OTHER = (Image.fromarray(np.random.default_rng(seed).integers(0, 256, (40, 60, 3), np.uint8)) for seed in (0, 1))
SRGB = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
RED_FOR_BLUE = SRGB.replace(b"rXYZ", b"----").replace(b"bXYZ", b"rXYZ").replace(b"----", b"bXYZ")


def notes(orientation=1):
    exif, texts = Image.Exif(), PngImagePlugin.PngInfo()
    exif[0x0112], exif[0x013B] = orientation, SECRET.decode()
    exif.get_ifd(0x8825)[2] = (48.0, 51.0, 30.0)
    texts.add_text("Source", SECRET.decode())
    texts.add_itxt("Comment", SECRET.decode(), zip=True)
    texts.add(b"prVt", SECRET, after_idat=True)
    return {"exif": exif.tobytes(), "xmp": SECRET, "comment": SECRET, "pnginfo": texts, "icc_profile": SRGB + SECRET}


def pixels(content):
    return np.asarray(ImageOps.exif_transpose(Image.open(BytesIO(content))).convert("RGB"))


@pytest.mark.parametrize("orientation", [1, 2, 6])
@pytest.mark.parametrize(
    ("file_format", "frames"), [*product(["MPO", "PNG", "GIF", "TIFF", "WEBP"], [1, 2]), ("AVIF", 1)]
)
def test_only_the_first_frames_pixels_are_exported(file_format, frames, orientation):
    options = {"save_all": True, "append_images": [OTHER.copy()]} if frames > 1 else {}
    content = saved(PAGE.copy(), file_format, **options, **notes(orientation)) + SECRET
    exported = for_export(content)
    image = Image.open(BytesIO(exported))
    assert np.array_equal(image.convert("RGB"), pixels(content))
    assert getattr(image, "n_frames", 1) == 1
    assert not image.getexif()
    assert not image.info.keys() & {"icc_profile", "xmp", "comment", "Comment", "Source", "mp"}
    assert SECRET not in exported


@pytest.mark.parametrize("options", [{}, {"progressive": True}, {"restart_marker_blocks": 2}, {"keep_rgb": True}])
def test_a_jpeg_loses_its_notes_and_thumbnails_and_is_not_encoded_again(options):
    plain, small = saved(PAGE, "JPEG", **options), saved(OTHER, "JPEG")
    noted = saved(PAGE, "JPEG", **options, **notes())
    embedded = b"\xff\xed" + struct.pack(">H", len(small) + 2) + small
    late_comment = b"\xff\xfe" + struct.pack(">H", len(SECRET) + 2) + SECRET
    assert for_export(noted[:2] + embedded + noted[2:-2] + late_comment + noted[-2:] + small) == plain


def test_a_jfif_header_loses_its_thumbnail():
    plain = saved(PAGE, "JPEG")
    header = b"\xff\xe0" + struct.pack(">H", 16 + 18) + plain[6:18] + b"\6\1" + SECRET
    assert for_export(plain[:2] + header + plain[20:]) == plain


@pytest.mark.parametrize("file_format", ["PNG", "WEBP"])
def test_a_png_or_webp_is_not_encoded_again(file_format):
    assert for_export(saved(PAGE, file_format, **notes())) == saved(PAGE, file_format)


def test_a_rotation_that_follows_the_pixels_of_a_png_is_applied():
    plain = saved(PAGE)
    content = png_of(plain[16:29], plain[41:-16], b"eXIf" + notes(6)["exif"][6:])
    assert np.array_equal(pixels(for_export(content)), PAGE.rotate(-90, expand=True))


@pytest.mark.parametrize(("file_format", "options"), [("PNG", {}), ("WEBP", {"lossless": True, "exact": True})])
def test_colour_under_transparent_pixels_is_gone(file_format, options):
    hidden = PAGE.copy()
    hidden.putalpha(0)
    assert (np.asarray(Image.open(BytesIO(for_export(saved(hidden, file_format, **options))))) == 255).all()


@pytest.mark.parametrize("mode", ["RGB", "RGBA", "P"])
def test_a_colour_profile_is_applied(mode):
    content = saved(Image.new("RGB", (4, 4), "red").convert(mode), icc_profile=RED_FOR_BLUE)
    assert decode(content).getpixel((0, 0)) == tuple(pixels(for_export(content))[0, 0]) == (0, 0, 255)


def test_a_damaged_colour_profile_is_ignored():
    assert for_export(saved(PAGE, icc_profile=SECRET)) == saved(PAGE)


def test_a_picture_of_the_report_holds_one_chunk_of_pixels():
    webp = picture(saved(PAGE, "JPEG", **notes()))
    assert (webp[12:16], len(webp)) == (b"VP8 ", 20 + int.from_bytes(webp[16:20], "little"))


def test_a_heic_photo_is_refused_with_what_to_do():
    facts = examine((Path(__file__).parent / "cases" / "heic_photo" / "receipt.heic").read_bytes())
    assert facts["reason"] == "HEIC cannot be read, so convert it to JPEG or PNG"
