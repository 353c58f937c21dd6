"""The files of datasets: what is read, and what is refused."""

import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from entries import FILE_SETS

from python_steps.demo.files import write_json_lines, write_shards
from python_steps.runtime.errors import BuildError
from python_steps.steps.read.files import find_files
from python_steps.steps.read.rows import read_rows

ROWS = [{"query": f"q{at}", "image": {"bytes": bytes([at])}} for at in range(20)]


@pytest.fixture
def read(tmp_path, settings_with):
    def run(files, columns=("query", "image"), content="pairs"):
        wanted = {
            "dataset": "d",
            "role": "benchmark" if content == "benchmark_queries" else "training",
            "content": content,
            "repo": "a/b",
            "revision": "",
            "folder": str(tmp_path),
            "files": files,
            "optional_columns": [],
        }
        found = find_files(
            settings_with(),
            pa.Table.from_pylist([wanted | {"read_columns": list(zip(columns, columns, strict=True))}], FILE_SETS),
        )
        return read_rows(settings_with(), found).read_all().to_pylist()

    return run


@pytest.mark.parametrize("suffix", ["parquet", "arrow"])
def test_rows_are_numbered_through_all_shards(tmp_path, read, suffix):
    write_shards(tmp_path, "train-{}." + suffix, ROWS, shards=3)
    rows = read("train-*")
    assert [(row["source_row"], json.loads(row["fields"])["query"]) for row in rows] == [
        (at, f"q{at}") for at in range(20)
    ]
    assert len({row["page_ids"][0] for row in rows}) == 20


@pytest.mark.parametrize("name", ["train-{}.parquet", "train-{}.arrow", "train.jsonl"])
def test_a_missing_column_names_file_and_column(tmp_path, read, name):
    if name.endswith("jsonl"):
        write_json_lines(tmp_path / name, [{"question": "q"}])
    else:
        write_shards(tmp_path, name, [{"question": "q"}])
    with pytest.raises(BuildError, match=r"/train.* has no column 'query'. It has: question"):
        read("train*")


def test_a_missing_shard_is_refused(tmp_path, read):
    write_shards(tmp_path, "train-{}.parquet", ROWS, shards=3)
    (tmp_path / "train-00001-of-00003.parquet").unlink()
    with pytest.raises(BuildError, match="lacks shard 1 of 3"):
        read("train-*")


@pytest.mark.parametrize(
    ("write", "fault"),
    [
        (lambda path: None, "has no file like"),
        (lambda path: path.write_bytes(b"PAR1"), "cannot be read"),
        (lambda path: pq.write_table(pa.table({"query": pa.array([], pa.string())}), path), "has no rows"),
    ],
)
def test_a_benchmark_that_cannot_be_read_is_an_error(tmp_path, read, write, fault):
    write(tmp_path / "test.parquet")
    with pytest.raises(BuildError, match=fault):
        read("*.parquet", ["query"], "benchmark_queries")


def test_a_large_shard_is_examined_in_pieces_with_the_same_result(tmp_path, read, monkeypatch):
    write_shards(tmp_path, "train-{}.parquet", ROWS)
    whole = read("train-*")
    monkeypatch.setattr("python_steps.steps.read.scan.PIECE_BYTES", 300)
    assert read("train-*") == whole


def test_of_a_questions_positives_only_the_docids_and_the_first_text_are_kept(tmp_path, read):
    passages = [{"docid": str(at), "title": "Title", "text": f"Article {at} " * 300} for at in range(50)]
    rows = [{"query": "q", "positive_passages": given} for given in (passages, [{"docid": "7_1"}], [], None)]
    write_json_lines(tmp_path / "train.jsonl", rows)
    fields = [json.loads(row["fields"]) for row in read("train.jsonl", ("query", "positive_passages"))]
    assert [row["positive_passages"] for row in fields] == [
        [{"docid": str(at), "text": None if at else passages[0]["text"]} for at in range(50)],
        [{"docid": "7_1", "text": None}],
        [],
        None,
    ]


def test_of_docmatixs_texts_only_the_questions_are_kept(tmp_path, read):
    texts = [{"user": question, "assistant": "An answer. " * 50, "source": "PDFA key: 1"} for question in "ab"]
    write_shards(tmp_path, "train-{}.parquet", [{"texts": texts}], shards=1)
    [row] = read("train-*", ("texts",), "corpus")
    assert json.loads(row["fields"]) == {"texts": [{"user": "a"}, {"user": "b"}]}


def test_only_the_screenshots_that_a_question_names_are_examined(demo):
    named = """
        select distinct unnest(fields ->> '$.positive_passages[*].docid') from source_rows
        where dataset = 'wiki_ss_nq' and content = 'pairs'"""
    rows = demo.sql(
        "select fields ->> 'docid', len(page_ids) from source_rows where dataset = 'wiki_ss_nq' and content = 'corpus'"
    )
    assert {docid for docid, pages in rows if pages} == {docid for (docid,) in demo.sql(named)} & dict(rows).keys()
    assert {pages for _, pages in rows} == {0, 1}
