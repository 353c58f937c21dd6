"""`python -m benchmarks.plain_script OUTPUT PAIRS_FILE`: the recipe as one would write it, and then tune it.

It has our models, precision, OCR options and threads. It looks for no near-copies, checks no contracts, caches nothing
and writes no report.
"""

import csv
import hashlib
import sys
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from pathlib import Path
from typing import Any

import datasets
import pypdfium2 as pdfium
import torch
from PIL import Image
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from transformers import AutoImageProcessor, AutoModel, AutoTokenizer

from python_steps.inference.ocr.recognizer import engine
from python_steps.pages.images import to_png
from python_steps.runtime.hardware import cores, fast_dtype

ENCODER = "google/siglip2-base-patch16-224"
RETRIEVER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def read_pairs(path: Path) -> tuple[list[dict[str, Any]], dict[str, bytes], dict[str, str]]:
    pairs, images, texts = {}, {}, {}
    with path.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            if row["file"].endswith(".pdf"):
                sheet = pdfium.PdfDocument(row["file"])[int(row["page"]) - 1]
                content, text = to_png(sheet.render(scale=150 / 72).to_pil()), sheet.get_textpage().get_text_bounded()
            else:
                content, text = Path(row["file"]).read_bytes(), ""
            page = hashlib.md5(content).hexdigest()
            images[page], texts[page] = content, text
            pairs[row["query"].lower(), page] = {"query": row["query"], "page": page}
    return list(pairs.values()), images, texts


def read_text(content: bytes) -> str:
    return "\n".join(getattr(engine()(opened(content), use_cls=False, return_word_box=False), "txts", None) or ())


def opened(content: bytes) -> Image.Image:
    return Image.open(BytesIO(content)).convert("RGB")


def cluster(images: list[bytes]) -> list[int]:
    model, processor = (
        AutoModel.from_pretrained(ENCODER, dtype=fast_dtype()),
        AutoImageProcessor.from_pretrained(ENCODER),
    )
    vectors = []
    for first in range(0, len(images), 8):
        inputs = processor(images=list(map(opened, images[first : first + 8])), return_tensors="pt")
        vectors.append(model.get_image_features(**inputs.to(model.dtype)).pooler_output.float())
    return KMeans(14).fit_predict(PCA(50).fit_transform(torch.nn.functional.normalize(torch.cat(vectors)))).tolist()


def score(queries: list[str], texts: list[str]) -> torch.Tensor:
    model, tokenizer = (
        AutoModel.from_pretrained(RETRIEVER, dtype=fast_dtype()),
        AutoTokenizer.from_pretrained(RETRIEVER),
    )

    def encode(text: str) -> torch.Tensor:
        windows = {"max_length": 256, "truncation": True, "return_overflowing_tokens": True, "padding": True}
        inputs = tokenizer(text, return_tensors="pt", **windows)
        ids, mask = inputs["input_ids"], inputs["attention_mask"]
        return torch.nn.functional.normalize(model(ids, mask).last_hidden_state[mask.bool()])

    # Page by page: the libraries' scorers pad these very uneven lengths, and would take far longer.
    asked = list(map(encode, queries))
    tokens, lengths = torch.cat(asked), torch.tensor([len(query) for query in asked])
    maxima = ((tokens @ encode(text).T).amax(1).float() for text in texts)
    return torch.stack([torch.segment_reduce(best, "sum", lengths=lengths) for best in maxima], 1)


@torch.no_grad()
def main(output: Path, pairs_file: Path) -> None:
    pairs, images, texts = read_pairs(pairs_file)
    clusters = dict(zip(images, cluster(list(images.values())), strict=True))
    unread = [page for page, text in texts.items() if len(text.strip()) < 20]
    with ThreadPoolExecutor(cores()) as threads:
        texts |= zip(unread, threads.map(read_text, map(images.__getitem__, unread)), strict=True)

    pages = [page for page in texts if texts[page].strip()]
    row_of = {pair["page"]: row for row, pair in enumerate(pairs)}
    for pair, scores in zip(
        pairs, score([pair["query"] for pair in pairs], [texts[page] for page in pages]), strict=True
    ):
        own = scores[pages.index(pair["page"])] if texts[pair["page"]].strip() else -torch.inf
        best = scores.topk(min(100, len(pages))).indices.tolist()
        page = pair.pop("page")
        pair["is_first"] = pages[best[0]] == page
        pair["neg_row_idxs"] = [row_of[pages[at]] for at in best if scores[at] < own][:4]
        pair |= {"positive_image": images[page], "positive_text": texts[page], "cluster_id": clusters[page]}
    datasets.Dataset.from_list(pairs).cast_column("positive_image", datasets.Image()).save_to_disk(output)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
