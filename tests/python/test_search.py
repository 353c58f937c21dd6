"""The retrieval routine's two ways to save work: an audited shortlist, and the rankings of an earlier search."""

import csv
import json
import random
from contextlib import nullcontext

import numpy as np
import pyarrow as pa
import pytest
import tiny_models
import torch
from builds import Build
from PIL import Image
from spellchecker import SpellChecker

from benchmarks.synthetic import empty_model, encoder_of
from python_steps.cache import Worker, digest, fill
from python_steps.search import audits, maxsim
from python_steps.search.audits import Aim
from python_steps.search.ranking import Corpus, rank

AIM, DEPTH, DIMENSIONS = Aim(is_auto=False, negatives=4, margin=0), 20, 48


class Library:
    """Vectors in a real cache. Pages draw their words from a few topics, and a query draws its from its page."""

    def __init__(self, home, pages, queries, words=300, page_tokens=(20, 60)):
        rng = np.random.default_rng(0)
        self.home, self.model = home, empty_model(home)
        vocabulary, topics = rng.normal(size=(words, DIMENSIONS)), rng.integers(0, words, (40, 30))
        texts = [rng.choice(topics[rng.integers(0, 40, 3)].ravel(), rng.integers(*page_tokens)) for _ in range(pages)]

        def vectors(text):
            noisy = torch.tensor(vocabulary[text] + 0.3 * rng.normal(size=(len(text), DIMENSIONS)))
            return torch.nn.functional.normalize(noisy).bfloat16()

        self.pages = {f"p{at:05}": vectors(text) for at, text in enumerate(texts)}
        self.queries = {f"q{at}": vectors(rng.choice(texts[at % pages], 8)) for at in range(queries)}
        self.positives = {query: [f"p{at % pages:05}"] for at, query in enumerate(self.queries)}
        encoder = encoder_of(home, self.model)
        as_rows = Worker(
            lambda items: [
                {"dimensions": DIMENSIONS, "values": one.view(torch.uint16).numpy().ravel()} for one in items
            ],
            512,
        )
        fill(encoder.page_vectors, self.pages, lambda: nullcontext(as_rows), "", "")
        fill(
            encoder.query_vectors,
            {digest(query): one for query, one in self.queries.items()},
            lambda: nullcontext(as_rows),
            "",
            "",
        )

    def rank(self, aim=None, keys=None, queries=None):
        """`keys` gives each page the vectors of a page, by default its own. A page's `page_key` is its number."""
        encoder, keys = (
            encoder_of(self.home, self.model),
            dict(sorted((keys or {page: page for page in self.pages}).items())),
        )
        queries = list(queries or self.queries)
        asked = pa.table(
            {"pair_id": queries, "query": queries, "positive_page_ids": list(map(self.positives.get, queries))}
        )
        pages = pa.table({"page_id": list(keys), "page_key": [int(page[1:]) for page in keys]})
        rankings = rank(encoder, Corpus(keys, lambda: encoder.page_vectors), asked, pages, DEPTH, aim).read_all()
        return rankings.rename_columns({"page_keys": "pages"}).to_pylist()

    def score(self, query, page):
        return (self.queries[query].double() @ self.pages[page].double().T).amax(1).sum().item()


@pytest.fixture
def small_audits(monkeypatch):
    for name, value in {"ANCHORS": 512, "FITTED_QUERIES": 300, "AUDITED_QUERIES": 200}.items():
        monkeypatch.setattr(audits, name, value)


@pytest.fixture
def scored(monkeypatch):
    """The pairs of a query and a page that exact search has met."""
    pairs, search = [], maxsim.Searcher.search

    def counted(self, queries, *arguments):
        pairs.append(len(queries) * len(self.pages))
        return search(self, queries, *arguments)

    monkeypatch.setattr(maxsim.Searcher, "search", counted)
    return pairs


