"""Which pages are the same, and which are a benchmark's, on forms whose pages differ in one small digit."""

import random
import shutil
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from itertools import combinations

import numpy as np
import pyarrow as pa
import pytest
from builds import Build
from PIL import Image

from benchmarks.disguises import DISGUISES, Sheet, jpeg, resized, scanned, statement, statements
from benchmarks.near_copies import UP_TO_COPIES, File, write
from python_steps.cache.signatures import signature_of
from python_steps.demo.canvas import FONTS, Canvas, to_pdf
from python_steps.demo.pages import Author
from python_steps.pages import facts, fingerprints
from python_steps.pages.images import decode, to_png
from python_steps.steps.copies.benchmark_page import fit, measures
from python_steps.steps.copies.crowds import Crowd, search
from python_steps.steps.copies.overlay import SKETCH_PIXELS, Sketch
from python_steps.steps.copies.pictures import within
from python_steps.steps.copies.same_page import differences

KINDS = [kind for kind in DISGUISES if shutil.which("pdftoppm") or "Poppler" not in kind]


def sheets_of(path, canvases):
    path.write_bytes(to_pdf(canvases))
    return [Sheet(path, at + 1) for at in range(len(canvases))]


def with_total(total, font="sans", colour="black"):
    page = statement(1, [12_345] * 12)
    page.text(300, 500, f"Total {total}", 8, colour, font)
    return page


def chart(colour):
    page = Canvas(612, 792, "white")
    for at, height in enumerate([120, 260, 190]):
        page.box(100 + 140 * at, 500 - height, 90, height, colour)
    page.text(100, 530, "Orders by region", 10, "black")
    return page


def dark_slide(words):
    page = Canvas(720, 405, "#101820")
    page.text(60, 200, words, 30, "white", "bold")
    page.box(0, 380, 720, 25, "#c03020")
    return page


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """Sixty statements. Each disguise is once on the benchmark's side, and once on that of the data."""
    folder, lot = tmp_path_factory.mktemp("copies"), random.Random(0)
    forms = sheets_of(folder / "forms.pdf", statements(60, False, lot))
    slides = sheets_of(folder / "slides.pdf", [dark_slide("Results for May"), dark_slide("Results for June")])

    def file(sheet, kind=""):
        content = DISGUISES[kind](sheet, lot) if kind else to_png(sheet.by_pdfium())
        return File(f"{sheet.pdf.stem} {sheet.number}", kind, content)

    lot.shuffle(forms)
    in_data, in_benchmark, others = forms[: len(KINDS)], forms[len(KINDS) : 2 * len(KINDS)], forms[2 * len(KINDS) :]
    data = [*map(file, in_data, KINDS), *map(file, [*in_benchmark, *others, slides[1]])]
    data += [file(others[0], "Resized to 60%, JPEG 70"), *(file(slides[0], kind) for kind in KINDS)]
    data += [File("odd", "", to_png(Image.new("RGB", size, "white"))) for size in [(1, 1), (3000, 2), (2, 3000)]]
    held_out = [*map(file, in_benchmark, KINDS), *map(file, [*in_data, slides[0]])]
    held_out += [File("odd", "", to_png(Image.new("RGB", size, "white"))) for size in [(1, 2), (2000, 3)]]

    build = Build(folder / "home", "custom")
    build.pages, build.held_out = write(folder / "data", data).to_pylist(), write(folder / "test", held_out).to_pylist()
    build.dbt(*UP_TO_COPIES, settings={"data": [folder / "data"], "benchmarks": [folder / "test"], "model_set": "cpu"})
    build.copied = f"forms {others[0].number}"
    return build


def test_every_copy_of_a_benchmark_page_is_kept_out_and_no_other_page_of_its_form(built):
    matched = dict(built.sql("select page_id, benchmark_page_id from leaked_pages"))
    held_out = {page["page"] for page in built.held_out}
    copies = [page for page in built.pages if page["page"] in held_out and page["page"] != "odd"]
    assert [page for page in copies if page["page_id"] not in matched] == []

    # Poppler draws with the machine's fonts. In another typeface, some wrong digits fit as well as the right one.
    legible = {page["page_id"] for page in built.held_out if "Poppler" not in page["kind"]}
    others = [page for page in built.pages if page["page"] not in held_out and not page["kind"]]
    assert len(others) > 30
    assert [page for page in others if matched.get(page["page_id"]) in legible] == []
    assert sum(page["page_id"] in matched for page in others) < len(others) / 3


def test_a_resized_form_is_found_in_its_crowd_and_no_two_forms_are_merged(built):
    page_of = {page["page_id"]: page["page"] for page in built.pages}
    groups = [
        set(map(page_of.get, ids)) for (ids,) in built.sql("select list(page_id) from copy_groups group by copy_group")
    ]
    assert {built.copied} in groups
    assert all(len(group) == 1 for group in groups)


@pytest.fixture
def is_same(run_model):
    def judge(one, other):
        row = {"page_id": "a", "other_page_id": "b", **differences(np.asarray(one), np.asarray(other))}
        return bool(run_model("same_pages", page_differences=pa.Table.from_pylist([row])))

    return judge


