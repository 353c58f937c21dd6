"""A pairs file gives the same pairs however it was saved, or a message that names what is ambiguous."""

import csv
import io
import json
import random
import tracemalloc
import unicodedata
import zipfile

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from entries import read_entry
from PIL import Image

from python_steps.runtime.errors import BuildError
from python_steps.settings import OwnSource
from python_steps.steps.read.named_files import identify_files
from python_steps.steps.read.pairs_files import read_pairs_file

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
    return dict(read_pairs_file(OwnSource(path=str(path), **columns)))


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same_pairs(tmp_path, name):
    assert [[pair[column] for column in HEADER] for pair in read(tmp_path / name, FORMS[name]).values()] == ROWS


@pytest.mark.parametrize("name", ["title.csv", "title.xlsx"])
def test_rows_are_numbered_as_a_spreadsheet_shows_them(tmp_path, name):
    assert list(read(tmp_path / name, FORMS[name])) == [f"{tmp_path / name}, row {row}" for row in (4, 6, 7)]


def test_a_table_may_start_anywhere_on_its_sheet(tmp_path):
    content = workbook([[], [], [None, "query", "file"], [None, "Who?", "a.png"]])
    assert list(read(tmp_path / "p.xlsx", content)) == [f"{tmp_path / 'p.xlsx'}, row 4"]


def test_columns_may_have_the_users_own_names(tmp_path):
    [pair] = read(tmp_path / "p.csv", b"Frage,file,query\nWer?,a.png,no", query="frage").values()
    assert pair["query"] == "Wer?"


@pytest.mark.parametrize(
    ("content", "columns", "expected"),
    [
        (b"text,file\nWho?,a.png", {"query": "text"}, {"query": "Who?", "file": "a.png"}),
        (b"query,id\nWho?,a.png", {"file": "id"}, {"query": "Who?", "file": "a.png"}),
        (b"query,page\nWho?,a.png", {"file": "page"}, {"query": "Who?", "file": "a.png"}),
        (b"query,file\nWho?,a.png", {"id": "file"}, {"query": "Who?", "file": "a.png", "id": "a.png"}),
        (b"query,file\nWho?,a.png", {"query": "file", "file": "query"}, {"query": "a.png", "file": "Who?"}),
        (
            b"query,file,text\nWho?,a.png,Me",
            {"text": False},
            {"query": "Who?", "file": "a.png", "metadata": {"text": "Me"}},
        ),
    ],
)
def test_a_mapping_comes_before_the_usual_role_of_its_column(tmp_path, content, columns, expected):
    [pair] = read(tmp_path / "p.csv", content, **columns).values()
    assert {role: value for role, value in pair.items() if value} == expected


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_one_rare_character_survives_in_any_file(tmp_path, encoding):
    chance = random.Random(0)
    words = "what is the revenue of Acme in which region grew total net margin 2019".split()  # noqa: SIM905
    for sign in "™®€é–’°µ½ß" * 2:
        queries = [" ".join(chance.choices(words, k=7)) for _ in range(chance.choice([1, 10, 300]))]
        queries[chance.randrange(len(queries))] += sign
        content = delimited([["query", "file"], *([query, "a.png"] for query in queries)], encoding)
        assert [pair["query"] for pair in read(tmp_path / "p.csv", content).values()] == queries


@pytest.mark.parametrize(
    "text",
    [
        "file,query,answer\na.png,In 2019, which region grew?,",
        "file,query,answer\na.png,In 2019, which region grew?",
        "file,query,answer\na.png,red,green bars,",
        "file,query,answer\na.png,In 2019, the chart of report.pdf,",
        "file,query,answer,note\na.png,revenue by region, 2019,",
        "file,query,answer\na.png,Who won?, and when?",
        "file,query,answer\na.png,Is it over 1,200?",
        "file,query,answer\na.png,over 1,200 staff\nb.png,Who?",
        "file,query,answer\na.png,In 2019,which grew?\nb.png,Who?",
        "file, query, answer\na.png, In 2019, which region grew?",
        "file,query,,\na.png,red,green bars,",
        "file,query,page\na.pdf,Top 1,2,",
        "file,title,query,answer\na.png,Sales, 2019,Which region grew?",
        "file,title,query,answer\na.png,Sales,2019,Which region grew?,",
        "query,file,answer\nIn 2019, which region grew?,a.png",
        "file;query;answer\na.png;Two parts; which grew?;",
        "file\tquery\tanswer\na.png\tTwo parts\twhich grew?\t",
    ],
)
def test_a_delimiter_outside_quotes_never_cuts_a_query(tmp_path, text):
    with pytest.raises(BuildError, match=r"row 2 .* Put quotes around a text that holds a"):
        read(tmp_path / "p.csv", text.encode())


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ('file,query,answer\na.png,"In 2019, which?",', "In 2019, which?"),
        ('file,query,answer\na.png,"In 2019, which?", North,', "In 2019, which?"),
        ("file;query;answer\na.png;In 2019, which?;", "In 2019, which?"),
        ("file,query,answer,,\na.png,Which?,North,,checked", "Which?"),
        ("file,query,answer\na.png,Which?, North", "Which?"),
        ("file,query,answer\na.png,staff in 2019,200", "staff in 2019"),
        ("file,query,question\na.png,north growth,Did the north grow?", "north growth"),
        ("file,query,answer\na.png,north growth,4%\nb.png,south growth", "north growth"),
        ("file, query, answer\na.png, north growth, 4%", "north growth"),
        (",query,file\n0,north growth,a.png", "north growth"),
        ("query,file\nnorth growth, a.png,,", "north growth"),
        ("file,query,page\na.pdf,north growth, 3", "north growth"),
    ],
)
def test_rows_that_only_look_untidy_are_read(tmp_path, text, query):
    assert next(iter(read(tmp_path / "p.csv", text.encode()).values()))["query"] == query


