"""The published recipes, fetched by the real Hub client from a stand-in with the real ids, paths and formats."""

import csv
import socket

import pytest
import servers
from browser import in_browser
from builds import PROJECT, Build
from playwright.sync_api import expect
from test_card import run_example

from python_steps.runtime.errors import BuildError
from python_steps.runtime.hub import WAITS
from python_steps.steps.read.downloads import Wanted, check_downloads, download, list_files

SMALL = {"model_set": "cpu", "translator": "google/flan-t5-base", "translated_queries": 2, "languages": ["fr"]}
COLPALI = "vidore/colpali_train_set"


def pinned_revisions():
    rows = [
        row
        for seed in ("sources", "vidore_repos")
        for row in csv.DictReader((PROJECT / "seeds" / f"{seed}.csv").read_text().splitlines())
    ]
    return {row.get(f"{part}repo"): row.get(f"{part}revision") for row in rows for part in ("", "corpus_")}


@pytest.fixture
def hub(demo, monkeypatch):
    with servers.hub(demo.home / "demo" / "sources", pinned_revisions()) as server:
        server.env = {"HF_ENDPOINT": server.url, "HF_TOKEN": "none"}
        point_client_at(server.url, monkeypatch)
        yield server


def point_client_at(url, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "none")
    monkeypatch.setattr("python_steps.runtime.hub.WAITS", [0] * len(WAITS))
    monkeypatch.setattr("huggingface_hub.constants.ENDPOINT", url)
    template = url + "/{repo_id}/resolve/{revision}/{filename}"
    monkeypatch.setattr("huggingface_hub.constants.HUGGINGFACE_CO_URL_TEMPLATE", template)


@pytest.mark.slow
def test_vdr_500k_fetches_only_what_it_needs_and_only_once(hub, demo, tmp_path):
    build = Build(tmp_path, "vdr_500k").with_cache_of(demo)
    settings = SMALL | {"sample_size": 70, "multilingual_size": 10}
    build.dbt("build", settings=settings, env=hub.env)

    assert len(build.dataset()) == 70 + 10 + 2
    assert build.sql("select count(distinct benchmark) from benchmark_queries") == [(22,)]
    published = "select count(*) from pool where source_dataset = 'docmatix_ir' and defect is null"
    assert build.sql(published) == [(len((hub.root / "Tevatron/docmatix-ir/train.jsonl").read_bytes().splitlines()),)]
    unwanted = ("train_set/data/test", "test.jsonl", "zero-shot", "qrels")
    assert not [name for name in hub.downloads if any(word in name for word in unwanted)]
    assert len(hub.downloads) == len(set(hub.downloads))
    assert not [path for path in (tmp_path / "cache" / "hub").rglob("*.arrow") if path.exists()]

    hub.downloads.clear()
    hub.root = tmp_path / "the Hub has lost everything"
    build.dbt("run", "--select", "+source_rows", settings=settings, env=hub.env)
    assert hub.downloads == []


