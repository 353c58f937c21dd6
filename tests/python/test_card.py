"""The dataset card, and `output/` as a repository on the Hub."""

import json
import re
import shlex

import datasets
import pyarrow as pa
import pytest
import yaml
from builds import PROJECT
from huggingface_hub import DatasetCard
from huggingface_hub.utils import filter_repo_objects
from markdown_it import MarkdownIt

from python_steps.steps.export.card import as_text, configs
from python_steps.steps.export.corpus import plan_table
from python_steps.steps.export.files import from_bytes, from_json
from python_steps.steps.export.publish import publish


def run_example(output, monkeypatch):
    """The variables that the card's example leaves."""
    monkeypatch.chdir(output)
    [code] = re.findall(r"```python\n(.*?)```", (output / "README.md").read_text(), re.DOTALL)
    exec(code, variables := {})
    return variables


def test_the_loading_example_runs(demo, monkeypatch):
    loaded = run_example(demo.output, monkeypatch)
    row = next(at for at, mined in enumerate(demo.negatives()) if mined["neg_row_idxs"])
    assert loaded["query"] == demo.dataset()[row]["query"]
    assert loaded["negatives"] == [demo.dataset()[at]["positive_image"] for at in demo.negatives()[row]["neg_row_idxs"]]


def test_the_card_states_what_the_tables_hold(demo):
    card = DatasetCard.load(demo.output / "README.md")
    assert card.data.language == ["de", "en", "es", "fr", "it", "pt"]
    assert (card.data.license, card.data.license_name) == ("other", "licences-of-the-sources")
    assert f"# {len(demo.dataset())} queries" in card.text
    for query in (
        "select source_dataset, count(*), 'MIT' from train_pairs where source_dataset like 'docmatix%' group by 1",
        "select source_dataset, count(*) from train_pairs group by 1",
        "select lang, count(*) from train_pairs group by 1",
        "select len(neg_row_idxs), count(*) from hard_negatives group by 1",
        "select outcome, count(*) from pair_outcomes group by 1",
        "select 'retriever', replace(retriever, '@', ' | ') from settings",
    ):
        assert all(f"| {' | '.join(map(str, row))} |" in card.text for row in demo.sql(query))
    assert all(repo in card.text for (repo,) in demo.sql("select repo from vidore_repos"))


@pytest.mark.parametrize("name", ["a|b", "<img src=x>", "[x](y) *a* _b_ `c`", "a_b &amp; \\", "~~a~~ __init__"])
def test_a_name_stays_text(name):
    [_, inline, _] = MarkdownIt().enable("strikethrough").parse(as_text(name))
    assert [(part.type, part.content) for part in inline.children] == [("text", name)]


def test_the_front_matter_lets_the_hubs_loader_read_the_rows(demo, tmp_path):
    rows = datasets.load_dataset(str(demo.output), cache_dir=tmp_path)
    pages = datasets.load_dataset(str(demo.output), "corpus", split="train", cache_dir=tmp_path)
    assert sorted([*rows["train"]["query_id"], *rows["without_negatives"]["query_id"]]) == sorted(
        demo.dataset()["query_id"]
    )
    assert all(rows["train"]["negative_document_ids"])
    as_in_tevatron = datasets.load_dataset(str(demo.output / "train"), split="train", cache_dir=tmp_path)
    assert as_in_tevatron.to_list() == rows["train"].to_list()
    assert sorted(pages["docid"]) == [
        page for (page,) in demo.sql("select distinct page_id from train_pairs order by 1")
    ]
    assert pages[0]["image"].width >= 200


@pytest.mark.parametrize(
    ("names", "config"),
    [
        (["train/train-0.parquet", "corpus/train-0.parquet"], "default"),
        (["train/train-0.parquet", "corpus/train-0.parquet"], "corpus"),
        (["docmatix_ir/train.jsonl"], "default"),
    ],
)
@pytest.mark.parametrize("is_edited", [False, True])
def test_the_hubs_loader_gives_the_latest_build_and_not_the_one_that_it_has_cached(tmp_path, names, config, is_edited):
    output = tmp_path / "output"
    for text in ("first", "second", "third"):
        file = plan_table(pa.table({"text": [text]})) if "parquet" in names[0] else from_json({"text": text})
        files = dict.fromkeys(names, file)
        card = from_bytes(f"---\n{yaml.dump({'configs': configs(files)})}---\n".encode())
        publish(output, files | {"README.md": card}, {})
        assert datasets.load_dataset(str(output), config, split="train", cache_dir=tmp_path)[0] == {"text": text}
        if is_edited:
            (output / "README.md").write_text((output / "README.md").read_text() + "My own words.")


def test_the_output_holds_no_local_path(demo):
    for path in demo.output.rglob("*.*"):
        assert str(demo.home).encode() not in path.read_bytes()


def test_the_documented_upload_sends_the_dataset_and_deletes_old_shards(demo, tmp_path, monkeypatch):
    from huggingface_hub import HfApi
    from huggingface_hub.cli.hf import app

    [command] = re.findall(r"hf upload (?:.*\\\n)*.*", (PROJECT / "docs" / "training.md").read_text())
    arguments = shlex.split(command.replace("\\\n", "").replace("build/custom/output", shlex.quote(str(demo.output))))
    sent = {}
    monkeypatch.setattr(HfApi, "create_repo", lambda _, repo_id, **options: type("Url", (), {"repo_id": repo_id}))
    monkeypatch.setattr(HfApi, "upload_folder", lambda _, **options: sent.update(options))
    app(arguments[1:], standalone_mode=False)

    listed = [*json.loads((demo.output / "manifest.json").read_bytes())["files"], "manifest.json"]
    private = [
        "report.html",
        "report_pages/texts-00.js",
        "notes.txt",
        "dataset/cache-0123.arrow",
        "train/mine.parquet",
        f"{listed[0]}.changed-1",
    ]
    assert (sent["repo_type"], sent["path_in_repo"]) == ("dataset", ".")
    assert list(filter_repo_objects(listed + private, allow_patterns=sent["allow_patterns"])) == listed
    stale = ["dataset/data-00001-of-00002.arrow", "docmatix_ir/train.jsonl", "corpus/a.parquet", "train/a.parquet"]
    assert list(filter_repo_objects([*stale, "LICENSE"], allow_patterns=sent["delete_patterns"])) == stale
