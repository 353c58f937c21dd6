"""`python -m benchmarks.fine_tune PAIRS SPLIT [HOME]`: what does a retriever gain from each part of the recipe?

Three builds hold out the same documents. Every arm trains the student for the same steps, under five seeds, and is
scored on people's questions against all pages of SPLIT. Choose on `validation`, and run `test` once.
"""

import random
import sys
from collections.abc import Callable
from copy import deepcopy
from pathlib import Path
from typing import Any

import numpy as np
import pytrec_eval
from torch import nn

from benchmarks.project import ROOT, collections, database, dbt
from benchmarks.student import Budget, Row, encode, search, train, untrained_head
from python_steps.settings import Settings

SETTINGS: dict[str, Any] = {"model_set": "cpu", "splits": {"validation": 0.2, "test": 0.3}}
JUDGE, SEEDS = "cross-encoder/ms-marco-MiniLM-L6-v2", range(5)
ROWS = """
    select query, pairs.page_id, coalesce(list(mined.page_id order by candidate_rank) filter (search = $layout), [])
    from train_pairs as pairs left join chosen_negatives as mined using (pair_id)
    where written_by = $written_by group by row_idx, query, pairs.page_id order by row_idx
"""
QUESTIONS = """
    select query, positive_page_ids, family from eval_queries where split = ? and written_by = 'source' order by id
"""

Arm = Callable[[int], list[Row]]  # its rows under a seed


def fetch(home: Path, query: str, parameters: Any = None) -> list[Any]:
    with database(home) as tables:
        return tables.execute(query, parameters).fetchall()


def build(home: Path, **settings: Any) -> None:
    dbt(home, "build", "--select", "+train_pairs", "+chosen_negatives", "+eval_counts", **SETTINGS, **settings)


def built_rows(home: Path, layout: str = "corpus", written_by: str = "source") -> Arm:
    rows = [Row(*row) for row in fetch(home, ROWS, {"layout": layout, "written_by": written_by})]
    return lambda _: rows


def with_random_negatives(mined: Arm, page_ids: list[str]) -> Arm:
    """The same rows, each with as many negatives, drawn from all other training pages."""

    def drawn(seed: int) -> list[Row]:
        lot = random.Random(seed)
        others = ([page for page in page_ids if page != row.positive] for row in mined(seed))
        return [row._replace(negatives=lot.sample(next(others), len(row.negatives))) for row in mined(seed)]

    return drawn


def build_arms(home: Path, root: Path) -> dict[str, Arm]:
    folders = [{"path": folder, "root": root} for folder in collections(root)]
    pdfs = [entry | {"files": "*.pdf"} for entry in folders if any(entry["path"].glob("*.pdf"))]
    build(home, data=[*folders, *pdfs], layouts=["corpus"])
    written = built_rows(home, written_by="model")
    build(home, data=folders, layouts=["corpus"], judge=JUDGE, judge_depth=4)
    judged = built_rows(home)
    build(home, data=folders)
    page_ids = [page_id for (page_id,) in fetch(home, "select page_id from page_texts where text <> '' order by all")]
    return {
        "written queries alone": written,
        "random negatives": with_random_negatives(built_rows(home), page_ids),
        "published negatives": built_rows(home, "published"),
        "negatives from all pages": built_rows(home),
        "the same, with a judge": judged,
    }


def paired(differences: np.ndarray, families: list[str]) -> str:
    """The mean of [seeds, queries] with a 95% interval, from resampling both the seeds and the documents."""
    _, family_of = np.unique(families, return_inverse=True)
    sums, sizes = np.array([np.bincount(family_of, run) for run in differences]), np.bincount(family_of)
    rng = np.random.default_rng(0)
    seeds, documents = (rng.multinomial(count, np.full(count, 1 / count), 10_000) for count in sums.shape)
    low, high = np.quantile(((seeds @ sums) * documents).sum(1) / (documents @ sizes) / len(sums), [0.025, 0.975])
    return f"{differences.mean():+.3f} ({low:+.3f} to {high:+.3f})"


def main(folder: Path, split: str, home: Path) -> None:
    arms = build_arms(home, folder.absolute())
    queries, positives, families = map(list, zip(*fetch(home, QUESTIONS, [split]), strict=True))
    training = dict(fetch(home, "select page_id, text from page_texts order by all"))
    corpus = dict(fetch(home, "select page_id, text from eval_pages where split = ? order by all", [split]))
    with database(home) as tables:
        settings = Settings.from_table(tables.table("settings").to_arrow_table())
    tokens = encode(settings, training | corpus, [*queries, *(row.query for arm in arms.values() for row in arm(0))])
    relevant = {query: dict.fromkeys(pages, 1) for query, pages in zip(queries, positives, strict=True)}

    def ndcg(head: nn.Module) -> list[float]:
        scores = pytrec_eval.RelevanceEvaluator(relevant, {"ndcg_cut.10"}).evaluate(
            search(head, tokens, queries, corpus)
        )
        return [scores[query]["ndcg_cut_10"] for query in queries]

    start = untrained_head(tokens.pages[page_id] for page_id in training if page_id in tokens.pages)
    untrained = np.array([ndcg(nn.Identity())])
    print(f"{split}: {len(queries)} questions on {len(set(families))} documents, {len(corpus)} pages")
    print(f"Untrained: {untrained.mean():.3f}. With the head from which training starts: {np.mean(ndcg(start)):.3f}")
    scores = {
        name: np.array([ndcg(train(deepcopy(start), tokens, arm(seed), Budget(), seed)) for seed in SEEDS])
        for name, arm in arms.items()
    }
    print("Arm | Rows | nDCG@10 | Seeds | Against untrained | Against random negatives")
    for name, runs in scores.items():
        gains = (paired(runs - other, families) for other in (untrained, scores["random negatives"]))
        print(name, len(arms[name](0)), f"{runs.mean():.3f}", runs.mean(1).round(3), *gains, sep=" | ")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], Path(sys.argv[3]).absolute() if sys.argv[3:] else ROOT / "build" / "tune")
