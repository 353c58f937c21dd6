"""What a build of imperfect data tells its user, and how their marks in the report change the next one."""

import csv
import json
import re

import datasets
import openpyxl
import pytest
from browser import HOSTILE, LAPTOP, PHONE, in_browser
from builds import PROJECT, Build
from entries import write_files
from PIL import Image
from spying import Watched

from python_steps.demo.canvas import to_pdf
from python_steps.demo.pages import Author
from python_steps.runtime.errors import BuildError
from python_steps.steps.read.corrections import read_corrections

FORMULA = f'=HYPERLINK("http://localhost/?"&A1, "a;b")\n+1 {HOSTILE}'


@pytest.fixture(scope="module")
def first(demo, tmp_path_factory):
    """Twelve sound pairs, one on a drawing without text, and one whose file is missing."""
    (folder := tmp_path_factory.mktemp("review") / "pdfs").mkdir()
    pages = Author(seed=8).pages(12)
    (folder / "report.pdf").write_bytes(to_pdf([page.canvas for page in pages]))
    Image.linear_gradient("L").save(folder / "drawing.png")
    rows = [[page.questions[0], "report.pdf", at + 1] for at, page in enumerate(pages)]
    rows[0][0] = f"{FORMULA} {rows[0][0]}"
    rows += [["Which picture fades?", "drawing.png", ""], ["Where is it?", "gone.png", ""]]
    with (folder / "pairs.csv").open("w", newline="") as file:
        csv.writer(file).writerows([["query", "file", "page"], *rows])
    build = Watched(folder.parent / "home", "custom").with_cache_of(demo)
    build.settings = {"data": [folder], "model_set": "cpu", "clusters": 2, "negatives": 2}
    build.printed = build.dbt("build", settings=build.settings)
    build.ended = build.statuses()
    return build


def test_a_build_begins_with_what_it_found_and_ends_with_what_it_made(first):
    lines = [line for line in first.printed.splitlines() if line.strip() and "%|" not in line]
    assert lines[0] == "Documents: 2, with 13 pages and 13 pairs."
    assert "Benchmarks: none." in lines
    assert len(lines) < 40
    ending = first.printed.partition("Built 13 rows.\nLeft out: 1 missing_file.\n")[2]
    for told in (
        f"Output: {first.output}\nReport: {first.output / 'report.html'}\n",
        "Do not train on this set yet",
        "Serious: 13 rows are too few",
        "of 13 rows have no negatives",
        "1 pages have no text",
        "No leak check has run",
        "drops 1 of 14 pairs for their page",
    ):
        assert told in ending
    assert {name for name, status in first.ended.items() if status == "warn"} == {
        "no_page_is_dropped_as_bad",
        "every_row_has_a_negative",
        "a_text_retriever_has_the_text_of_every_page",
    }


def test_steps_that_the_recipe_does_not_use_are_not_started(first):
    started = {folder.name for folder in (first.home / "custom" / "steps").iterdir()}
    assert "rank_selected_pages" in started
    assert not {
        name for name in started if re.search("translat|judge|write_|benchmark|held_out|document_pages", name)
    } - {"write_report"}


def test_the_readmes_query_shows_why_a_pair_was_dropped(first):
    [options] = re.findall(
        r'^dbt show --target custom (.*) --inline "(.*)"$', (PROJECT / "README.md").read_text(), re.M
    )
    shown = json.loads(first.dbt("show", *options[0].split(), "--inline", options[1]).partition("\n}")[0] + "\n}")
    assert [(row["outcome"], row["detail"].partition(", row ")[2]) for row in shown["show"]] == [
        ("missing_file", "15 (gone.png): there is no such file")
    ]


def test_an_error_is_one_message_that_names_its_remedy(tmp_path):
    write_files(tmp_path, {"pairs.csv": {"question": ["Why?"], "pdf": ["a.pdf"]}})
    log = Build(tmp_path / "home", "custom").dbt(
        "build", settings={"data": [tmp_path / "pairs.csv"], "model_set": "cpu"}, succeeds=False
    )
    assert log.rstrip().endswith("Say in its entry which to use: {path: ..., query: question, file: pdf}.")
    assert len(log.splitlines()) < 10


