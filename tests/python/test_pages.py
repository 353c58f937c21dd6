from io import BytesIO

import numpy as np
import pyarrow as pa
import pytest
from PIL import Image

from python_steps.demo.files import write_shards
from python_steps.errors import BuildError
from python_steps.ocr import read_page_texts
from python_steps.pages.images import content_id, decode, for_export
from python_steps.pages.locations import Location, PageReader, page_loader
from python_steps.pages.store import gather_pages


def saved(image, file_format="PNG", **options):
    file = BytesIO()
    image.save(file, file_format, **options)
    return file.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        saved(Image.new("CMYK", (4, 4)), "JPEG"),
        saved(Image.new("P", (4, 4)), "GIF"),
        saved(Image.new("RGBA", (4, 4), (1, 2, 3, 255))),
    ],
)
def test_an_image_that_a_trainer_reads_well_keeps_its_bytes(content):
    assert for_export(content) == content


@pytest.mark.parametrize(
    ("content", "seen"),
    [
        (saved(Image.new("RGBA", (4, 4), (0, 0, 0, 0))), 255),
        (saved(Image.new("LA", (4, 4), (0, 128))), 127),
        (saved(Image.new("P", (4, 4)), "GIF", transparency=0), 255),
        (saved(Image.fromarray(np.full((4, 4), 0x4000, np.uint16))), 0x40),
        (saved(Image.fromarray(np.full((4, 4), 0x4000, np.uint16)), transparency=0x4000), 255),
    ],
)
def test_models_and_trainers_see_what_a_person_sees(content, seen):
    assert decode(content).getpixel((0, 0)) == (seen,) * 3
    assert Image.open(BytesIO(for_export(content))).convert("RGB").getpixel((0, 0)) == (seen,) * 3


def test_a_rotated_photograph_is_seen_upright():
    exif = Image.Exif()
    exif[0x0112] = 6
    assert decode(saved(Image.new("RGB", (8, 4)), "JPEG", exif=exif)).size == (4, 8)


@pytest.mark.parametrize("suffix", ["parquet", "arrow"])
def test_pages_are_found_in_a_shard_in_any_order(tmp_path, suffix):
    def image(row, index):
        return f"{row}/{index}".encode()

    rows = [{"images": [{"bytes": image(row, index)} for index in range(2)]} for row in range(50)]
    write_shards(tmp_path, "{}." + suffix, rows)
    [path] = tmp_path.iterdir()
    places = [(0, 1), (8, 0), (8, 1), (31, 1), (49, 0), (7, 0)]
    wanted = [Location(str(path), *place, content_id(image(*place))) for place in places]
    assert list(map(PageReader(wanted).read, wanted)) == [image(*place) for place in places]


@pytest.mark.parametrize(("page", "fault"), [(b"other bytes", "changed after"), (b"junk", "not a readable image")])
def test_a_changed_or_unreadable_page_is_named(tmp_path, page, fault):
    (tmp_path / "page.png").write_bytes(b"junk")
    wanted = [Location(str(tmp_path / "page.png"), -1, 0, content_id(page))]
    with page_loader(wanted, decode) as load, pytest.raises(BuildError, match=f"page.png.* {fault}"):
        load(wanted)


def test_ocr_takes_images_of_any_shape(tmp_path, settings_with):
    rows = []
    for at, size in enumerate([(1, 1), (3000, 2), (2, 3000)]):
        (path := tmp_path / f"{at}.png").write_bytes(saved(Image.new("RGB", size, "white")))
        rows.append({"page_id": content_id(path.read_bytes()), "path": str(path), "file_row": -1, "image_index": 0})
    pages = gather_pages(settings_with(), pa.Table.from_pylist(rows))
    assert read_page_texts(settings_with(), pages)["ocr_text"].to_pylist() == ["", "", ""]
