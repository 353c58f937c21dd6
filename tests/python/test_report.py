"""report.html, as a file and in a real browser."""

import csv
import json
import re
from io import BytesIO

import pyarrow as pa
import pytest
from browser import HOSTILE, LAPTOP, PHONE, in_browser
from builds import PROJECT
from PIL import Image
from playwright.sync_api import expect

from python_steps.pages.images import to_png
from python_steps.steps.report.page_files import picture

on_each_screen = pytest.mark.parametrize("screen", [PHONE, LAPTOP], ids=["phone", "laptop"])


def test_the_docs_explain_each_outcome_in_the_reports_words():
    with (PROJECT / "seeds" / "outcomes.csv").open() as file:
        outcomes = [(row["outcome"], row["meaning"], row["detail"]) for row in csv.DictReader(file)]
    table = (PROJECT / "docs" / "tables.md").read_text().partition("| `outcome` | Meaning")[2].partition("\n\n")[0]
    assert re.findall(r"\| `(\w+)` \| (.+?) \| (.*?) ?\|\n?", table) == outcomes


def test_the_funnel_ends_at_the_exported_rows(demo):
    html = (demo.output / "report.html").read_text()
    assert re.search(r"<th>Rows</th><td>(\d+)</td>", html)[1] == str(len(demo.dataset()))
    assert all(outcome in html for (outcome,) in demo.sql("select distinct outcome from pair_outcomes"))


def test_the_margin_in_force_leaves_what_was_exported(demo):
    exported = """
        select regexp_replace(source_dataset, '_translated_..', ''), avg(len(neg_row_idxs))
        from train_pairs join hard_negatives on row_idx = query_row_idx group by 1
    """
    shown = demo.sql("select source_dataset, mean_negatives from report_margins where margin = 0")
    assert dict(shown) == pytest.approx(dict(demo.sql(exported)))


def test_a_stricter_margin_leaves_what_the_report_says(demo, run_model, settings_with):
    settings = settings_with(margin=0.2).to_table()
    inputs = {name: demo.table(name) for name in ("allowed_candidates", "selected_pages", "marked_pages")}
    chosen = [row for row in run_model("hard_candidates", settings=settings, **inputs) if row["search"] == "corpus"]
    said = "select sum(mean_negatives * pairs) from report_margins join report_scores using (source_dataset)"
    assert len(chosen) == pytest.approx(demo.sql(f"{said} where margin = 0.2")[0][0])
    now = demo.sql("select pair_id, page_id from chosen_negatives where search = 'corpus'")
    changed = set(now) - {(row["pair_id"], row["page_id"]) for row in chosen}
    assert 0 < len(changed) == demo.sql("select sum(changed) from report_margins where margin = 0.2")[0][0]


@pytest.mark.parametrize(
    ("size", "shown"), [((1275, 1650), (1275, 1650)), ((4000, 3000), (2000, 1500)), ((40000, 5), (16000, 2))]
)
def test_a_picture_keeps_a_pages_pixels_up_to_a_limit(size, shown):
    assert Image.open(BytesIO(picture(to_png(Image.new("RGB", size))))).size == shown


