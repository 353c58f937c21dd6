"""`dbt build --target custom` on a folder as a user would have it."""

import csv
import io

import datasets
import pytest
from builds import Build
from PIL import Image

from python_steps.demo.canvas import to_pdf
from python_steps.demo.pages import Author

AWKWARD_NAME = "O'Brien [2024] a=b {{ x }} é"
AWKWARD_QUERY = 'Robert\'); drop table pool; -- {{ 1 + 1 }} "why",\nnot?'


def write_pairs(folder, rows):
    folder.mkdir(exist_ok=True)
    with (folder / "pairs.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, ["query", "file", "page", "lang", "id", "text"])
        writer.writeheader()
        writer.writerows(rows)
    return folder


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    folder, author = tmp_path_factory.mktemp("own") / AWKWARD_NAME, Author(seed=1)
    folder.mkdir()
    pages, german = author.pages(8), author.page("de")
    (folder / "report.pdf").write_bytes(to_pdf([page.canvas for page in pages[:4]]))
    (folder / "excerpt.pdf").write_bytes(to_pdf([pages[1].canvas]))
    for at, page in enumerate([*pages[4:], german]):
        page.canvas.to_image().save(folder / f"{at}.jpg")
    Image.new("RGBA", (200, 200), (0, 0, 0, 0)).save(folder / "blank.png")
    rows = [
        *({"query": pages[at].questions[0], "file": "report.pdf", "page": at + 1, "id": f"00{at}"} for at in range(4)),
        {"query": pages[1].questions[0].upper(), "file": "excerpt.pdf", "id": "copy"},
        {"query": pages[4].questions[0], "file": "0.jpg", "id": "typed", "text": "Text that the user gave"},
        {"query": pages[5].questions[0], "file": "1.jpg", "id": "scanned"},
        {"query": AWKWARD_QUERY, "file": "2.jpg", "id": "awkward"},
        {"query": "Is this “leaked”?", "file": "3.jpg", "id": "leak"},
        {"query": german.questions[0], "file": "4.jpg", "lang": "de-AT", "id": "german"},
        {"query": "What is on the blank page?", "file": "blank.png", "id": "blank"},
        {"query": "", "file": "0.jpg", "id": "empty"},
    ]
    benchmark = write_pairs(folder.parent / "held out", [{"query": 'is this "leaked"'}])
    return {"folder": write_pairs(folder, rows), "rows": rows, "benchmark": benchmark, "pages": pages}


@pytest.fixture(scope="module")
def own(reports, tmp_path_factory):
    build = Build(tmp_path_factory.mktemp("home [1] a=b"), "custom")
    build.settings = {"data": [reports["folder"]], "benchmarks": [reports["benchmark"]], "model_set": "cpu"}
    build.dbt("build", settings=build.settings)
    return build


def test_every_pair_is_accounted_for(own):
    assert own.sql("select original_id, outcome, detail from pair_outcomes where outcome <> 'kept' order by 1") == [
        ("copy", "duplicate", f"{AWKWARD_NAME} 001"),
        ("empty", "empty_query", f"{own.settings['data'][0]}/pairs.csv, row 13 (0.jpg)"),
        ("leak", "benchmark_query", "held out"),
    ]
    assert len(own.dataset()) == 9


def test_text_stays_text(own):
    rows = {row["original_id"]: row for row in own.dataset()}
    assert rows["awkward"]["query"] == AWKWARD_QUERY
    assert rows["000"]["source_dataset"] == AWKWARD_NAME
    assert rows["german"]["lang"] == "de"


def test_page_text_comes_from_the_source_then_the_pdf_then_ocr(own, reports):
    texts = dict(own.sql("select original_id, positive_text from train_pairs"))
    assert texts["typed"] == "Text that the user gave"
    assert texts["002"].startswith(reports["pages"][2].title)
    assert reports["pages"][5].title in texts["scanned"]
    read = own.sql("select original_id from train_pairs semi join ocr_texts using (page_id) order by 1")
    assert read == [("awkward",), ("blank",), ("german",), ("scanned",)]


def test_images_are_exported_as_they_are_and_pdf_pages_at_150_dpi(own, reports):
    raw = own.dataset().cast_column("positive_image", datasets.Image(decode=False))
    images = {row["original_id"]: row["positive_image"]["bytes"] for row in raw}
    assert images["scanned"] == (reports["folder"] / "1.jpg").read_bytes()
    assert Image.open(io.BytesIO(images["000"])).size == pytest.approx((875, 1167), abs=1)
    assert Image.open(io.BytesIO(images["blank"])).convert("RGB").getpixel((0, 0)) == (255, 255, 255)


def test_a_page_without_text_is_no_candidate_and_gets_no_negatives(own):
    [(blank,)] = own.sql("select row_idx from train_pairs where original_id = 'blank'")
    negatives = own.negatives()
    assert (negatives[blank]["positive_score"], negatives[blank]["neg_row_idxs"]) == (None, [])
    assert not any(blank in row["neg_row_idxs"] for row in negatives)
    assert own.sql("select distinct len(page_keys) from rankings where search = 'published'") == [(8,)]


def test_a_later_dbt_test_needs_no_vars(own):
    assert "Done. Models and seeds built: 0. Tests passed:" in own.dbt("test")


@pytest.mark.slow
def test_the_order_of_the_pairs_file_changes_nothing(own, reports, tmp_path):
    rows = [row | {"file": reports["folder"] / row["file"]} for row in reversed(reports["rows"])]
    other = own.copy_to(tmp_path / "home")
    entry = {"path": write_pairs(tmp_path / AWKWARD_NAME, rows), "root": reports["folder"]}
    other.dbt("run", settings=own.settings | {"data": [entry]})
    assert other.exported_files() == own.exported_files()


@pytest.mark.slow
def test_a_size_that_cannot_be_met_stops_the_build_before_translation(own, tmp_path):
    other = own.copy_to(tmp_path / "home")
    changes = {"sample_size": 50, "translated_queries": 2, "translator": "google/flan-t5-base"}
    log = other.dbt("run", settings=own.settings | changes, succeeds=False)
    assert "There are 8 English pairs, under sample_size 50. Use sample_size 8, the largest that works" in log
    assert other.statuses()["raw_translations"] == "skipped"
    assert other.exported_files() == own.exported_files()


def test_a_mistyped_setting_fails_before_any_work(own, tmp_path):
    log = Build(tmp_path, "custom").dbt("build", settings=own.settings | {"sample_sise": 5}, succeeds=False)
    assert "There is no setting 'sample_sise'. Did you mean sample_size?" in log
    assert not (tmp_path / "cache").exists()


@pytest.mark.slow
def test_data_without_english_is_clustered_on_all_its_pages(tmp_path):
    rows = []
    for at, page in enumerate(Author(seed=2).pages(6, "fr")):
        page.canvas.to_image().save(tmp_path / f"{at}.png")
        rows.append({"query": page.questions[0], "file": f"{at}.png", "lang": "FR"})
    build = Build(tmp_path / "home", "custom")
    settings = {
        "data": [write_pairs(tmp_path, rows)],
        "multilingual_size": 4,
        "clusters": 3,
        "model_set": "cpu",
    }
    build.dbt("build", settings=settings)
    assert list(build.dataset()["lang"]) == ["fr"] * 4
    assert build.sql("select count(*), count(distinct cluster_id) from page_clusters") == [(6, 3)]
