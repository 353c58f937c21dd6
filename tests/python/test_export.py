import datasets
import pyarrow as pa
import pytest

from python_steps.export.shards import write_dataset
from python_steps.folders import replacing
from python_steps.pages.store import page_store


def export(folder, queries, shard_bytes):
    store = page_store(folder.parent / "cache")
    pages = [{"key": str(at), "size": 1000, "image": bytes([at]) * 1000} for at in range(7)]
    store.add([pa.RecordBatch.from_pylist(pages, store.schema)])
    texts = dict.fromkeys(["positive_text", "lang", "source_dataset", "original_id", "query_id"], "")
    rows = [{"query": query, "page_id": str(at % 7), "cluster_id": 0, **texts} for at, query in enumerate(queries)]
    write_dataset(folder, pa.Table.from_pylist(rows), store, shard_bytes)
    return datasets.load_from_disk(folder).cast_column("positive_image", datasets.Image(decode=False))


@pytest.mark.parametrize(("shard_bytes", "shards"), [(10**6, 1), (9000, 4), (10, 30)])
def test_rows_keep_their_order_across_shards(tmp_path, shard_bytes, shards):
    dataset = export(tmp_path / "dataset", list(map(str, range(30))), shard_bytes)
    assert [(row["query"], row["positive_image"]["bytes"][0]) for row in dataset] == [
        (str(at), at % 7) for at in range(30)
    ]
    assert len(list(tmp_path.glob("dataset/*.arrow"))) == shards


def test_the_fingerprint_follows_the_content(tmp_path):
    states = []
    for at, query in enumerate("aab"):
        export(tmp_path / str(at), [query], 10**6)
        states.append((tmp_path / str(at) / "state.json").read_text())
    assert states[0] == states[1] != states[2]


def test_a_folder_is_replaced_whole_or_not_at_all(tmp_path):
    output = tmp_path / "output"
    for name in ("old", "new"):
        with replacing(output) as draft:
            (draft / name).touch()
    with pytest.raises(OSError, match="disk full"), replacing(output) as draft:
        (draft / "newest").touch()
        raise OSError("disk full")
    assert sorted(tmp_path.rglob("*")) == [output, output / "new"]
