"""The retrieval routine against a plain float64 MaxSim."""

import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import torch

from python_steps.search import fused
from python_steps.search.fused import FusedQueries, kernel_is_right
from python_steps.search.maxsim import Searcher
from python_steps.search.products import PackedQueries
from python_steps.search.ragged import Ragged
from python_steps.search.rough import rough_pass
from python_steps.search.tiling import Tiling

DEVICES = [torch.device("cpu")] + ([torch.device("cuda")] if torch.cuda.is_available() else [])
TILINGS = [Tiling(1, 1, 1), Tiling(7, 50, 90), Tiling(64, 33, 400, 5), None]


def items(seed, count, lengths, centre=0.0, spread=1.0, dimensions=16):
    rng = np.random.default_rng(seed)
    shapes = [(length, dimensions) for length in rng.integers(lengths[0], lengths[1] + 1, count)]
    vectors = [torch.tensor(centre + spread * rng.normal(size=shape)) for shape in shapes]
    return [torch.nn.functional.normalize(item, dim=1).bfloat16() for item in vectors]


def stored(vectors):
    """Dealt out over three buffers, as over the chunks of a cache."""
    groups = [vectors[home::3] for home in range(min(3, len(vectors)))]
    starts = [sum(map(len, groups[at % 3][: at // 3])) for at in range(len(vectors))]
    return Ragged(
        [torch.cat(group).view(torch.uint16).numpy() for group in groups],
        np.arange(len(vectors)) % 3,
        np.array(starts),
        np.array([len(item) for item in vectors]),
    )


def plain_maxsim(queries, pages):
    return np.array([[(query.double() @ page.double().T).amax(1).sum() for page in pages] for query in queries])


CASES = {
    "ragged": (items(0, 9, (1, 30)), items(1, 150, (1, 60))),
    "negative similarities": (items(2, 5, (1, 9), centre=2), items(3, 90, (8, 20), centre=-2)),
    "fewer pages than the depth": (items(4, 5, (2, 9)), items(5, 3, (1, 40))),
    "one page": (items(6, 1, (3, 3)), items(7, 1, (2, 2))),
    "single vectors": (items(8, 12, (1, 1)), items(9, 300, (1, 1))),
    "many single vectors": (items(12, 7, (1, 1)), items(13, 1600, (1, 1))),
    "some negative maxima": (items(14, 9, (1, 9)), items(15, 320, (2, 2))),
    "closer than bf16 can tell": (
        items(10, 4, (5, 20), centre=1),
        items(11, 300, (4, 6), centre=1, spread=0.003),
    ),
}


@pytest.mark.parametrize("device", DEVICES, ids=str)
@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float32], ids=str)
@pytest.mark.parametrize("tiling", TILINGS, ids=str)
@pytest.mark.parametrize("case", CASES)
def test_the_ranking_is_exact(case, tiling, dtype, device):
    queries, pages = CASES[case]
    positives = [[(7 * at + step) % len(pages) for step in range(at % 3)] for at in range(len(queries))]
    ranking = Searcher(stored(pages), device, dtype, tiling).search(stored(queries), positives, depth=10)

    truth = plain_maxsim(queries, pages)
    assert (truth < 0).all() or case != "negative similarities"
    np.testing.assert_allclose(ranking.scores, -np.sort(-truth)[:, :10], atol=1e-5)
    np.testing.assert_allclose(ranking.scores, np.take_along_axis(truth, ranking.pages, 1), atol=1e-5)
    assert all(len(set(best)) == len(best) for best in ranking.pages)
    for own, scores, row in zip(positives, ranking.positive_scores, truth, strict=True):
        np.testing.assert_allclose(scores, row[own], atol=1e-5)


@pytest.mark.parametrize("device", DEVICES, ids=str)
@pytest.mark.parametrize("dimensions", [16, 128, 1536])
def test_the_rough_pass_keeps_within_its_stated_error(dimensions, device):
    queries = items(0, 40, (1, 3), centre=1, dimensions=dimensions)
    pages = items(1, 60, (1, 30), centre=1, dimensions=dimensions) + queries
    listed = rough_pass(stored(queries), stored(pages), len(pages), device, torch.bfloat16, Tiling.for_device(device))
    errors = np.abs(listed.scores.numpy() - np.take_along_axis(plain_maxsim(queries, pages), listed.pages.numpy(), 1))
    assert 0.4 < (errors / listed.error.numpy()[:, None]).max() <= 1


@pytest.mark.parametrize("device", DEVICES, ids=str)
@pytest.mark.parametrize("share", [0, 0.4, 1])
def test_pages_that_are_held_on_the_device_rank_as_those_that_stream(share, device):
    queries, pages = CASES["ragged"]
    room = int(share * sum(page.nbytes for page in pages))
    searcher = Searcher(stored(pages), device, torch.bfloat16, TILINGS[2])
    searcher.pages = stored(pages).held_on(device, room)
    assert (searcher.pages.held.nbytes if share else 0) == pytest.approx(room, abs=2000)
    ranking = searcher.search(stored(queries), [[149]] * len(queries), 10)
    truth = plain_maxsim(queries, pages)
    np.testing.assert_allclose(ranking.scores, -np.sort(-truth)[:, :10], atol=1e-5)
    np.testing.assert_allclose(np.concatenate(ranking.positive_scores), truth[:, 149], atol=1e-5)


@pytest.mark.parametrize(("slow", "is_taken"), [(FusedQueries, False), (PackedQueries, True)])
def test_the_kernel_is_taken_only_if_it_is_faster(monkeypatch, slow, is_taken):
    clock = [0]

    def score(self, slab):
        clock[0] += 2 if isinstance(self, slow) else 1
        return slab

    monkeypatch.setattr(fused, "time", SimpleNamespace(perf_counter=lambda: clock[0]))
    for way in (FusedQueries, PackedQueries):
        monkeypatch.setattr(way, "score", score)
    assert fused.kernel_is_faster(stored(items(0, 5, (4, 9))), DEVICES[0], torch.bfloat16, TILINGS[2]) == is_taken


def test_products_large_enough_for_bf16_instructions_stay_exact():
    queries, pages = items(0, 12, (14, 33), dimensions=128), items(1, 20, (700, 768), dimensions=128)
    ranking = Searcher(stored(pages), DEVICES[0], torch.bfloat16).search(stored(queries), [[]] * 12, depth=20)
    np.testing.assert_allclose(ranking.scores, -np.sort(-plain_maxsim(queries, pages)), rtol=0, atol=3e-6)
    assert torch.backends.mkldnn.matmul.fp32_precision != "bf16"


def test_equal_scores_go_to_the_lower_index():
    pages = items(0, 1, (5, 5)) * 200
    ranking = Searcher(stored(pages), DEVICES[0], torch.bfloat16).search(stored(items(1, 2, (4, 4))), [[], []], 3)
    assert ranking.pages.tolist() == [[0, 1, 2]] * 2


def test_a_kernel_that_is_wrong_or_broken_is_not_used(monkeypatch, capsys):
    for score in (lambda self, slab: torch.zeros(len(self.mask), len(slab)), lambda self, slab: 1 / 0):
        monkeypatch.setattr(FusedQueries, "score", score)
        assert not kernel_is_right(stored(items(0, 3, (4, 9))), DEVICES[0], torch.bfloat16)
        assert "failed its check" in capsys.readouterr().err


def rank_with_the_kernel():
    """In fp16, since Triton's interpreter has no bf16, and in one thread, since it patches globals."""
    torch.set_num_threads(1)
    for queries, pages in [(items(0, 4, (1, 20)), items(1, 50, (30, 70))), CASES["negative similarities"]]:
        assert kernel_is_right(stored(pages[:3]), DEVICES[0], torch.float16)
        searcher = Searcher(stored(pages), DEVICES[0], torch.float16, Tiling(64, 64, 1000, 32))
        searcher.is_fused = True
        ranking = searcher.search(stored(queries), [[]] * len(queries), 3)
        np.testing.assert_allclose(ranking.scores, -np.sort(-plain_maxsim(queries, pages))[:, :3], atol=1e-5)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="Triton is for Linux")
def test_the_fused_kernel_ranks_exactly_in_tritons_interpreter():
    command = [sys.executable, "-c", "import test_maxsim; test_maxsim.rank_with_the_kernel()"]
    subprocess.run(command, cwd=Path(__file__).parent, env=os.environ | {"TRITON_INTERPRET": "1"}, check=True)


def test_scoring_and_its_gpu_benchmark_need_only_torch_numpy_and_pyarrow():
    others = [
        "duckdb",
        "pydantic",
        "xxhash",
        "tqdm",
        "PIL",
        "yaml",
        "psutil",
        "colpali_engine",
        "late_interaction_kernels",
        "flash_maxsim",
    ]
    script = f"import sys; sys.modules |= dict.fromkeys({others}); import benchmarks.gpu as gpu; gpu.main(8, 120)"
    done = subprocess.run([sys.executable, "-c", script], cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert "pairs/s" in done.stdout, done.stderr
