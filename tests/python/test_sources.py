"""Published files and users' pairs files: what is read, and what is refused."""

import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from PIL import Image

from python_steps.demo.canvas import Canvas, to_pdf
from python_steps.demo.files import write_json_lines, write_shards
from python_steps.errors import BuildError
from python_steps.sources.files import find_files
from python_steps.sources.own import read_own_benchmarks, read_own_pairs
from python_steps.sources.pairs_files import read_pairs_file
from python_steps.sources.rows import read_rows

ROWS = [{"query": f"q{at}", "image": {"bytes": bytes([at])}} for at in range(20)]


@pytest.fixture
def read(tmp_path, settings_with):
    def run(files, columns=("query", "image"), part="pairs"):
        wanted = {
            "dataset": "d",
            "part": part,
            "repo": "a/b",
            "revision": "",
            "folder": str(tmp_path),
            "files": files,
            "most_files": None,
        }
        found = find_files(settings_with(), pa.Table.from_pylist([wanted | {"read_columns": list(columns)}]))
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
        read("*.parquet", ["query"], "benchmark")


def test_an_own_benchmark_without_queries_is_an_error(tmp_path, settings_with):
    (tmp_path / "pairs.csv").write_text("query,file\n,a.png\n")
    with pytest.raises(BuildError, match="has no queries"):
        read_own_benchmarks(settings_with(benchmarks=[str(tmp_path / "pairs.csv")]))


PAIRS = [
    {"query": '\'Tis #1, "really"?\nYes', "file": "a b.pdf", "page": "3", "id": "007"},
    {"query": "2024-01-02", "file": "é.png", "page": None, "id": "1_0"},
]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("p.csv", 'query,file,page,id\n"\'Tis #1, ""really""?\nYes",a b.pdf,3,007\n2024-01-02,é.png,,1_0\n'),
        (
            "p.csv",
            '\ufeffQuery; File;page;ID\r\n"\'Tis #1, ""really""?\nYes";a b.pdf;3;007\r\n'
            "2024-01-02;é.png;;1_0\r\n;;;\r\n",
        ),
        (
            "p.tsv",
            'query\tfile\tpage\tid\n"\'Tis #1, ""really""?\nYes"\ta b.pdf\t3\t007\n2024-01-02\té.png\t\t1_0',
        ),
        ("p.jsonl", json.dumps(PAIRS[0] | {"page": 3}) + "\n" + json.dumps(PAIRS[1]) + "\n\n"),
        ("p.parquet", None),
    ],
)
def test_every_format_gives_the_same_pairs(tmp_path, name, content):
    if content is None:
        pq.write_table(pa.Table.from_pylist(PAIRS), tmp_path / name)
    else:
        (tmp_path / name).write_bytes(content.encode())
    pairs = read_pairs_file(tmp_path / name, ["query", "file"])
    assert list(pairs.values()) == [pair | {"lang": None, "text": None} for pair in PAIRS]


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        ("question,file\nq,a.png", "pairs.csv has no column 'query'. It has: question, file"),
        ("query,file\n", "holds no pairs"),
        ("query,file\nq,a.png\nq,gone.png", "row 3: there is no file .*gone.png"),
        ("query,file\nq,", "row 2: 'file' is empty"),
        ("query,file\nq,two.pdf", "row 2: two.pdf has 2 pages"),
        ("query,file,page\nq,two.pdf,0", "row 2: two.pdf has no page '0'. Its pages are 1 to 2"),
        ("query,file,page\nq,two.pdf,1.5", "has no page '1.5'"),
        ("query,file,page\nq,a.png,2", "a.png has no page '2'"),
        ("query,file\nq,cut.jpg", "cut.jpg is not a readable image"),
        ("query,file\nq,cut.pdf", "cut.pdf is not a readable PDF"),
    ],
)
def test_a_bad_pair_is_named(tmp_path, settings_with, content, fault):
    Image.new("RGB", (9, 9)).save(tmp_path / "a.png")
    Image.effect_noise((99, 99), 50).save(tmp_path / "cut.jpg")
    (tmp_path / "cut.jpg").write_bytes((tmp_path / "cut.jpg").read_bytes()[:-45])
    (tmp_path / "two.pdf").write_bytes(to_pdf([Canvas(9, 9, "white")] * 2))
    (tmp_path / "cut.pdf").write_bytes(b"%PDF-1.4\n")
    (tmp_path / "pairs.csv").write_text(content)
    with pytest.raises(BuildError, match=fault):
        read_own_pairs(settings_with(data=[str(tmp_path / "pairs.csv")]))


def test_a_replaced_image_is_a_new_page(tmp_path, settings_with):
    (tmp_path / "pairs.csv").write_text("query,file\nq,a.bmp")
    page_ids = set()
    for colour in ("red", "blue"):
        Image.new("RGB", (9, 9), colour).save(tmp_path / "a.bmp")
        page_ids.add(read_own_pairs(settings_with(data=[str(tmp_path / "pairs.csv")]))["file_id"][0].as_py())
    assert len(page_ids) == 2
