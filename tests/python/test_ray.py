"""`executor: ray` against `local`. Ray asks cloud metadata addresses when it starts, so it runs only in a network
namespace that has nothing but loopback."""

import pickle
import subprocess
import sys
from pathlib import Path

import pytest
from spying import Watched

from python_steps.cache.ray_workers import places
from python_steps.demo.canvas import Canvas, to_pdf
from python_steps.inference.checkpoints import Checkpoint
from python_steps.steps.mine.judge import choose_judge
from python_steps.steps.write.queries import choose_writer

SPREAD = ["own_files", "pdf_pages", "page_vectors", "pages", "ocr", "query_vectors", "rankings"]
# With its own process ids too, so that whatever Ray starts ends with the command.
NAMESPACE = ["unshare", "--map-root-user", "--net", "--pid", "--mount-proc", "--fork", "--kill-child"]
ISOLATED = [*NAMESPACE, sys.executable, Path(__file__).with_name("isolated.py")]


@pytest.fixture
def on_ray(undisturbed, tmp_path):
    if subprocess.run([*NAMESPACE, "true"]).returncode:
        pytest.skip("needs a network namespace")

    def run(nodes, strike=None, **settings):
        build = Watched(tmp_path / "home", "custom")
        build.output_text = build.dbt(
            "build",
            settings=undisturbed.settings | {"executor": "ray"} | settings,
            env=build.spy(strike) | {"HF_HUB_OFFLINE": "1"},
            prefix=[*ISOLATED, str(nodes)],
        )
        assert build.sql("from train_pairs") == undisturbed.sql("from train_pairs")
        for ours, local in zip(build.negatives(), undisturbed.negatives(), strict=True):
            assert ours["neg_row_idxs"] == local["neg_row_idxs"]
            assert ours["neg_scores"] == pytest.approx(local["neg_scores"], abs=1e-4)
        return build

    return run


@pytest.mark.slow
@pytest.mark.parametrize("strike", [None, "page_vectors 8 kill_self"])
def test_two_nodes_give_the_rows_and_negatives_of_a_local_build(on_ray, strike):
    build = on_ray(2, strike, ray_address="127.0.0.1:6379")
    processes = {kind: {process for other, _, process in build.computed() if other == kind} for kind in SPREAD}
    assert len(processes["page_vectors"]) >= 4
    assert len(set.union(*processes.values())) > len(SPREAD) + 2
    assert build.was_struck == ("A Ray worker died" in build.output_text) == bool(strike)
    assert bool(build.computed_twice()) == bool(strike)


@pytest.mark.slow
def test_ray_starts_by_itself_on_one_machine(on_ray):
    build = on_ray(0)
    workers = {process for kind, _, process in build.computed() if kind in ("query_vectors", "rankings")}
    assert len(workers) == 4  # one of each kind to check the queries, and one to mine for the translated ones


@pytest.mark.slow
def test_queries_are_written_and_judged_by_rays_workers(on_ray, tmp_path):
    pages = [Canvas(612, 200, "white") for _ in range(2)]
    for page, works in zip(pages, ["repair of dikes along the coast", "training of its young engineers"], strict=True):
        page.text(30, 60, f"In 2019 the water board spent $4.2 million on the {works}.", 11, "black")
    (tmp_path / "board.pdf").write_bytes(to_pdf(pages))
    judge = "cross-encoder/ms-marco-MiniLM-L6-v2"
    for name in (judge, "google/flan-t5-large"):  # the namespace cannot download them
        Checkpoint.resolve(name).fetch_essentials()

    build = Watched(tmp_path / "home", "custom")
    settings = {"data": [tmp_path / "board.pdf"], "model_set": "cpu", "judge": judge, "executor": "ray"}
    settings["unchecked_models"] = ["page_encoder", "retriever", "query_writer"]
    options = {"env": build.spy() | {"HF_HUB_OFFLINE": "1"}, "prefix": [*ISOLATED, "0"]}
    build.dbt("build", settings=settings, **options)
    assert build.sql("select written_by, page from train_pairs order by page") == [("model", 1), ("model", 2)]
    assert build.sql("select answers from verdicts where is_positive") == [(True,)] * 2


@pytest.mark.parametrize("choose", [choose_writer, choose_judge])
def test_a_chat_model_at_a_url_can_be_asked_from_every_node(settings_with, choose):
    url = "http://127.0.0.1:9/v1"
    settings = settings_with(query_writer="writer", query_writer_url=url, judge="judge", judge_url=url)
    model = choose(settings, settings.cache)
    with pickle.loads(pickle.dumps(model.start))() as worker:
        assert (model.spread_over, worker.batch_size) == ("cpus", settings.translator_requests)


def test_each_gpu_gets_a_worker_and_other_work_one_per_node():
    nodes = [{"CPU": 2}, {"CPU": 16, "GPU": 4}, {"CPU": 8, "GPU": 1}, {}]
    nodes = [{"NodeID": str(at) * 56, "Alive": True, "Resources": node} for at, node in enumerate(nodes)]
    nodes.append({"NodeID": "9" * 56, "Alive": False, "Resources": {"CPU": 8, "GPU": 8}})

    def sizes(nodes, hardware):
        return [(place["num_gpus"], place["num_cpus"]) for place in places(nodes, hardware)]

    assert sizes(nodes, "gpus") == [(1, 4)] * 4 + [(1, 8)]
    assert sizes(nodes, "cpus") == [(0, 2), (0, 16), (0, 8)]
    assert sizes(nodes[:1], "gpus") == [(0, 2)]
