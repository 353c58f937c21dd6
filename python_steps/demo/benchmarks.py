"""The ViDoRe repositories in their published layouts, holding disguised copies of some training queries."""

import unicodedata
from collections.abc import Callable
from pathlib import Path

from python_steps.demo.files import Rows, write_shards
from python_steps.demo.pages import Author

DISGUISES: list[Callable[[str], str]] = [
    str.upper,
    lambda query: query.replace(" ", "\N{NO-BREAK SPACE} "),
    lambda query: f"\N{LEFT DOUBLE QUOTATION MARK}{query}\N{RIGHT DOUBLE QUOTATION MARK}",
    lambda query: unicodedata.normalize("NFD", query).rstrip(" ?"),
]


def write_vidore(root: Path, author: Author, repos: Rows, leaks: list[str]) -> None:
    disguised = [DISGUISES[at % len(DISGUISES)](query) for at, query in enumerate(leaks)]
    for at, repo in enumerate(repos):
        page = author.page()
        # Every third repository has a leak, which reaches all three versions.
        texts = page.questions[:2] + (disguised[at // 3 :][:1] if at % 3 == 0 else [])
        query_id, corpus_id = ("query_id", "corpus_id") if repo["version"] == 3 else ("query-id", "corpus-id")
        language = {"language": "english"} if repo["version"] > 1 else {}
        parts: dict[str, Rows] = {
            "queries": [{query_id: number, "query": text, **language} for number, text in enumerate(texts)],
            "corpus": [{corpus_id: 0, "image": page.image("JPEG")}],
            "qrels": [{query_id: number, corpus_id: 0, "score": 1} for number in range(len(texts))],
        }
        for part, rows in parts.items():
            write_shards(root / repo["repo"] / part, "test-{}.parquet", rows)
