"""The retrieval routine against a plain float64 MaxSim."""

import numpy as np
import pytest
import torch

from python_steps.ragged import Ragged
from python_steps.retrieve.maxsim import Searcher
from python_steps.retrieve.shortlist import Tiling, shortlist

DEVICES = [torch.device("cpu")] + ([torch.device("cuda")] if torch.cuda.is_available() else [])
TILINGS = [Tiling(1, 1, 1), Tiling(7, 50, 90), Tiling(64, 33, 1000), None]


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
def test_the_shortlist_keeps_within_its_stated_error(dimensions, device):
    queries = items(0, 40, (1, 3), centre=1, dimensions=dimensions)
    pages = items(1, 60, (1, 30), centre=1, dimensions=dimensions) + queries
    listed = shortlist(stored(queries), stored(pages), len(pages), device, torch.bfloat16, Tiling.for_device(device))
    errors = np.abs(listed.scores.numpy() - np.take_along_axis(plain_maxsim(queries, pages), listed.pages.numpy(), 1))
    assert 0.5 < (errors / listed.error.numpy()[:, None]).max() <= 1


def test_equal_scores_go_to_the_lower_index():
    pages = items(0, 1, (5, 5)) * 200
    ranking = Searcher(stored(pages), DEVICES[0], torch.bfloat16).search(stored(items(1, 2, (4, 4))), [[], []], 3)
    assert ranking.pages.tolist() == [[0, 1, 2]] * 2