@pytest.mark.parametrize("screen", [pytest.param(PHONE, marks=pytest.mark.slow), LAPTOP], ids=["phone", "laptop"])
def test_marks_made_in_the_browser_change_the_next_export_without_model_work(first, tmp_path, screen):
    def exported(build):
        rows = datasets.load_dataset("parquet", data_files=str(build.output / "train" / "train-*"), split="train")
        return {row["query_text"]: row["negative_document_ids"] for row in rows}

    before = exported(first)
    [bad], kept = (query for query in before if query.startswith("=")), max(before)
    with in_browser(first.output / "report.html", viewport=screen) as page:
        assert "not checked" in page.inner_text(".tiles")
        page.fill("[name=text]", "hyperlink")
        page.click(".example :text('Bad row')")
        page.fill("[name=text]", kept)
        page.click(".example .page")
        page.keyboard.press("ArrowRight")
        page.click("dialog :text('Answers the query')")
        page.reload()
        with page.expect_download() as download:
            page.click(":text('Save corrections (2)')")
        download.value.save_as(saved := tmp_path / "corrections.csv")
    with saved.open(encoding="utf-8-sig", newline="") as file:
        assert [row["query"] for row in csv.DictReader(file)] == [
            f"'{' '.join(query.split())}".replace(";", ",") for query in (bad, kept)
        ]
    with saved.open("a") as file:
        file.write("=1+1,drop,,\n")

    build = first.copy_to(tmp_path / "home")
    build.log.unlink(missing_ok=True)
    log = build.dbt("build", settings=first.settings | {"corrections": saved}, env=build.spy())
    assert build.computed() == []
    after = exported(build)
    assert after.keys() == before.keys() - {bad}
    assert after[kept][0] == before[kept][1]
    assert len(after[kept]) == 2
    assert "1 dropped_in_review" in log
    assert "1 entries of corrections match no row or page of this build, and were not applied. See its rows 4." in log
    assert str(tmp_path).encode() not in b"".join(build.exported_files().values())
    with in_browser(build.output / "report.html") as page, page.expect_download() as download:
        page.click(":text('Save corrections (3)')")
        assert '\n"\'=1+1",drop' in download.value.path().read_text()

    saved.touch()
    assert "corrections.csv has changed since it was read" in build.dbt("run", "--select", "export", succeeds=False)


def test_corrections_are_read_as_users_save_them(settings_with, tmp_path):
    book = openpyxl.Workbook()
    for row in (
        ["Review of March"],
        [" Query_ID", "Action", "DocID", "why"],
        ["A1 ", "Drop", None, "vague"],
        [],
        ["b2", "not_negative", "c3"],
    ):
        book.active.append(row)
    book.save(tmp_path / "c.xlsx")
    files = {
        "c.csv": "action;query_id;docid\r\nDROP;a1;NA\r\nnot_negative;b2;c3\r\n".encode("utf-16"),
        "c.jsonl": '{"query_id": "a1", "action": "drop"}\n{"query_id": "b2", "action": "not_negative", "docid": "c3"}',
        "c.parquet": {"query_id": ["a1", "b2"], "action": ["drop", "not_negative"], "docid": [None, "c3"]},
    }
    for path in write_files(tmp_path, files).glob("c.*"):
        entries = read_corrections(settings_with(corrections=str(path))).select(["query_id", "action", "docid"])
        assert entries.to_pydict() == files["c.parquet"], path

    with pytest.raises(BuildError, match=r"needs the columns query_id, action and docid\. It has: id, action"):
        read_corrections(
            settings_with(corrections=str(write_files(tmp_path, {"d.csv": "id,action\n1,drop"}) / "d.csv"))
        )


@pytest.mark.parametrize(
    ("entry", "fault"),
    [
        (",drop,", "query_id is empty"),
        ("a,delete,", "action must be drop or not_negative, not 'delete'"),
        ("a,not_negative,", "needs the docid"),
        ("a,drop,b", "takes no docid"),
    ],
)
def test_an_unclear_correction_is_refused_with_its_row(run_model, settings_with, tmp_path, entry, fault):
    write_files(tmp_path, {"c.csv": f"query_id,action,docid\na,drop,\n{entry}\n"})
    settings = settings_with(corrections=str(tmp_path / "c.csv"))
    [row] = run_model("correction_faults", settings=settings.to_table(), corrections=read_corrections(settings))
    assert "c.csv, row 3: " in row["message"]
    assert fault in row["message"]
