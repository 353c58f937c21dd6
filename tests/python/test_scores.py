"""The metrics and their intervals, run as dbt compiled them."""

import random

import numpy as np
import pyarrow as pa
import pytest
import pytrec_eval
from scipy import stats

METRICS = {"ndcg_at_10": "ndcg_cut_10", "recall_at_1": "recall_1", "recall_at_10": "recall_10"}


def test_the_metrics_are_those_of_trec_eval(run_model):
    rng = random.Random(0)
    pages = [f"{rng.getrandbits(32):08x}" for _ in range(40)]
    relevant = {f"q{at}": rng.sample(pages, rng.choice([1, 1, 2, 5, 14])) for at in range(200)}
    runs = {query: {page: float(rng.randint(0, 12)) for page in rng.sample(pages, 30)} for query in relevant}
    rankings = [
        {"model": "m", "split": "test", "pair_id": query}
        | {"page_keys": list(map(pages.index, run)), "scores": list(run.values())}
        for query, run in runs.items()
    ]
    queries = [{"id": query, "split": "test", "positive_page_ids": own} for query, own in relevant.items()]
    scores = run_model(
        "query_scores",
        eval_queries=pa.Table.from_pylist([*queries, queries[0] | {"id": "not ranked"}]),
        eval_pages=pa.table({"split": ["test"] * 40, "page_id": pages, "page_key": range(40)}),
        eval_rankings=pa.Table.from_pylist(rankings),
        evaluated_models=pa.table({"model": ["m"]}),
    )
    qrels = {query: dict.fromkeys(own, 1) for query, own in relevant.items()}
    expected = pytrec_eval.RelevanceEvaluator(qrels, {"ndcg_cut.10", "recall.1,10"}).evaluate(runs)
    expected["not ranked"] = dict.fromkeys(METRICS.values(), 0)
    assert len(scores) == len(expected)
    for row in scores:
        assert {theirs: row[ours] for ours, theirs in METRICS.items()} == pytest.approx(expected[row["id"]])


@pytest.fixture
def compare(run_model):
    """Takes each model's differences from the first, as one list per document."""

    def run(**models):
        rows = [
            {"model": model, "baseline": "base", "split": "test", "written_by": "source"}
            | {"family": str(at), "difference": float(difference)}
            for model, documents in models.items()
            for at, differences in enumerate(documents)
            for difference in differences
        ]
        compared = run_model("score_differences", query_differences=pa.Table.from_pylist(rows))
        return {row["model"]: row for row in compared}

    return run


def test_with_one_query_per_document_the_interval_is_students(compare):
    differences = np.random.default_rng(0).normal(0.1, 0.2, 40)
    row = compare(tuned=differences[:, None])["tuned"]
    assert (row["low"], row["high"]) == pytest.approx(stats.ttest_1samp(differences, 0).confidence_interval(), abs=1e-4)


def test_each_verdict(compare):
    compared = compare(
        better=[[0.3, 0, 0.2, -0.1]] * 10,
        worse=[[-0.3, 0, -0.2, 0.1]] * 10,
        few_queries=[[0.5]] * 29,
        few_documents=[[0.5, 0.4] * 50] * 4,
        one_lucky_document=[[0.5] * 200] + [[0.1, -0.1]] * 9,
        few_changes=[[0.4]] * 8 + [[0]] * 92,
        the_same=[[0]] * 50,
    )
    assert {model: row["verdict"] for model, row in compared.items()} == {
        "better": "better",
        "worse": "worse",
        **dict.fromkeys(["few_queries", "few_documents"], "too small to tell"),
        **dict.fromkeys(["one_lucky_document", "few_changes", "the_same"], "no clear difference"),
    }


@pytest.mark.parametrize("documents", [5, 20])
def test_noise_is_seldom_called_better_even_if_documents_differ(compare, documents):
    rng = np.random.default_rng(documents)

    def noise():
        sizes = 6 + rng.geometric(0.05, documents)
        return [(rng.normal(0, 0.1) + rng.normal(0, 0.2, size)) * (rng.random(size) < 0.5) for size in sizes]

    verdicts = [row["verdict"] for row in compare(**{f"m{at}": noise() for at in range(400)}).values()]
    assert "too small to tell" not in verdicts
    assert verdicts.count("better") <= 0.04 * len(verdicts)
