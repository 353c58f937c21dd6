"""Of Wiki-SS, the cache keeps only the screenshots that a question names."""

import random
from pathlib import Path
from types import SimpleNamespace

import pyarrow as pa
import pytest
import servers
from test_hub import point_client_at

from python_steps.demo.files import write_json_lines, write_shards
from python_steps.runtime.errors import BuildError
from python_steps.steps.read.files import hub_files

IMAGES = {str(docid): random.Random(docid).randbytes(20_000) for docid in range(100)}
NAMED = ["3", "40", "41", "99"]


def file_set(content, files, columns):
    of_source = {"dataset": "wiki", "revision": "a" * 40, "most_files": None, "optional_columns": []}
    own = {"content": content, "repo": f"wiki/{content}", "files": files}
    return of_source | own | {"read_columns": {name: name for name in columns}}


QUESTIONS = file_set("pairs", "train.jsonl", ["positive_passages"])
CORPUS = file_set("corpus", "train/data-*.arrow", ["docid", "image"])


@pytest.fixture
def hub(tmp_path, monkeypatch):
    rows = [{"docid": docid, "image": {"bytes": image, "path": None}} for docid, image in IMAGES.items()]
    write_shards(tmp_path / "served/wiki/corpus/train", "data-{}.arrow", rows, 3)
    questions = [{"positive_passages": [{"docid": docid} for docid in own]} for own in (NAMED[:1], NAMED[1:])]
    write_json_lines(tmp_path / "served/wiki/pairs/train.jsonl", questions)
    (tmp_path / "cache").mkdir()
    with servers.hub(tmp_path / "served", dict.fromkeys(["wiki/pairs", "wiki/corpus"], "a" * 40)) as server:
        point_client_at(server.url, monkeypatch)
        yield server


def shards(tmp_path, *file_sets):
    found = hub_files(SimpleNamespace(cache=tmp_path / "cache", executor="local"), file_sets)
    return sorted(path for of_set, path in found if of_set["content"] == "corpus")


def images(paths):
    rows = [row for path in paths for row in pa.ipc.open_stream(path.read_bytes()).read_all().to_pylist()]
    assert [row["docid"] for row in rows] == list(IMAGES)
    return {row["docid"]: row["image"]["bytes"] for row in rows if row["image"]}


def test_only_named_images_stay_on_the_disk_and_nothing_is_fetched_twice(hub, tmp_path):
    for _ in range(2):
        assert images(shards(tmp_path, CORPUS, QUESTIONS)) == {docid: IMAGES[docid] for docid in NAMED}
    assert len(hub.downloads) == 4
    assert sum(path.lstat().st_size for path in (tmp_path / "cache").rglob("*") if path.is_file()) < 6 * 20_000


def test_a_copy_that_was_cut_short_is_fetched_again(hub, tmp_path):
    last = shards(tmp_path, CORPUS, QUESTIONS)[-1]
    last.write_bytes(last.read_bytes()[:1000])
    assert list(images(shards(tmp_path, CORPUS, QUESTIONS))) == NAMED
    assert [Path(name).name for name in hub.downloads[4:]] == ["data-00002-of-00003.arrow"]


def test_whole_shards_stay_whole_once_they_are_in_the_cache(hub, tmp_path):
    assert images(shards(tmp_path, CORPUS)) == IMAGES  # as with questions from local_repos
    assert images(shards(tmp_path, CORPUS, QUESTIONS)) == IMAGES
    assert len(hub.downloads) == 4


def test_the_disk_need_only_hold_what_stays(hub, tmp_path, monkeypatch):
    disk = SimpleNamespace(free=30 * 20_000)
    monkeypatch.setattr("python_steps.steps.read.downloads.shutil", SimpleNamespace(disk_usage=lambda _: disk))
    with pytest.raises(BuildError, match="The sources need"):
        shards(tmp_path, CORPUS)
    assert list(images(shards(tmp_path, CORPUS, QUESTIONS))) == NAMED