def test_a_shortlist_gives_exact_scores_and_nearly_all_the_same_negatives(tmp_path, small_audits, scored):
    library = Library(tmp_path, 3000, 1500)
    listed = library.rank(AIM)
    assert scored == [200 * 3000]
    assert DEPTH < listed[0]["audit"]["shortlist"] < 1000
    assert listed[0]["audit"]["agreement"] >= 0.99
    for row in listed[::50]:
        pages = [f"p{page:05}" for page in row["pages"]] + library.positives[row["pair_id"]]
        expected = [library.score(row["pair_id"], page) for page in pages]
        assert row["scores"] + row["positive_scores"] == pytest.approx(expected, abs=1e-5)
        assert len(set(row["pages"])) == DEPTH

    assert library.rank(AIM) == listed
    assert len(scored) == 1
    exact = library.rank()
    assert exact[0]["audit"] is None
    same = [len(AIM.chosen(one) & AIM.chosen(other)) for one, other in zip(listed, exact, strict=True)]
    assert sum(same) >= 0.99 * sum(len(AIM.chosen(row)) for row in exact)


@pytest.mark.slow
def test_a_build_that_takes_a_shortlist_records_it_and_mines_what_exact_search_does(tmp_path):
    lot, words = random.Random(0), [word for word, _ in SpellChecker().word_frequency.dictionary.most_common(3000)]
    with (tmp_path / "pairs.csv").open("w", newline="") as file:
        (writer := csv.writer(file)).writerow(["query", "file", "text"])
        for at in range(700):
            Image.frombytes("L", (56, 56), lot.randbytes(56 * 56)).save(tmp_path / f"{at}.png")
            text = lot.sample(words, 40)
            writer.writerows([" ".join(lot.sample(text, 9)), f"{at}.png", " ".join(text)] for _ in range(3))
    settings = {"data": [tmp_path / "pairs.csv"], "model_set": "cpu", "page_encoder": tiny_models.dse(tmp_path)[0]}
    settings |= {"candidate_depth": DEPTH, "layouts": ["corpus"]}
    build, negatives = Build(tmp_path / "home", "custom"), {}

    for search in ("shortlist", "exact"):
        build.dbt("build", settings=settings | {"search": search})
        searches = json.loads((build.output / "manifest.json").read_bytes())["searches"]
        assert {(row["search"], row["method"]) for row in searches} >= {("corpus", search)}
        negatives[search] = set(build.sql("select pair_id, page_id from chosen_negatives"))
    assert len(negatives["shortlist"] & negatives["exact"]) >= 0.99 * len(negatives["exact"]) > 8000


def test_a_shortlist_that_fails_its_audit_gives_way_to_exact_search(tmp_path, small_audits, monkeypatch):
    monkeypatch.setattr(audits, "ANCHORS", 2)
    library = Library(tmp_path, 1500, 1200)
    rankings = library.rank(AIM)
    assert list(tmp_path.glob("cache/search_audits/*/*.arrow"))
    assert {row["audit"] for row in rankings} == {None}
    best = sorted(library.pages, key=lambda page: -library.score("q0", page))[:DEPTH]
    assert [f"p{page:05}" for page in rankings[0]["pages"]] == best


@pytest.mark.parametrize(
    ("aim", "queries", "page_tokens"),
    [(AIM._replace(is_auto=True), 1500, (20, 60)), (AIM, 260, (20, 60)), (AIM, 1500, (1, 2))],
    ids=["auto takes seconds", "few queries", "single vectors"],
)
def test_no_index_is_made_where_exact_search_is_quick_or_no_dearer(tmp_path, small_audits, aim, queries, page_tokens):
    assert Library(tmp_path, 1000, queries, page_tokens=page_tokens).rank(aim)[0]["audit"] is None
    assert not (tmp_path / "cache" / "page_index").exists()


@pytest.mark.parametrize("seed", range(6))
def test_after_pages_come_go_or_change_only_the_difference_is_scored(tmp_path, scored, seed):
    rng, library = random.Random(seed), Library(tmp_path / "grown", 400, 120)
    pages, queries = list(library.pages), list(library.queries)
    new, gone, changed = rng.sample(pages, 20), rng.sample(pages, seed % 3), rng.sample(pages, seed // 3)
    library.rank(keys={page: page for page in pages if page not in new}, queries=queries[:110])
    keys = {page: page for page in pages if page not in gone} | dict.fromkeys(changed, pages[0])

    scored.clear()
    updated = library.rank(keys=keys)
    assert 0 < sum(scored) < 0.35 * 400 * 120
    for row, fresh in zip(updated, Library(tmp_path / "fresh", 400, 120).rank(keys=keys), strict=True):
        assert row["pages"] == fresh["pages"]
        assert row["scores"] == pytest.approx(fresh["scores"], abs=1e-5)
        assert row["positive_scores"] == pytest.approx(fresh["positive_scores"], abs=1e-5)