def test_docmatix_ir_builds_alone_and_vdr_500k_reads_the_result_in_a_trial(hub, demo, tmp_path, monkeypatch):
    rebuilt = Build(tmp_path, "docmatix_ir").with_cache_of(demo)
    log = rebuilt.dbt("build", settings={"model_set": "cpu", "docmatix_depth": 3}, env=hub.env)
    assert "WARNING" not in log
    assert rebuilt.docmatix_lines() == demo.docmatix_lines()
    assert sorted(path.name for path in rebuilt.exported_files()) == ["README.md", "manifest.json", "train.jsonl"]
    assert run_example(rebuilt.output, monkeypatch)["query"] == demo.docmatix_lines()[0]["query"]
    assert f"revision {pinned_revisions()['HuggingFaceM4/Docmatix']}" in (rebuilt.output / "README.md").read_text()
    assert f"Built {len(demo.docmatix_lines())} rows." in log
    with in_browser(rebuilt.output / "report.html") as page:
        assert page.inner_text("#examples output").endswith(f" of {len(demo.docmatix_lines())}")
        page.click(".example .page")
        expect(page.locator("dialog .place")).to_contain_text("docmatix_ir · row ")
    assert {name.rpartition("/")[0] for name in hub.downloads} == {"HuggingFaceM4/Docmatix/data"}
    outcomes = dict(rebuilt.sql("select outcome, count(*) from pair_outcomes group by all"))
    assert outcomes.keys() == {"kept", "too_unspecific"}
    assert outcomes["kept"] == len(rebuilt.docmatix_lines())

    hub.downloads.clear()
    trial = Build(tmp_path, "vdr_500k")
    settings = SMALL | {"max_source_files": 1, "local_repos": {"Tevatron/docmatix-ir": rebuilt.output / "docmatix_ir"}}
    trial.dbt("build", "--select", "+pool_faults", "--indirect-selection", "empty", settings=settings, env=hub.env)
    assert trial.settings_in_force().sample_size is None
    assert not [name for name in hub.downloads if "-00001-of" in name or name.startswith("Tevatron/docmatix-ir")]
    pages = "select original_id, page_id from given_pairs where source_dataset = 'docmatix_ir' and defect is null"
    assert set() < set(trial.sql(pages)) < set(demo.sql(pages))
    defects = trial.sql("select distinct source_dataset, defect from given_pairs where defect like 'page%' order by 1")
    assert defects == [("docmatix_ir", "page_not_fetched"), ("wiki_ss_nq", "page_not_fetched")]


@pytest.mark.slow
def test_own_data_may_be_a_dataset_on_the_hub(hub, tmp_path):
    build = Build(tmp_path, "custom")
    own = {"repo": COLPALI, "query": "answer", "id": "image_filename", "language": "de"}
    build.dbt(
        "build",
        "--select",
        "+pool",
        "--indirect-selection",
        "empty",
        settings={"data": own, "model_set": "cpu"},
        env=hub.env,
    )
    first = "select source_dataset, original_id, query, lang, defect from pool where source_row = 0"
    assert build.sql(first) == [("colpali_train_set", "page_0.png", "See the page.", "de", None)]
    assert len(hub.downloads) == 2


def fetch(cache, repo=COLPALI, revision=None):
    [files] = list_files(
        cache, [Wanted(repo, revision or pinned_revisions()[COLPALI], "data/train-*.parquet")]
    ).values()
    check_downloads(cache, files)
    return download(cache, files, lambda *_: None)


def test_a_gated_repository_is_named(hub, tmp_path):
    hub.gated.add(COLPALI)
    with pytest.raises(BuildError, match=f"^{COLPALI} is gated. Accept its terms"):
        fetch(tmp_path)


@pytest.mark.parametrize(
    ("repo", "revision", "fault"),
    [(COLPALI, "abc1234", "has no revision abc1234"), ("vidore/gone", None, "The Hub has no vidore/gone")],
)
def test_what_the_hub_lacks_is_named(hub, tmp_path, repo, revision, fault):
    with pytest.raises(BuildError, match=fault):
        fetch(tmp_path, repo, revision)


def test_too_little_disk_is_found_before_any_download(hub, tmp_path):
    hub.size_factor = 10**12
    with pytest.raises(BuildError, match=r"The sources need [\d,.]+ GB more"):
        fetch(tmp_path)
    assert hub.downloads == []


def test_no_network_is_named(tmp_path, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        point_client_at(f"http://127.0.0.1:{deaf.getsockname()[1]}", monkeypatch)
        with pytest.raises(BuildError, match="The Hub cannot be reached"):
            fetch(tmp_path)


def test_a_broken_download_resumes_with_the_missing_files(hub, tmp_path):
    hub.refused.add("data/train-00000-of-00002.parquet")
    with pytest.raises(BuildError, match=COLPALI):
        fetch(tmp_path)
    hub.refused.clear()
    paths = fetch(tmp_path)
    assert len(paths) == len(hub.downloads) == 2
    assert all(path.read_bytes() == (hub.root / COLPALI / file.name).read_bytes() for file, path in paths.items())


def test_a_truncated_download_is_fetched_again(hub, tmp_path):
    file, path = next(iter(fetch(tmp_path).items()))
    path.write_bytes(path.read_bytes()[:100])
    assert fetch(tmp_path)[file].read_bytes() == (hub.root / COLPALI / file.name).read_bytes()
    assert len(hub.downloads) == 3