@pytest.mark.parametrize("font", ["sans", "serif"])
@pytest.mark.parametrize("dpi", [72, 150])
def test_one_8_pt_digit_makes_another_page_at_any_size(tmp_path, is_same, font, dpi):
    sheets = sheets_of(tmp_path / "a.pdf", [with_total(f"1,2{digit}4.00", font) for digit in "03568"])
    for one, other in combinations([sheet.by_pdfium(dpi) for sheet in sheets], 2):
        assert not is_same(one, other)
        assert not any(is_same(one, decode(jpeg(resized(other, scale), 70))) for scale in (0.6, 0.3))


@pytest.mark.parametrize(
    "pages",
    [
        (chart("#d02020"), chart("#208020")),
        (chart("#dde8ff"), chart("#ddffe8")),
        (with_total("1,234.00", colour="#c00000"), with_total("1,234.00", colour="#008000")),
        (with_total("1,234.00"), with_total("-1,234.00")),
    ],
    ids=["red and green", "pale fills", "small print", "a sign"],
)
def test_a_colour_or_a_sign_makes_another_page(tmp_path, is_same, pages):
    one, other = (sheet.by_pdfium() for sheet in sheets_of(tmp_path / "a.pdf", pages))
    assert not is_same(one, other)
    assert not is_same(one, decode(jpeg(resized(other, 0.6), 70)))
    assert is_same(one, decode(jpeg(resized(one, 0.6), 70)))


@pytest.mark.parametrize("scale", [1, 0.6, 0.5, 2])
@pytest.mark.parametrize("resampling", [Image.Resampling.LANCZOS, Image.Resampling.BILINEAR])
def test_a_resized_jpeg_is_the_same_page_and_a_grey_one_is_not(tmp_path, is_same, scale, resampling):
    [sheet] = sheets_of(tmp_path / "a.pdf", [with_total("1,234.00")])
    page = sheet.by_pdfium() if scale > 1 else Author(0).page().canvas.to_image()
    copy = page.resize((round(page.width * scale), round(page.height * scale)), resampling)
    assert is_same(page, decode(jpeg(copy, 75)))
    assert not is_same(page, copy.convert("L"))


def test_thousands_of_files_with_the_same_pixels_form_one_group(run_model):
    ids = [f"{at:04}" for at in range(3000)]
    same = pa.table({"page_id": ids[:1] * 2999, "other_page_id": ids[1:], "is_identical": [True] * 2999})
    assert [row["copy_group"] for row in run_model("copy_groups", same_pages=same)] == ["0000"] * 3000


def test_the_pages_of_one_form_are_one_crowd_and_not_millions_of_pairs(run_model):
    rng = np.random.default_rng(0)
    bands = rng.integers(2**32, size=(3000, 16), dtype=np.uint32)
    bands[:2000] = bands[0] ^ (rng.random((2000, 16)) < 0.3) << rng.integers(4, size=(2000, 16))
    bands[2001] = bands[2000] ^ np.array([1] * 15 + [0], np.uint32)
    ids = {"page_id": [f"{at:04}" for at in range(3000)]}
    compared = pa.table(ids | {"page_key": range(1, 3001)} | {f"band_{at + 1}": bands[:, at] for at in range(16)})
    pages = pa.table(ids | dict.fromkeys(["path", "file_row", "image_column", "image_index"], [0] * 3000))
    run_model("fingerprint_buckets", fetch=False, compared_pages=compared)
    crowded = run_model("crowded_pages", pages=pages)
    assert sorted((row["crowd"], row["page_id"]) for row in crowded) == [("1.0", id_) for id_ in ids["page_id"][:2000]]
    nearest = pa.table({"page_id": ["0000"] * 3, "other_page_id": ["0000", "0001", "0002"], "distance": [0, 3, 30]})
    candidates = run_model("copy_candidates", nearest_in_crowds=nearest)
    assert sorted(tuple(row.values()) for row in candidates) == [("0000", "0001"), ("2000", "2001")]


@pytest.fixture
def leaks(run_model):
    """The places of those pages that are taken for the benchmark's."""

    def sketch(page):
        return Sketch(within(np.asarray(page), SKETCH_PIXELS))

    def judge(benchmark, pages):
        measured = measures([fit(sketch(benchmark), sketch(page)) for page in pages])
        rows = [row | {"page_id": str(at), "benchmark_page_id": "b"} for at, row in enumerate(measured)]
        benchmark_pages = pa.table({"page_id": ["b"], "origin": [""]})
        leaked = run_model(
            "leaked_pages", benchmark_differences=pa.Table.from_pylist(rows), benchmark_pages=benchmark_pages
        )
        return sorted(int(row["page_id"]) for row in leaked if row["page_id"] != "b")

    return judge


def test_among_scans_of_one_form_only_that_of_the_benchmark_page_is_kept_out(tmp_path, leaks):
    lot = random.Random(0)
    pages = [sheet.by_pdfium() for sheet in sheets_of(tmp_path / "a.pdf", statements(16, True, lot))]
    assert leaks(pages[3], [Image.open(BytesIO(scanned(page, lot))) for page in pages]) == [3]