@pytest.mark.parametrize(("rows", "listed"), [(20_000, range(20_000, 20_001)), (30_000, range(1900, 2001))])
def test_a_small_set_is_listed_whole_and_a_large_one_with_its_worst(demo, run_model, rows, listed):
    tables = {
        name: demo.table(name)
        for name in ("settings", "verdicts", "rejected_pairs", "hard_candidates", "chosen_negatives")
    }
    rank = "if(range % 100 = 7, null, 1 + range % 5)"
    made = f"""
        select range::varchar as pair_id, pair_id as source_pair_id, pair_id as query_id, range as row_idx,
            range as query_row_idx, 'corpus' as search, {rank} as positive_rank, 1 as positive_score, [0] as neg_scores,
            []::varchar[] as failed_checks, unnest({{'query': '', 'source_dataset': '', 'lang': '', 'cluster_id': 0}}),
            unnest({{'page_id': '', 'document': '', 'page': 1}})
        from range({rows})"""
    wide = run_model.connection.sql(made).to_arrow_table()
    tables |= {"pool": wide, "selected_pairs": wide.append_column("english_query_id", pa.nulls(rows, pa.string()))}
    tables["train_pairs"] = wide.select(["pair_id", "row_idx", "failed_checks"])
    tables["positive_ranks"] = wide.select(["search", "pair_id", "positive_score", "positive_rank"])
    tables["row_rankings"] = wide.select(["query_row_idx", "neg_scores"])
    examples = pa.Table.from_pylist(run_model("report_examples", **tables)).sort_by("place")
    assert len(examples) in listed
    assert set(examples["row_idx"][: rows // 100].to_pylist()) == set(range(7, rows, 100))


@on_each_screen
def test_it_opens_with_a_verdict_and_fits_the_screen(demo, screen):
    with in_browser(demo.output / "report.html", viewport=screen) as page:
        assert "It is not training data." in page.inner_text(".verdict h3")
        assert page.evaluate("document.documentElement.scrollWidth") == screen["width"]
        assert min(name.bounding_box()["width"] for name in page.locator(".margins th:first-child").all()) > 150
        assert {"positive", "best negative"} < set(page.locator(".plots text").all_text_contents())
        widths = page.evaluate("""Promise.all([...document.querySelectorAll("main img")].map(async (image) => {
            image.loading = "eager"; await image.decode(); return image.naturalWidth }))""")
        assert len(widths) > 50
        assert min(widths) > 100

        page.click("summary:has-text('duplicate')")
        opened = page.inner_text("details[open]")
        assert "Another pair has the same query" in opened
        assert (
            sum(query in opened for (query,) in demo.sql("select query from pair_outcomes where outcome = 'duplicate'"))
            >= 3
        )
        assert str(demo.home) not in page.content()


@on_each_screen
def test_every_row_can_be_found_and_read(demo, screen):
    rows = (
        "select query, document, page, neg_page_ids from train_pairs join corpus_negatives on row_idx = query_row_idx"
    )
    with in_browser(demo.output / "report.html", viewport=screen) as page:
        total, shown = page.locator("#examples output"), page.locator(".example")
        assert total.inner_text() == f"6 of {len(demo.dataset())}"
        assert "ranks low" in shown.first.inner_text()
        page.click("[data-flag='no negatives']")
        assert total.inner_text().endswith(f" of {len(demo.sql(f'{rows} where len(neg_page_ids) = 0'))}")

        page.select_option("[name=flag]", "")
        query, document, number, negatives = demo.sql(f"{rows} where lang = 'fr' and len(neg_page_ids) = 4")[-1]
        page.fill("[name=text]", " ".join(reversed(query.upper().split())))
        shown.filter(has_text=query).first.locator(".page").first.click()
        assert page.inner_text("dialog .query") == query
        assert page.inner_text("dialog .place").endswith(f"{document} · page {number}")
        for key, page_id in (("ArrowRight", negatives[0]), ("ArrowRight", negatives[1]), ("ArrowLeft", negatives[0])):
            page.keyboard.press(key)
            assert page.get_attribute("dialog img", "src").endswith(f"{page_id}.webp")
            expect(page.locator(".page-text")).to_have_text(dict(demo.sql("from page_texts"))[page_id])
        assert page.inner_text("dialog .role").startswith("negative")
        page.click("[name=zoom]")
        assert page.evaluate("(image = document.querySelector('dialog img')).width === image.naturalWidth")
        page.keyboard.press("Escape")
        assert page.evaluate("document.activeElement.className") == "page"


@on_each_screen
def test_back_and_focus(demo, screen):
    with in_browser(demo.output / "report.html", viewport=screen, color_scheme="dark") as page:
        page.focus("#examples .more")
        page.keyboard.press("Enter")
        expect(page.locator(".example").nth(6)).to_be_focused()
        assert page.evaluate("getComputedStyle(document.activeElement).outline") == "rgb(255, 213, 74) solid 3px"

        page.select_option("#examples [name=lang]", "de")
        before = page.locator(".example h3").all_inner_texts()
        page.click("nav a[href='#leaks']")
        page.select_option("#examples [name=lang]", "fr")
        for leave in (lambda: None, lambda: page.goto((demo.output / "manifest.json").as_uri())):
            leave()
            page.go_back()
            expect(page.locator("#examples [name=lang]")).to_have_value("de")
            assert page.locator(".example h3").all_inner_texts() == before


@pytest.mark.slow
def test_users_text_stays_text_and_is_cut_short(demo, tmp_path):
    copy = demo.copy_to(tmp_path / "copy")
    copy.sql(f"""
        update report_examples set query = '{HOSTILE}' || repeat('x', 100000), document = '{HOSTILE}',
            source_dataset = '{HOSTILE}' || place % 2;
        update page_texts set text = '{HOSTILE}';
        update findings set message = '{HOSTILE}';
        update report_funnel set outcome = '{HOSTILE}' where outcome = 'duplicate';
        update report_translations set translation = '{HOSTILE}', detail = '{HOSTILE}';
        update report_leaks set benchmark_query = '{HOSTILE}', original_id = '{HOSTILE}';
        update report_targets set name = '{HOSTILE}'
    """)
    copy.dbt("run", "--select", "report_pages", "report_content+")
    assert (copy.output / "report.html").stat().st_size < 3e6
    with in_browser(copy.output / "report.html") as page:
        page.select_option("[name=source]", f"{HOSTILE}0")
        for part in (".verdict", ".example h3", "#funnel", "#targets", "#leaks", "#translations"):
            assert HOSTILE in page.inner_text(part)
        page.click(".example .page")
        expect(page.locator(".page-text")).to_have_text(HOSTILE)
        assert HOSTILE in page.inner_text("dialog .place")
        assert page.locator("img[src=x]").count() == 0


@pytest.mark.slow
def test_a_shortlists_audit_reaches_the_manifest_the_card_and_the_report(demo, tmp_path):
    copy = demo.copy_to(tmp_path / "copy")
    audit = {"shortlist": 280, "audited_queries": 400, "agreement": 0.9944}
    copy.sql(f"update rankings set audit = {audit} where search = 'corpus'")
    copy.dbt("run", "--select", "search_audits+")
    assert json.loads((copy.output / "manifest.json").read_bytes())["searches"] == [
        {"search": "corpus", "method": "shortlist", **audit},
        {"search": "published", "method": "exact", **dict.fromkeys(audit)},
    ]
    for name in ("README.md", "report.html"):
        assert "99.4% of the negatives" in (copy.output / name).read_text()
