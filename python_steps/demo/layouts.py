"""The six collections in their published layouts, with the faults that the recipe must catch planted in them.

Each writer returns the queries that it wants leaked into a benchmark.
"""

from pathlib import Path
from typing import Any

from python_steps.demo.files import write_json_lines, write_shards
from python_steps.demo.pages import Author, Page

HELD_OUT = "This question is from a test split, which is never read"
TRAIN = "train-{}.parquet"


def passage(docid: str, page: Page | None = None) -> dict[str, str]:
    return {"docid": docid, "title": page.title if page else "", "text": page.text if page else ""}


def write_docmatix(root: Path, author: Author) -> list[str]:
    documents, questions = [], []
    for example in range(24):
        pages = author.pages(1 + example % 4)
        asked = [(index, question) for index, page in enumerate(pages) for question in page.questions[: 1 + index % 2]]
        texts = [question for _, question in asked] + ["What is the summary of the text?"]
        documents.append(
            {
                "images": [page.image() for page in pages],
                "texts": [
                    {"user": text, "assistant": "See the page.", "source": f"PDFA key: {example}"} for text in texts
                ],
            }
        )
        questions += [
            {
                "query_id": f"{example}_{number}",
                "query": question,
                "positive_passages": [passage(f"{example}_{index}")],
                "negative_passages": [passage(f"{(example + step) % 24}_0") for step in (1, 2)],
            }
            for number, (index, question) in enumerate(asked)
        ]
    write_shards(root / "HuggingFaceM4/Docmatix/data", "train-{}-8ce5201aa40b0141.parquet", documents, 3)
    write_shards(root / "HuggingFaceM4/Docmatix/zero-shot-exp", TRAIN, documents[:1])
    write_json_lines(root / "Tevatron/docmatix-ir/train.jsonl", questions)
    return [str(questions[3]["query"])]


def write_visrag_synthetic(root: Path, author: Author, leaked: list[Page]) -> list[str]:
    """`leaked` pages are in benchmarks too."""
    pages = author.pages(36) + leaked
    queries = [page.questions[0] for page in pages]
    pairs = [*zip(queries, pages, strict=True), ("  ", pages[0]), (queries[1].upper(), pages[1])]
    rows: list[dict[str, Any]] = [
        {"query": query, "image": page.image("JPEG"), "source": "Textbooks"} for query, page in pairs
    ]
    # Smaller copies: one repeats a pair, the others bring a new question. And one file is cut short.
    rows += [rows[2] | {"image": pages[2].image("JPEG", 0.6)}]
    rows += [rows[0] | {"query": page.questions[1], "image": page.image("JPEG", 0.8)} for page in pages[8:16]]
    rows += [rows[3] | {"image": {"bytes": (pages[3].image("JPEG")["bytes"] or b"")[:-900], "path": None}}]
    write_shards(root / "openbmb/VisRAG-Ret-Train-Synthetic-data/data", TRAIN, rows, 2)
    return queries[5:7]


def write_visrag_in_domain(root: Path, author: Author, shared: list[Page]) -> list[str]:
    pages = shared + author.pages(30)
    pairs = [(question, page) for at, page in enumerate(pages) for question in page.questions[: 1 + (at % 5 == 0)]]
    pairs += [("How many regions does the chart compare?", page) for page in pages[-6:]]  # fits many pages
    rows = [
        {"query": query, "image": page.image() | {"path": f"{number}.png"}, "source": "PlotQA"}
        for number, (query, page) in enumerate(pairs)
    ]
    write_shards(root / "openbmb/VisRAG-Ret-Train-In-domain-data/data", TRAIN, rows, 2)
    return [pages[10].questions[0]]


def write_colpali(root: Path, author: Author, shared: list[Page]) -> list[str]:
    """`shared` pages are in VisRAG too, where their queries have no answer prompt."""
    pages = shared + author.pages(30)
    prompts = ["\nAnswer briefly.", "\nEnsure brevity in your answer. ", ""]
    rows: list[dict[str, Any]] = [
        {
            "image": page.image(),
            "image_filename": f"page_{at}.png",
            "query": page.questions[0] + prompts[at % 3],
            "answer": "See the page.",
            "source": "docvqa",
            **dict.fromkeys(("options", "page", "model", "prompt", "answer_type"), ""),
        }
        for at, page in enumerate(pages)
    ]
    rows += [rows[-1] | {"query": None}, rows[-2] | {"image": None}]
    write_shards(root / "vidore/colpali_train_set/data", TRAIN, rows, 2)
    write_shards(root / "vidore/colpali_train_set/data", "test-{}.parquet", [rows[0] | {"query": HELD_OUT}])
    return [pages[6].questions[0]]  # which matches only once its prompt is gone


def write_wiki_ss(root: Path, author: Author) -> list[str]:
    pages = {str(7001 + 13 * at): page for at, page in enumerate(author.pages(34))}
    passages = [passage(docid, page) for docid, page in pages.items()]
    questions = [
        {
            "query_id": str(at),
            "query": page.questions[0].lower().rstrip("?"),
            "answers": [page.title],
            "positive_passages": passages[at : at + 1 + at % 3],
            "negative_passages": passages[-2:],
        }
        for at, page in enumerate(list(pages.values())[:28])
    ]
    corpus = [row | {"image": pages[row["docid"]].image("JPEG")} for row in reversed(passages)]
    write_shards(root / "Tevatron/wiki-ss-corpus/train", "data-{}.arrow", corpus, 2)
    write_json_lines(root / "Tevatron/wiki-ss-nq/train.jsonl", questions)
    write_json_lines(root / "Tevatron/wiki-ss-nq/test.jsonl", [questions[0] | {"query": HELD_OUT}])
    return [list(pages.values())[4].questions[0]]


def write_vdr_multilingual(root: Path, author: Author) -> list[str]:
    leaks = []
    for lang, queries in {"en": 8, "es": 14, "de": 12, "fr": 11, "it": 9}.items():
        # Pages without a query come last, so the late shard has none and its `query` column no type.
        pages = author.pages(queries * 3 // 2, lang)
        rows = [
            {
                "id": f"{lang}{at:04x}",
                "query": page.questions[0] if at < queries else None,
                "image": page.image("JPEG"),
                "negatives": [f"{lang}{(at + 1) % len(pages):04x}"],
                "language": lang,
            }
            for at, page in enumerate(pages)
        ]
        write_shards(root / "llamaindex/vdr-multilingual-train" / lang, TRAIN, rows, 3)
        leaks += [pages[2].questions[0]] if lang in ("fr", "de") else []
    return leaks
