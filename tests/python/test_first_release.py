"""What the first release wrote still opens, and its vectors are reused.

first_release.zip holds two generated images, a PDF, and the cache and export that commit 52d91df built from them.
The PDF has drawings and no text, so that no font of this machine changes its pages.
"""

import json
import shutil
from pathlib import Path

import datasets
import pytest
from spying import Watched

from vdrforge.trainers import examples, for_colpali, for_sentence_transformers


@pytest.fixture
def old(tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("first_release.zip"), tmp_path)
    build = Watched(tmp_path / "home", "custom")
    models = json.loads((build.output / "manifest.json").read_bytes())["models"]
    build.settings = {"data": [tmp_path / "reports"], "model_set": "cpu", "clusters": 2, "pdf_dpi": 40}
    build.settings |= {role: "{name}@{revision}".format(**model) for role, model in models.items()}
    return build


def test_its_export_loads(old, tmp_path):
    rows, mined = old.dataset(), old.negatives()
    assert list(datasets.load_dataset(str(old.output), split="train", cache_dir=tmp_path)["query"]) == rows["query"]
    assert list(examples(old.output)["negatives"]) == [row["neg_row_idxs"] for row in mined]
    for row, example in zip(rows, for_sentence_transformers(old.output), strict=True):
        assert list(example.values())[:2] == [row["query"], row["positive_image"]]
    assert for_colpali(old.output)[0]["query"] == rows[0]["query"]


def test_a_build_over_it_replaces_its_export_and_encodes_nothing(old):
    before = old.dataset().remove_columns("positive_image").to_list(), old.negatives()
    report = (old.output / "report.html").read_bytes()
    (old.output / "LICENSE").touch()

    work = old.rebuild(old.settings | {"negatives": 1})
    assert (work["page_vectors"], work["query_vectors"], work["own_files"]) == (0, 0, 3)
    assert old.dataset().remove_columns("positive_image").to_list() == before[0]
    assert [row["neg_row_idxs"] for row in old.negatives()] == [row["neg_row_idxs"][:1] for row in before[1]]
    assert (old.output / "report.html").read_bytes() != report
    listed = json.loads((old.output / "manifest.json").read_bytes())["files"]
    present = {str(path.relative_to(old.output)) for path in old.output.rglob("*") if path.is_file()}
    assert {name for name in present if not name.startswith("report_pages/")} == {
        *listed,
        "manifest.json",
        "report.html",
        "LICENSE",
    }
    assert "README.md" in listed
