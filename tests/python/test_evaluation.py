"""docs/evaluation.md from start to end: a build with splits, its training script, and the scores."""

import csv
import json
import re
import shutil
import subprocess
import sys

import datasets
import pyarrow.parquet as pq
import pytest
import pytrec_eval
import tiny_models
from browser import HOSTILE, in_browser
from builds import PROJECT, Build
from entries import queries_and_files, read_entry, write_files

from python_steps.demo.canvas import to_pdf
from python_steps.demo.pages import Author

BASE, SHARES = "sentence-transformers/paraphrase-MiniLM-L3-v2", {"validation": 0.25, "test": 0.35}
COMMON = "Which terms apply to all orders?"


def write_documents(folder):
    """Ten PDFs that end in the same page, and a later version of each. The last page of their own has no query."""
    folder.mkdir()
    terms, *pages = Author(seed=11).pages(31)
    rows = [["query", "file", "page"]]
    for at in range(10):
        own = pages[3 * at : 3 * at + 3]
        (folder / f"{at}.pdf").write_bytes(to_pdf([page.canvas for page in [*own, terms]]))
        (folder / f"{at} v2.pdf").write_bytes(to_pdf([page.canvas for page in own[::-1]]))
        rows += [[own[0].questions[0], f"{at}.pdf", 1], [f"{own[1].questions[0]} {HOSTILE}", f"{at} v2.pdf", 2]]
        rows += [[COMMON, f"{at}.pdf", 1], [f"What are the terms of order {at}?", f"{at}.pdf", 4]]
    with (folder / "pairs.csv").open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    return folder


def run_script(folder, model):
    [script] = re.findall(r"```python\n(.*?)```", (PROJECT / "docs" / "evaluation.md").read_text(), re.DOTALL)
    (folder / "train.py").write_text(script)
    subprocess.run([sys.executable, "train.py", model], cwd=folder, check=True)
    return folder / "my" / "tuned"


@pytest.fixture(scope="module")
def loop(demo, tmp_path_factory):
    folder = tmp_path_factory.mktemp("loop")
    build = Build(folder / "build", "custom").with_cache_of(demo)
    build.settings = {"data": [write_documents(folder / "pdfs")], "model_set": "cpu", "clusters": 2, "splits": SHARES}
    build.dbt("build", settings=build.settings)
    build.before = build.exported_files()
    evaluate = [BASE, {"model": run_script(folder, BASE), "name": "tuned"}]
    build.log = build.dbt("build", settings=build.settings | {"evaluate": evaluate})
    return build


def eval_set(build, split):
    folder = str(build.output / "eval" / split)
    return [datasets.load_dataset(folder, config, split="test") for config in ("corpus", "queries", "qrels")]


def test_splits_with_other_rows_do_not_share_the_loaders_cache_under_one_name(loop, tmp_path):
    for split in SHARES:
        folder = shutil.copytree(loop.output / "eval" / split, tmp_path / split / "held_out")
        loaded = datasets.load_dataset(str(folder), "queries", split="test", cache_dir=tmp_path)
        assert list(loaded["id"]) == pq.read_table(folder / "queries")["id"].to_pylist()


def test_training_has_no_document_page_or_query_of_a_split(loop):
    rows = datasets.load_dataset(str(loop.output), split="train")
    pages = datasets.load_dataset(str(loop.output), "corpus", split="train")
    for split in SHARES:
        corpus, queries, qrels = eval_set(loop, split)
        families = {name[0] for name in corpus["document"]}
        assert len(corpus) == 3 * len(families) + 1
        assert not families & {name[0] for name in [*rows["document"], *pages["document"]]}
        assert not {*corpus["id"]} & {*pages["docid"]}
        assert not {*queries["text"]} & {*rows["query_text"], *loop.dataset()["query"]}
        [common] = (query["id"] for query in queries if query["text"] == COMMON)
        assert list(qrels["query-id"]).count(common) == len(families)
    assert len(rows) == 2 * len({name[0] for name in rows["document"]})


def test_evaluating_changes_nothing_that_is_exported(loop):
    assert loop.exported_files() == loop.before


