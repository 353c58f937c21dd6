"""The ViDoRe repositories in their published layouts, holding disguised copies of some training pairs."""

import unicodedata
from collections.abc import Callable
from pathlib import Path

from python_steps.demo.files import Rows, write_shards
from python_steps.demo.pages import Author, Page

DISGUISES: list[Callable[[str], str]] = [
    str.upper,
    lambda query: query.replace(" ", "\N{NO-BREAK SPACE} "),
    lambda query: f"\N{LEFT DOUBLE QUOTATION MARK}{query}\N{RIGHT DOUBLE QUOTATION MARK}",
    lambda query: unicodedata.normalize("NFD", query).rstrip(" ?"),
]


def write_vidore(root: Path, author: Author, repos: Rows, leaks: list[str], leaked_pages: list[Page]) -> None:
    disguised = [DISGUISES[at % len(DISGUISES)](query) for at, query in enumerate(leaks)]
    # One in each version: byte for byte, re-encoded, and resized.
    forms = {1: ("JPEG", 1.0), 11: ("PNG", 1.0), 16: ("JPEG", 0.6)}
    copies = {at: [page.image(*form)] for (at, form), page in zip(forms.items(), leaked_pages, strict=True)}
    for at, repo in enumerate(repos):
        page = author.page()
        # Every third repository has a leak, which reaches all three versions.
        texts = page.questions[:2] + (disguised[at // 3 :][:1] if at % 3 == 0 else [])
        query_id, corpus_id = ("query_id", "corpus_id") if repo["version"] == 3 else ("query-id", "corpus-id")
        language = {"language": "english"} if repo["version"] > 1 else {}
        images = [page.image("JPEG"), *copies.get(at, [])]
        parts: dict[str, Rows] = {
            "queries": [{query_id: number, "query": text, **language} for number, text in enumerate(texts)],
            "corpus": [{corpus_id: number, "image": image} for number, image in enumerate(images)],
            "qrels": [{query_id: number, corpus_id: 0, "score": 1} for number in range(len(texts))],
        }
        for part, rows in parts.items():
            write_shards(root / repo["repo"] / part, "test-{}.parquet", rows)
