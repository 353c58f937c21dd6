"""A set-up that cannot work stops the build before any source is asked for."""

import os
import shutil
import sys
from pathlib import Path

import pytest
import servers
import tiny_models
import torch
from builds import PROJECT, Build
from safetensors.torch import load_file, save_file
from test_hub import pinned_revisions
from transformers import AutoModel, AutoTokenizer

from python_steps.inference.checkpoints import Checkpoint
from python_steps.runtime.errors import BuildError
from python_steps.steps.setup.trials import try_encoders

CROSS_ENCODER = "cross-encoder/ms-marco-MiniLM-L6-v2"
HERE = Path(__file__).parent


@pytest.fixture
def fetch(demo, tmp_path):
    """Builds up to the downloads. Returns what dbt printed."""
    build = Build(tmp_path / "home", "custom")
    shutil.copytree(demo.home / "cache" / "model_trials", build.home / "cache" / "model_trials")

    def run(env=None, succeeds=False, **settings):
        with servers.hub(demo.home / "demo" / "sources", pinned_revisions()) as hub:
            settings = {"sources": ["colpali_train_set"], "model_set": "cpu"} | settings
            env = {"HF_ENDPOINT": hub.url, "HF_TOKEN": "none"} | (env or {})
            log = build.dbt("seed") + build.dbt(
                "run", "-s", "+source_files", settings=settings, env=env, succeeds=succeeds
            )
        assert bool(hub.downloads) == succeeds
        return " ".join(log.split())

    return run


def program(folder, name, script):
    (folder / name).write_text(f"#!/bin/sh\n{script}")
    (folder / name).chmod(0o755)
    return {"PATH": f"{folder}{os.pathsep}{os.environ['PATH']}"}


@pytest.mark.slow
def test_a_model_that_is_no_retriever_is_refused_unless_it_goes_unchecked(fetch):
    checkpoint = Checkpoint.resolve(CROSS_ENCODER)
    checkpoint.load(AutoModel), checkpoint.load(AutoTokenizer)  # the stand-in hub has no models
    log = fetch(retriever=CROSS_ENCODER)
    assert f"The retriever {CROSS_ENCODER} ranks the right page first for only" in log
    assert "unchecked_models: [retriever]" in log
    log = fetch(retriever=CROSS_ENCODER, unchecked_models="retriever", succeeds=True)
    assert "The page_encoder google/siglip2-base-patch16-224 passed its trial" in log


@pytest.mark.slow
def test_a_wrong_prefix_is_refused(fetch, tmp_path):
    log = fetch(retriever=tiny_models.colqwen2(tmp_path)[0], query_prefix="Question: ")
    assert "was trained with the prefix 'Query: ', not 'Question: '" in log


@pytest.mark.slow
def test_an_adapter_that_does_not_fit_its_base_is_refused(fetch, tmp_path):
    folder, _ = tiny_models.colqwen2(tmp_path)
    weights = load_file(folder / "adapter_model.safetensors")
    save_file({key.replace("layers", "blocks"): weights[key].clone() for key in weights}, tmp_path / "renamed")
    (tmp_path / "renamed").replace(folder / "adapter_model.safetensors")
    assert "does not fit its base model" in fetch(retriever=folder)


@pytest.mark.slow
@pytest.mark.skipif(torch.cuda.is_available() or not torch.version.cuda, reason="needs torch's CUDA build, and no card")
def test_an_old_driver_is_refused(fetch, tmp_path):
    assert "its NVIDIA driver is 470.82.01" in fetch(program(tmp_path, "nvidia-smi", "echo 470.82.01"), model_set=None)


@pytest.mark.parametrize(
    ("env", "cause"),
    [
        pytest.param({"FAKE_CARD_GIB": "4"}, "of GPU memory, and this machine has 4 GiB", marks=pytest.mark.slow),
        pytest.param({"CC": "no-such-compiler"}, "this machine has no no-such-compiler", marks=pytest.mark.slow),
        pytest.param(
            {"FAKE_VLLM_ANSWERS": "0"}, "vLLM did not start. Its first errors: OutOfMemoryError", marks=pytest.mark.slow
        ),
        ({}, "fails 6 of 6 easy queries in French"),  # the stand-in for vLLM only changes the case
    ],
)
def test_a_translator_that_cannot_run_or_translate_is_refused(fetch, tmp_path, env, cause):
    (tmp_path / "gemma").mkdir()
    (tmp_path / "gemma" / "config.json").write_text('{"model_type": "gemma4"}')
    machine = program(tmp_path, "vllm", f'exec "{sys.executable}" "{HERE}/fake_vllm.py" "$@"') | {
        "PYTHONPATH": f"{HERE / 'fake_card'}{os.pathsep}{PROJECT}",
        "FAKE_CARD_GIB": "80",
        "FAKE_VLLM_STARTS": tmp_path / "starts",
        "CC": shutil.which("true"),
    }
    assert cause in fetch(machine | env, translator=tmp_path / "gemma", translated_queries=5, languages=["fr"])


@pytest.mark.parametrize(
    ("error", "cause"),
    [
        (torch.OutOfMemoryError(), "does not fit the GPU's free memory"),
        (RuntimeError("Failed to find C compiler"), "does not run here. RuntimeError: Failed to find C compiler"),
    ],
)
def test_an_encoder_that_cannot_start_is_named_and_tried_again(demo, settings_with, monkeypatch, error, cause):
    def load(*_):
        raise error

    settings = settings_with(retriever=demo.settings_in_force().retriever)
    with monkeypatch.context() as broken, pytest.raises(BuildError, match=f"The retriever .* {cause}"):
        broken.setattr("python_steps.inference.encoders.families.Family.load", load)
        try_encoders(settings)
    [trial] = try_encoders(settings).to_pylist()
    assert trial["ranks"] == [1] * 12

    monkeypatch.setattr("python_steps.inference.encoders.families.Family.load", load)
    assert try_encoders(settings).to_pylist() == [trial]
    assert not (settings.folder / "trial").exists()