def test_the_scores_are_those_of_trec_eval_on_what_mteb_loads(loop):
    from mteb.abstasks.retrieval_dataset_loaders import RetrievalDatasetLoader

    for split in SHARES:
        loaded = RetrievalDatasetLoader(str(loop.output / "eval" / split), revision="main").load()
        assert loaded["corpus"][0]["image"].width > 500
        assert set(loaded["queries"]["id"]) == set(loaded["relevant_docs"])
        evaluator = pytrec_eval.RelevanceEvaluator(loaded["relevant_docs"], {"ndcg_cut.10", "recall.1,10"})
        page_ids = dict(loop.sql("select page_key, page_id from eval_pages"))
        for model in (BASE, "tuned"):
            which = f"where model = '{model}' and split = '{split}'"
            ranked = loop.sql(f"select pair_id, page_keys, scores from eval_rankings {which}")
            run = {query: dict(zip(map(page_ids.get, keys), scores, strict=True)) for query, keys, scores in ranked}
            assert all(pages.keys() == set(loaded["corpus"]["id"]) for pages in run.values())
            theirs = evaluator.evaluate(run).values()
            means = [
                sum(one[name] for one in theirs) / len(theirs) for name in ("ndcg_cut_10", "recall_1", "recall_10")
            ]
            [ours] = loop.sql(f"select queries, ndcg_at_10, recall_at_1, recall_at_10 from retrieval_scores {which}")
            assert ours == pytest.approx((len(loaded["queries"]), *means))


def test_sentence_transformers_evaluates_the_tuned_model_alike(loop):
    from sentence_transformers import MultiVectorEncoder
    from sentence_transformers.multi_vector_encoder.evaluation import MultiVectorInformationRetrievalEvaluator

    corpus, queries, qrels = eval_set(loop, "test")
    relevant = {query: {row["corpus-id"] for row in qrels if row["query-id"] == query} for query in queries["id"]}
    texts = [dict(zip(table["id"], table["text"], strict=True)) for table in (queries, corpus)]
    evaluator = MultiVectorInformationRetrievalEvaluator(*texts, relevant, write_csv=False)
    theirs = evaluator(MultiVectorEncoder(str(loop.home.parent / "my" / "tuned")))["maxsim_ndcg@10"]
    [(ours,)] = loop.sql("select ndcg_at_10 from retrieval_scores where model = 'tuned' and split = 'test'")
    assert theirs == pytest.approx(ours, abs=0.05)  # it reads only the start of a long page


def test_a_small_split_gets_no_verdict(loop):
    assert re.search(r"test, \d+ given queries: tuned has nDCG@10 0\.\d+, [+-]0\.\d+: too small to tell", loop.log)
    with in_browser(loop.output / "report.html") as page:
        card = page.locator(".evaluation[data-split=test]")
        assert "A verdict needs 30 queries on 5 documents" in card.inner_text()
        card.locator("summary").click()
        changed = loop.sql("select query from report_changes where split = 'test'")
        assert changed
        assert sorted(card.locator(".changes .text").all_inner_texts()) == sorted(query for (query,) in changed)


def test_the_script_trains_a_page_model_too(loop, tmp_path):
    (tmp_path / "build").symlink_to(loop.home)
    tuned = run_script(tmp_path, tiny_models.dse(tmp_path)[0])
    assert json.loads((tuned / "config_sentence_transformers.json").read_text())["model_type"] == "MultiVectorEncoder"


@pytest.mark.slow
def test_an_evaluation_set_is_a_benchmark_and_shared_documents_are_counted(loop, tmp_path):
    [(document,)] = loop.sql("select min(document) from train_pairs")
    pdfs = loop.settings["data"][0]
    files = {"pairs.csv": {"query": ["Asked elsewhere?"], "file": ["copy.pdf"], "page": [2]}}
    by_rows = write_files(tmp_path / "by_rows", files | {"copy.pdf": (pdfs / f"{document[0]}.pdf").read_bytes()})
    build = Build(tmp_path / "home", "custom").with_cache_of(loop)
    log = build.dbt(
        "build", settings=loop.settings | {"splits": None, "benchmarks": [loop.output / "eval/test", by_rows]}
    )

    corpus, queries, _ = eval_set(loop, "test")
    assert f"The benchmark test has {len(queries)} queries and {len(corpus)} pages." in log
    assert not {*corpus["id"]} & {page_id for (page_id,) in build.sql("select page_id from corpus_pages")}
    assert dict(build.sql("select benchmark, shared_rows from benchmark_overlaps")) == {"test": 0, "by_rows": 1}
    assert "share a document with the benchmark by_rows: 1. Its pages are kept out" in log


def test_a_folder_in_beirs_layout_is_a_benchmark(settings_with, tmp_path):
    Author(seed=1).page().canvas.to_image().save(tmp_path / "d1.png")
    files = {
        "corpus.jsonl": {
            "_id": ["d1"],
            "title": ["Dikes of the north"],
            "text": ["What was spent?"],
            "image": ["d1.png"],
        },
        "queries.jsonl": {"_id": ["q1", "q2"], "text": ["dike repair costs", "Who paid for it?"]},
        **{f"qrels/{split}.tsv": "query-id\tcorpus-id\tscore\nq1\td1\t1\n" for split in ("train", "dev", "test")},
    }
    rows = read_entry(settings_with, "benchmarks", write_files(tmp_path, files))
    assert queries_and_files(rows) == ({"dike repair costs", "Who paid for it?"}, [tmp_path / "d1.png"])
