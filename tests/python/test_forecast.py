"""`dbt build --select +forecast`: what it counts, and what it leaves undone. Its hours are checked by a benchmark."""

import pyarrow as pa
import pytest
import servers
from builds import Build
from spying import add_pages
from test_hub import pinned_revisions

FORECAST = ("build", "--select", "+forecast")


def forecast(build):
    return {row["step"]: row for row in build.table("forecast").to_pylist()}


def test_it_counts_the_work_that_is_left_and_does_none_of_it(undisturbed, tmp_path):
    build = undisturbed.copy_to(tmp_path / "home")
    (more := tmp_path / "more").mkdir()
    (more / "pairs.csv").write_text("query,file,page\n")
    add_pages(more, 6, 6)
    before = {path for path in build.home.glob("cache/*/*/*") if path.parts[-3] != "own_files"}
    log = build.dbt(*FORECAST, settings=undisturbed.settings | {"data": [*undisturbed.settings["data"], more]})
    assert {
        path for path in build.home.glob("cache/*/*/*") if path.parts[-3] not in ("own_files", "model_trials")
    } <= before

    steps = forecast(build)
    counts = {step: (row["items"], row["cached"]) for step, row in steps.items()}
    assert counts["gather pages"] == counts["encode pages"] == (30, 24)
    assert counts["render PDFs"] == (12, 12)
    assert counts["OCR"] == (18, 12)
    assert counts["rank pages"][1] == 0
    assert not steps.keys() & {"write queries", "judge", "download sources"}
    assert all((row["hours"] > 0) == (row["items"] > row["cached"]) for row in steps.values())
    assert "\ntotal  " in log


@pytest.mark.slow
def test_it_downloads_no_source_and_counts_the_requests_to_a_server(demo, tmp_path):
    build = Build(tmp_path, "custom").with_cache_of(demo)
    served = {"translator": "mine", "translator_url": "http://127.0.0.1:9/v1", "unchecked_models": ["translator"]}
    settings = {"sources": ["colpali_train_set"], "model_set": "cpu", "translated_queries": 8, **served}
    with servers.hub(demo.home / "demo" / "sources", pinned_revisions()) as hub:
        log = build.dbt(*FORECAST, settings=settings, env={"HF_ENDPOINT": hub.url, "HF_TOKEN": "none"})
    assert hub.downloads == []
    shards = demo.home.glob("demo/sources/vidore/colpali_train_set/data/train-*")
    assert forecast(build)["download sources"]["download_bytes"] == sum(path.stat().st_size for path in shards)
    assert "50 requests of about 6,500 tokens" in log


@pytest.mark.parametrize(
    ("is_one_disk", "free", "advice"),
    [(True, 12e9, []), (True, 10e9, ["11.0 GB more in home"]), (False, 10e9, ["5.0 GB more in hub"])],
)
def test_a_build_that_would_not_fit_is_stopped(run_model, is_one_disk, free, advice):
    costs = pa.table({"step": ["download models", "render PDFs", "OCR"], "disk_bytes": [5e9, 6e9, None]})
    machine = {
        "is_one_disk": is_one_disk,
        "home": "home",
        "model_folder": "hub",
        "free_bytes": free,
        "free_model_bytes": 4e9,
    }
    faults = run_model("forecast_faults", forecast_costs=costs, machine=pa.Table.from_pylist([machine]))
    assert [row["message"].removeprefix("This build needs about ").partition(",")[0] for row in faults] == advice


@pytest.mark.parametrize(("layouts", "ranked"), [(["corpus"], 10), (["published"], 20), (["published", "corpus"], 20)])
def test_only_a_layout_that_is_written_is_counted_as_ranked(demo, run_model, settings_with, layouts, ranked):
    counts = {"own_pairs": 10, "all_rows": 10, "positives": 5, "own_pages": 50, "selected_pages": 50}
    amounts = dict.fromkeys(demo.table("forecast_amounts").column_names, 0) | counts
    settings = settings_with(layouts=layouts).to_table()
    steps = run_model("forecast_items", forecast_amounts=pa.Table.from_pylist([amounts]), settings=settings)
    assert [row["items"] for row in steps if row["step"] == "rank pages"] == [ranked]
