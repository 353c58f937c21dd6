"""The failures of a long download, met by the real Hub client."""

import json
import os
import subprocess
import sys
import threading
import time
from types import SimpleNamespace

import pytest
import servers
from test_hub import point_client_at

from python_steps.inference.checkpoints import Checkpoint
from python_steps.inference.encoders.families import family_of
from python_steps.runtime.errors import BuildError
from python_steps.runtime.hub import FEW_RETRIES, WAITS, ask_hub
from python_steps.settings import OwnSource
from python_steps.steps.read.benchmarks.files import files_of_benchmark
from python_steps.steps.read.downloads import HubFile, Wanted, check_downloads, download, list_files

REPO, COMMIT = "owner/name", "a" * 40


@pytest.fixture
def hub(tmp_path, monkeypatch):
    folder = tmp_path / "served" / REPO
    (folder / "data").mkdir(parents=True)
    for at in range(120):
        (folder / "data" / f"{at}.png").write_text(f"page {at} " * 100)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "models"))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_DISABLE_XET", False)
    monkeypatch.setenv("HF_XET_CACHE", str(tmp_path / "xet"))
    for module in ("file_download", "utils._http"):  # the client's own waits
        monkeypatch.setattr(f"huggingface_hub.{module}.time", SimpleNamespace(**vars(time) | {"sleep": lambda _: None}))
    with servers.hub(tmp_path / "served", {REPO: COMMIT}) as server:
        point_client_at(server.url, monkeypatch)
        yield server


def fetch(cache, pattern="data/0.png", repo=REPO):
    [files] = list_files(cache, [Wanted(repo, COMMIT, pattern)]).values()
    check_downloads(cache, files)
    return {file.name: path.read_bytes() for file, path in download(cache, files, lambda *_: None).items()}


def served(hub, pattern="data/0.png"):
    return {f"data/{path.name}": path.read_bytes() for path in (hub.root / REPO).glob(pattern)}


def partial_files(folder):
    return list(folder.rglob("*.incomplete"))


@pytest.mark.parametrize("seed", range(2))
def test_a_download_outlasts_failures_in_one_request_of_twenty(hub, tmp_path, seed):
    hub.failure_rate, hub.seed = 0.05, seed
    assert fetch(tmp_path, "data/*") == served(hub, "data/*")
    assert len(hub.failed) > 5
    assert len(hub.downloads) == 120
    assert not partial_files(tmp_path)


@pytest.mark.parametrize("failure", servers.FAILURES)
def test_each_kind_of_request_outlasts_each_failure(hub, tmp_path, failure):
    hub.failure_rate, hub.failures = 0.3, [failure]
    for hub.seed in range(6):
        (tmp_path / str(hub.seed)).mkdir()
        assert fetch(tmp_path / str(hub.seed)) == served(hub)
    assert len(hub.failed) > 8


def test_a_benchmark_is_listed_at_any_depth_through_failures(hub, tmp_path):
    hub.failure_rate = 0.3
    source = OwnSource(repo=REPO, revision=COMMIT, files="data/1?.png")
    assert [path.name for path in files_of_benchmark(tmp_path, source, None)] == [f"{at}.png" for at in range(10, 20)]


def test_a_failure_of_xet_is_tried_again(hub, tmp_path):
    hub.xet_failures = 3
    assert fetch(tmp_path) == served(hub)
    assert any(path.startswith("/xet/") for _, path in hub.requests)
    assert not partial_files(tmp_path)


def test_a_lasting_failure_of_xet_is_named(hub, tmp_path):
    hub.xet_failures = 100
    with pytest.raises(BuildError, match=f"A transfer of {REPO} broke off: .*403.*Finished downloads are kept"):
        fetch(tmp_path)


@pytest.mark.parametrize(("status", "retries"), [(502, len(WAITS)), (403, len(WAITS)), (400, 0)])
def test_the_tries_are_bounded(hub, tmp_path, status, retries):
    hub.failure_rate, hub.failures = 1, [status]
    with pytest.raises(BuildError, match=f"The Hub answered {status} for {REPO}"):
        fetch(tmp_path)
    assert hub.requests.total() == 1 + retries


@pytest.mark.parametrize(("repo", "fault"), [(REPO, "is gated. Accept its terms"), ("owner/gone", "The Hub has no")])
def test_a_closed_repository_is_asked_once(hub, tmp_path, repo, fault):
    hub.gated.add(REPO)
    with pytest.raises(BuildError, match=fault):
        fetch(tmp_path, repo=repo)
    assert set(hub.requests.values()) == {1}