@pytest.fixture
def in_two_typefaces(tmp_path, monkeypatch):
    """Slanted letters are as wide as upright ones, like those of a renderer that lacks a font."""

    def draw(canvases):
        upright = sheets_of(tmp_path / "upright.pdf", canvases)
        monkeypatch.setitem(FONTS, "sans", "Helvetica-Oblique")
        monkeypatch.setitem(FONTS, "bold", "Helvetica-BoldOblique")
        slanted = sheets_of(tmp_path / "slanted.pdf", canvases)
        return [sheet.by_pdfium() for sheet in upright], [sheet.by_pdfium() for sheet in slanted]

    return draw


def test_other_forms_in_the_benchmarks_typeface_do_not_clear_its_copy_in_another(in_two_typefaces, leaks):
    upright, slanted = in_two_typefaces(statements(16, True, random.Random(0)))
    assert leaks(slanted[5], slanted[:3] + upright[3:]) == [5]


def test_a_few_forms_in_another_typeface_do_not_hide_the_fields(in_two_typefaces):
    upright, slanted = in_two_typefaces(statements(40, False, random.Random(0)))
    members = {f"b{at}": (slanted if at < 3 else upright)[at] for at in range(20)}
    seekers = {f"s{at}": (slanted if 3 <= at < 6 else upright)[at] for at in range(40)}
    pictures = {name: within(np.asarray(page), SKETCH_PIXELS) for name, page in (members | seekers).items()}
    with ThreadPoolExecutor() as threads:
        found = sorted(search(pictures, threads, Crowd([*members], [*seekers])), key=lambda row: row["distance"])
    for at in range(6):
        assert f"s{at}" in [row["page_id"] for row in found if row["other_page_id"] == f"b{at}"][:8]


def test_a_heading_in_another_typeface_is_a_copy_and_other_words_are_not(in_two_typefaces, leaks):
    upright, slanted = in_two_typefaces([dark_slide("Results for May"), dark_slide("Results for June")])
    assert leaks(upright[0], slanted[:1]) == [0]
    assert leaks(upright[0], slanted[1:]) == []


def test_a_table_with_other_figures_throughout_is_another_page(tmp_path, leaks):
    def table(lot):
        page = Canvas(612, 792, "white")
        for row in range(50):
            page.text(50, 60 + 13 * row, f"Branch office number {row} in the northern district", 8, "black")
            for column in range(6):
                page.text(260 + 50 * column, 60 + 13 * row, f"{lot.randrange(10**6, 10**7)}", 8, "black")
        return page

    pages = [
        sheet.by_pdfium() for sheet in sheets_of(tmp_path / "a.pdf", [table(random.Random(at)) for at in range(2)])
    ]
    assert leaks(pages[0], [resized(pages[0], 0.6), pages[1]]) == [0]


@pytest.mark.parametrize("weights", [(1 / 3, 1 / 3, 1 / 3), (0.2126, 0.7152, 0.0722)])
def test_a_grey_copy_is_kept_out_however_its_colours_were_weighed(tmp_path, leaks, weights):
    canvas = with_total("1,234.00")
    canvas.box(300, 520, 30, 20, "#00d0ff")
    canvas.box(310, 525, 10, 10, "#ff0000")
    [page] = (sheet.by_pdfium() for sheet in sheets_of(tmp_path / "a.pdf", [canvas]))
    grey = page.convert("L", (*weights, 0))
    assert leaks(page, [grey]) == leaks(grey, [page]) == [0]


def test_a_blank_page_or_other_words_are_no_copy_of_a_slide_with_little_on_it(leaks):
    slide = dark_slide("Thank you").to_image()
    assert leaks(slide, [Image.new("RGB", slide.size, "white"), dark_slide("Any questions?").to_image(), slide]) == [2]


def test_the_key_of_fingerprints_holds_each_of_their_constants(monkeypatch):
    assert signature_of([fingerprints], []).items() <= facts.SIGNATURE.items()
    monkeypatch.setattr(fingerprints, "FREQUENCIES", 12)
    assert not signature_of([fingerprints], []).items() <= facts.SIGNATURE.items()


def test_fingerprints_are_joined_by_hash_and_never_pair_by_pair(demo, run_model):
    bands = ", ".join(f"(hash(range, {band}) >> 32)::uinteger as band_{band}" for band in range(1, 33))
    run_model.connection.execute(f"""
        create table compared_pages as
        select range::varchar as page_id, range::int as page_key, {bands} from range(160000);
        create table benchmark_views as
        select page_id, page_key as view, page_key // 14 as crowd, columns('band_.*') from compared_pages limit 24500
    """)
    [(_, plan)] = run_model.connection.execute(f"explain (format json) {demo.compiled['suspect_pages']}").fetchall()
    assert "HASH_JOIN" in plan
    assert "NL_JOIN" not in plan and "NESTED_LOOP" not in plan
