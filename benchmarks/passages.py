"""A large search with a trained model's vectors: passages of the PDFs in some folders, and queries cut from them."""

import random
from contextlib import closing
from pathlib import Path

import pyarrow as pa
import pypdfium2 as pdfium

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
PASSAGE_WORDS, SPAN_WORDS, QUERY_WORDS = 44, 24, 11


def words_of(folders: list[Path]) -> list[str]:
    words = []
    for path in sorted(pdf for folder in folders for pdf in folder.glob("*.pdf")):
        with closing(pdfium.PdfDocument(path)) as document:
            for page in document:
                words += [word for word in page.get_textpage().get_text_bounded().split() if word.isprintable()]
    return words


def passages_and_queries(folders: list[Path], passages: int, queries: int) -> tuple[pa.Table, pa.Table]:
    """As the ranking step takes them. Passages overlap where the PDFs have too few words."""
    words, lot = words_of(folders), random.Random(0)
    if len(words) < 10 * passages:
        raise SystemExit(
            f"{passages:,} passages need PDFs with {10 * passages:,} words, and these have {len(words):,}."
        )
    starts = [at * (len(words) - PASSAGE_WORDS) // passages for at in range(passages)]
    ids = [f"{at:07}" for at in range(passages)]
    texts = [" ".join(words[start : start + PASSAGE_WORDS]) for start in starts]

    def query(at: int) -> str:
        first = starts[at] + lot.randrange(PASSAGE_WORDS - SPAN_WORDS)
        return " ".join(words[first + step] for step in sorted(lot.sample(range(SPAN_WORDS), QUERY_WORDS)))

    asked = lot.sample(range(passages), queries)
    columns = [ids[at] for at in asked], list(map(query, asked)), [[ids[at]] for at in asked]
    return (
        pa.table({"page_id": ids, "page_key": range(passages), "text": texts}),
        pa.table(columns, ["pair_id", "query", "positive_page_ids"]),
    )
