"""`search: shortlist` with its index and audit, against exact search of a sample of the same queries."""

import shutil
from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa

from benchmarks.comparison import Comparison, require, timed
from benchmarks.passages import MODEL, passages_and_queries
from benchmarks.synthetic import encoder_of
from python_steps.cache import digest
from python_steps.search.audits import AUDITED_QUERIES, FITTED_QUERIES, Aim
from python_steps.search.ranking import gathered_corpus, rank

PASSAGES, QUERIES, SAMPLE, DEPTH = 30_000, 20_000, 1000, 100
AIM = Aim(is_auto=False, negatives=4, margin=0)


def compare(home: Path, folders: list[Path]) -> Iterator[Comparison]:
    pages, queries = passages_and_queries(folders, PASSAGES, QUERIES)
    encoder = encoder_of(home, MODEL)
    corpus = gathered_corpus(encoder, pages)
    corpus.encode(), encoder.encode_queries(queries["query"].to_pylist())

    def ranked(queries: pa.Table, aim: Aim | None) -> pa.Table:
        for kind in ("rankings", "ranked_corpora", "page_index", "search_audits"):
            shutil.rmtree(encoder.cache / kind, ignore_errors=True)
        return rank(encoder_of(home, MODEL), corpus, queries, pages, DEPTH, aim).read_all()

    # The audit and the fit take the first queries by hash, so these last ones have had no part in either.
    keys = [digest(row["query"], row["positive_page_ids"]) for row in queries.to_pylist()]
    sample = sorted(range(QUERIES), key=keys.__getitem__)[AUDITED_QUERIES + FITTED_QUERIES :][-SAMPLE:]
    sampled, exact = timed(lambda: ranked(queries.take(sample), None))
    ours, listed = timed(lambda: ranked(queries, AIM))

    def negatives(rankings: pa.Table) -> list[set[int]]:
        return [AIM.chosen(row) for row in rankings.rename_columns({"page_keys": "pages"}).to_pylist()]

    both = list(zip(negatives(exact), negatives(listed.take(sample)), strict=True))
    agreement = sum(len(one & other) for one, other in both) / sum(max(map(len, lists)) for lists in both)
    print(f"The audit: {listed['audit'][0].as_py()}. On {SAMPLE} other queries, {agreement:.2%} are the same.")
    yield Comparison("shortlist", ours, sampled * QUERIES / SAMPLE, 10, "our exact search")
    require(agreement >= 0.99, "over 1% of their negatives")
