"""A pairs file gives the same pairs however it was saved, or a message that names what is ambiguous."""

import csv
import io
import json
import unicodedata

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from PIL import Image

from python_steps.errors import BuildError
from python_steps.settings import OwnSource
from python_steps.sources.own import read_own_rows
from python_steps.sources.pairs_files import read_pairs_file

HEADER = ["query", "file", "page", "id"]
ROWS = [
    ['\'Tis #1, "really"?\nYes; l’été à 5 €', "a b.pdf", "3", "007"],
    ["2024-01-02", "é.png", None, "1_0"],
    ["NA", 'it\'s, "so".png', "1", "1e3"],
]
DRESSED = [["Queries for the annual reports"], [], [" Query ", "FILE", "Page", "ID"], ROWS[0], [], *ROWS[1:], [""] * 4]


def delimited(rows=(HEADER, *ROWS), encoding="utf-8", before="", **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return (before + text.getvalue()).encode(encoding)


def workbook(*sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append([int(cell) if cell in ("3", "1") else cell for cell in row])
    book.save(file)
    return file.getvalue()


def parquet():
    table, file = pa.Table.from_pylist([dict(zip(HEADER, row, strict=True)) for row in ROWS]), io.BytesIO()
    pq.write_table(table.set_column(2, "page", pa.array([3.0, float("nan"), 1.0])), file)
    return file.getvalue()


JSON_LINES = "".join(json.dumps(dict(zip(HEADER, row, strict=True)), ensure_ascii=False) + "\r\n" for row in ROWS)
FORMS = {
    "plain.csv": delimited(),
    "unix.csv": delimited(lineterminator="\n"),
    "mixed line ends.csv": delimited([HEADER], lineterminator="\n") + delimited(ROWS) + b"  \n",
    "all quoted.csv": delimited(quoting=csv.QUOTE_ALL),
    "semicolons.csv": delimited(delimiter=";", encoding="utf-8-sig"),
    "excel hint.csv": delimited(delimiter=";", before="sep=;\r\n"),
    "windows.csv": delimited(delimiter=";", encoding="cp1252"),
    "unicode text.txt": delimited(delimiter="\t", encoding="utf-16"),
    "tabs.tsv": delimited(delimiter="\t"),
    "title.csv": delimited(DRESSED),
    "title and tabs.csv": delimited(DRESSED, delimiter="\t"),
    "notes.tsv": delimited(delimiter="\t", before="Query file, made by: A, B\nrows: 3, all, checked\n"),
    "from r.csv": delimited([HEADER, *([cell or "NA" for cell in row] for row in ROWS)]),
    "joined.csv": delimited([HEADER, ROWS[0], HEADER, *ROWS[1:]]),
    "plain.xlsx": workbook([HEADER, *ROWS]),
    "title.xlsx": workbook([["Notes"]], DRESSED),
    "plain.jsonl": JSON_LINES.encode(),
    "powershell.jsonl": (JSON_LINES + "\n").encode("utf-16"),
    "pandas.parquet": parquet(),
}


def read(path, content, **columns):
    path.write_bytes(content)
    return read_pairs_file(OwnSource(path=str(path), **columns), ["query", "file"])


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same_pairs(tmp_path, name):
    assert [[pair[column] for column in HEADER] for pair in read(tmp_path / name, FORMS[name]).values()] == ROWS


@pytest.mark.parametrize("name", ["title.csv", "title.xlsx"])
def test_rows_are_numbered_as_a_spreadsheet_shows_them(tmp_path, name):
    assert list(read(tmp_path / name, FORMS[name])) == [f"{tmp_path / name}, row {row}" for row in (4, 6, 7)]


def test_columns_may_have_the_users_own_names(tmp_path):
    [pair] = read(tmp_path / "p.csv", b"Frage,file,query\nWer?,a.png,no", query="frage").values()
    assert pair["query"] == "Wer?"


@pytest.mark.parametrize(
    ("name", "content", "fault"),
    [
        ("p.csv", b"question,file\nq,a.png", "p.csv has no column 'query'. It has: question, file"),
        ("p.csv", b"", "p.csv has no column 'query'"),
        ("p.csv", b"query,file\n", "holds no pairs"),
        ("p.csv", b"query,file,Query\nq,a,r", "names the column 'query' twice"),
        ("p.csv", b"query,file\nq,a.png\nWho, then?,a.png\nr,b.png", "row 3 has more cells than the header"),
        ("p.csv", b'query,file\nq,a.png\n"Who?,a.png\nr,b.png', "row 3 has a stray quote"),
        ("p.csv", "query,file\nКакова выручка компании?,a.png".encode("cp1251"), "Save it as UTF-8"),
        ("p.xlsx", workbook([HEADER, *ROWS], [HEADER]), "has pairs on the sheets Sheet1 and Sheet2"),
        ("p.xlsx", b"not a workbook", "p.xlsx cannot be read"),
        ("p.jsonl", b'{"query": "q", "file": ["a.png"]}', "row 1: 'file' must be one text"),
        ("p.jsonl", b'{"query": "q", "file": "a.png"}\n{"query"', "line 2 is not JSON"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_ambiguous_is_named(tmp_path, name, content, fault):
    with pytest.raises(BuildError, match=fault):
        read(tmp_path / name, content)


@pytest.fixture
def own_rows(tmp_path, settings_with):
    def run(rows, setting="data"):
        (tmp_path / "pairs.csv").write_bytes(delimited(rows))
        return read_own_rows(settings_with(**{setting: [str(tmp_path / "pairs.csv")]})).to_pylist()

    return run


def test_a_file_is_found_however_its_path_was_typed(tmp_path, own_rows):
    (tmp_path / "l'été").mkdir()
    Image.new("RGB", (9, 9)).save(tmp_path / "l'été" / "a b.png")
    typed = ["l'été/a b.png", ".\\l'été\\a b.png", '"l\'été\\a b.png"', unicodedata.normalize("NFD", "l'été/a b.png")]
    rows = own_rows([HEADER, *(["q", path, "1.0"] for path in [*typed, "x" * 300])])
    assert [row["defect"] for row in rows] == [None] * 4 + ["missing_file"]
    assert {row["page_number"] for row in rows} == {1}


@pytest.mark.parametrize("page", ["1.5", "3-4", "iv", "1.000"])
def test_a_page_is_never_guessed(own_rows, page):
    with pytest.raises(BuildError, match=f"row 2: page '{page}' is not one whole number"):
        own_rows([HEADER, ["q", "a.pdf", page]])


def test_an_own_benchmark_without_queries_is_an_error(own_rows):
    with pytest.raises(BuildError, match="has no queries"):
        own_rows([HEADER, ["", "a.png"]], "benchmarks")


def test_a_replaced_image_is_a_new_page(tmp_path, own_rows):
    file_ids = set()
    for colour in ("red", "blue"):
        Image.new("RGB", (9, 9), colour).save(tmp_path / "a.bmp")
        file_ids.add(own_rows([HEADER, ["q", "a.bmp"]])[0]["file_id"])
    assert len(file_ids) == 2