def test_a_refusal_with_a_reason_is_soon_believed(hub, tmp_path):
    hub.forbidden_message = "This token may not read gated repositories"
    with pytest.raises(BuildError, match=hub.forbidden_message):
        fetch(tmp_path)
    assert max(hub.requests.values()) == 1 + FEW_RETRIES


def test_a_spent_allowance_is_told_in_the_hubs_words(hub, tmp_path):
    hub.egress_message = "You've downloaded 2 TB over the last 30 days"
    with pytest.raises(BuildError, match=hub.egress_message) as caught:
        fetch(tmp_path)
    assert "again" not in str(caught.value)
    assert set(hub.requests.values()) == {1}


def test_an_error_does_not_wait_for_another_files_next_try(hub, tmp_path, monkeypatch):
    monkeypatch.setattr("python_steps.runtime.hub.WAITS", [60])
    [files] = list_files(tmp_path, [Wanted(REPO, COMMIT, "data/[01].png")]).values()
    hub.refused.add("data/1.png")
    start = time.monotonic()
    with pytest.raises(ZeroDivisionError):
        download(tmp_path, files, lambda *_: 1 / 0)
    assert time.monotonic() - start < 30


def test_other_errors_pass_through():
    def load():
        raise RuntimeError("size mismatch")

    with pytest.raises(RuntimeError, match="size mismatch"):
        ask_hub(load, REPO, COMMIT, "name a folder")


@pytest.mark.parametrize("seed", [0, 14, 29])
def test_a_model_arrives_through_failures(hub, seed):
    from transformers import BertConfig, BertModel

    sizes = {"hidden_size": 4, "intermediate_size": 4, "num_attention_heads": 1, "num_hidden_layers": 1}
    model = BertModel(BertConfig(vocab_size=4, **sizes))
    model.save_pretrained(hub.root / REPO)
    hub.failure_rate, hub.seed = 0.3, seed
    checkpoint = Checkpoint.resolve(REPO)
    assert checkpoint.revision == COMMIT
    hub.xet_failures = 2
    assert checkpoint.load(BertModel).pooler.dense.weight.equal(model.pooler.dense.weight)
    assert any(path.startswith("/xet/") for _, path in hub.requests)


def test_a_commit_to_a_loras_base_changes_nothing_for_a_cache_that_knows_it(hub, tmp_path):
    (hub.root / REPO / "config.json").write_text('{"model_type": "qwen2_vl"}')
    (tmp_path / "lora").mkdir()

    def base_for(cache):
        return family_of(Checkpoint.resolve(str(tmp_path / "lora")), tmp_path / cache).options["base"]

    (tmp_path / "lora" / "adapter_config.json").write_text(json.dumps({"base_model_name_or_path": REPO}))
    assert base_for("old") == f"{REPO}@{COMMIT}"
    hub.revisions[REPO] = "b" * 40
    assert (base_for("old"), base_for("new")) == (f"{REPO}@{COMMIT}", f"{REPO}@{'b' * 40}")

    named = {"base_model_name_or_path": REPO, "revision": COMMIT}
    (tmp_path / "lora" / "adapter_config.json").write_text(json.dumps(named))
    assert base_for("new") == f"{REPO}@{COMMIT}"


@pytest.mark.parametrize("kind", ["dataset", "model"])
def test_a_partial_file_is_deleted_once_its_build_is_dead(hub, tmp_path, kind):
    cache = tmp_path / ("hub" if kind == "dataset" else "models")
    build = (lambda: fetch(tmp_path)) if kind == "dataset" else (lambda: Checkpoint.resolve(REPO))
    hub.stalled.add("data/1.png")
    code = f"hf_hub_download('{REPO}', 'data/1.png', repo_type='{kind}', cache_dir={str(cache)!r})"
    environment = os.environ | {"HF_ENDPOINT": hub.url, "HF_HUB_DOWNLOAD_TIMEOUT": "600"}
    other = subprocess.Popen(
        [sys.executable, "-c", f"from huggingface_hub import hf_hub_download; {code}"], env=environment
    )
    try:
        while not (running := partial_files(cache)):
            assert other.poll() is None
            time.sleep(0.05)
        build()
        assert partial_files(cache) == running
    finally:
        other.kill()
        other.wait()
    assert partial_files(cache) == running
    build()
    assert not partial_files(cache)


def test_files_are_worked_on_while_others_still_download(tmp_path, monkeypatch):
    files, seen = [HubFile("a/b", "c", name, 1) for name in ("first", "last")], threading.Event()

    def cached(file, cache):
        assert file.name == "first" or seen.wait(30)
        return tmp_path / file.name

    monkeypatch.setattr(HubFile, "cached", cached)
    visited = []
    paths = download(tmp_path, files, lambda *_: None, lambda file, _: (visited.append(file.name), seen.set()))
    assert (visited, list(paths)) == (["first"], files)