@pytest.mark.parametrize("name", ["p.csv", "p.xlsx", "p.parquet"])
def test_the_size_limit_counts_what_a_file_unpacks_to(tmp_path, monkeypatch, name):
    rows = [["query", "file"], *[["Who? " * 200, "a.png"]] * 200]
    pq.write_table(pa.table(dict(zip(rows[0], zip(*rows[1:], strict=True), strict=True))), packed := io.BytesIO())
    content = {"p.csv": delimited(rows), "p.xlsx": workbook(rows), "p.parquet": packed.getvalue()}[name]
    assert len(read(tmp_path / name, content)) == 200
    monkeypatch.setattr("python_steps.steps.read.tables.MOST_BYTES", 100_000)
    with pytest.raises(BuildError, match="MB once unpacked"):
        read(tmp_path / name, content)


def test_a_text_that_a_workbook_stores_once_counts_for_each_cell(tmp_path, monkeypatch):
    namespace = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
    cells = "".join(f'<row r="{row}"><c r="A{row}" t="s"><v>0</v></c></row>' for row in range(1, 201))
    parts = {
        "xl/sharedStrings.xml": f"<sst {namespace}><si><t>{'Who? ' * 200}</t></si></sst>",
        "xl/worksheets/sheet1.xml": f"<worksheet {namespace}><sheetData>{cells}</sheetData></worksheet>",
    }
    with zipfile.ZipFile(io.BytesIO(workbook())) as empty, zipfile.ZipFile(packed := io.BytesIO(), "w") as book:
        for name, content in ({name: empty.read(name) for name in empty.namelist()} | parts).items():
            book.writestr(name, content)
    monkeypatch.setattr("python_steps.steps.read.tables.MOST_BYTES", 100_000)
    with pytest.raises(BuildError, match="MB once unpacked"):
        read(tmp_path / "p.xlsx", packed.getvalue())


def test_rows_do_not_pile_up_in_memory(tmp_path):
    read(tmp_path / "p.csv", delimited())  # imports
    (tmp_path / "p.csv").write_bytes(b"query,file\n" + b"Which region grew fastest?,a.png\n" * 20_000)
    tracemalloc.start()
    count = sum(1 for _ in read_pairs_file(OwnSource(path=str(tmp_path / "p.csv"))))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert count == 20_000
    assert peak < 3 * (tmp_path / "p.csv").stat().st_size


@pytest.mark.parametrize(
    ("name", "content", "fault"),
    [
        ("p.csv", b"question,file\nq,a.png", "p.csv has no column 'query'. It has: question, file"),
        (
            "p.csv",
            b"question_id,PDF name,question\n1,a.png,q",
            'which to use: {path: ..., query: question, file: "pdf name"}',
        ),
        ("p.csv", b"query,wo\nq,a.png", "which to use: {path: ..., file: <column>}"),
        ("p.csv", b"", "p.csv has no column 'query'"),
        ("p.csv", b"query,file\n", "holds no pairs"),
        ("p.csv", b"query,file,Query\nq,a,r", "names the column 'query' twice"),
        ("p.csv", b"query,file\nq,a.png\nWho, then?,a.png\nr,b.png", "row 3 has more cells than the header"),
        ("p.csv", b'query,file\nq,a.png\n"Who?,a.png\nr,b.png', "row 3 has a stray quote"),
        ("p.csv", "query,file\n会社の売上は、いくらですか,a.png".encode("shift_jis"), "Save it as UTF-8"),
        ("p.csv", "query,file\nq,a.png".encode("utf-16-le"), "Save it as UTF-8"),
        ("p.csv", "query,file\nété,a.png".encode("utf-8-sig") + b"\n\xe9t\xe9,a.png", "Save it as UTF-8"),
        ("p.xlsx", workbook([HEADER, *ROWS], [HEADER]), "has pairs on the sheets Sheet1 and Sheet2"),
        ("p.jsonl", rb'{"query": "Cut \ud83d", "file": "a.png"}', "line 1 is not JSON .*surrogate"),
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
    def run(rows):
        (tmp_path / "pairs.csv").write_bytes(delimited(rows))
        return read_entry(settings_with, "data", {"path": tmp_path / "pairs.csv"})

    return run


def test_a_file_is_found_however_its_path_was_typed(tmp_path, own_rows):
    (tmp_path / "l'été").mkdir()
    Image.new("RGB", (9, 9)).save(tmp_path / "l'été" / "a b.png")
    typed = ["l'été/a b.png", ".\\l'été\\a b.png", '"l\'été\\a b.png"', unicodedata.normalize("NFD", "l'été/a b.png")]
    rows = own_rows([HEADER, *(["q", path, "1.0"] for path in [*typed, "x" * 300])])
    assert [row["source_file"] for row in rows] == [str(tmp_path / "l'été" / "a b.png")] * 4 + [None]
    assert {json.loads(row["fields"])["page"] for row in rows} == {1}


@pytest.mark.parametrize("page", ["1.5", "3-4", "iv", "1.000"])
def test_a_page_is_never_guessed(own_rows, page):
    with pytest.raises(BuildError, match=f"row 2: page '{page}' is not one whole number"):
        own_rows([HEADER, ["q", "a.pdf", page]])


def test_a_replaced_image_is_a_new_page(tmp_path, settings_with):
    file_ids = set()
    for colour in ("red", "blue"):
        Image.new("RGB", (9, 9), colour).save(tmp_path / "a.bmp")
        file_ids.add(
            identify_files(settings_with(), pa.table({"source_file": [str(tmp_path / "a.bmp")]}))["file_id"][0]
        )
    assert len(file_ids) == 2
