"""`python -m benchmarks.plain_script OUTPUT FOLDER...`: the recipe as one would write it, at the libraries' defaults.

It has the same models. It looks for no near-copies, checks no contracts, caches nothing and writes no report.
"""

import csv
import hashlib
import sys
from io import BytesIO
from pathlib import Path
from typing import Any

import datasets
import pypdfium2 as pdfium
import torch
from PIL import Image
from rapidocr import RapidOCR
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from transformers import AutoImageProcessor, AutoModel, AutoTokenizer

ENCODER = "google/siglip2-base-patch16-224"
RETRIEVER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def read_pairs(folders: list[Path]) -> tuple[list[dict[str, Any]], dict[str, bytes], dict[str, str]]:
    pairs, images, texts = {}, {}, {}
    for folder in folders:
        with (folder / "pairs.csv").open(encoding="utf-8", newline="") as file:
            rows = list(csv.DictReader(file))
        for row in rows:
            if row["file"].endswith(".pdf"):
                sheet = pdfium.PdfDocument(folder / row["file"])[int(row["page"]) - 1]
                sheet.render(scale=150 / 72).to_pil().save(png := BytesIO(), "PNG")
                content, text = png.getvalue(), sheet.get_textpage().get_text_bounded()
            else:
                content, text = (folder / row["file"]).read_bytes(), ""
            page = hashlib.md5(content).hexdigest()
            images[page], texts[page] = content, text
            pairs[row["query"].lower(), page] = {"query": row["query"], "page": page, "source_dataset": folder.name}
    return list(pairs.values()), images, texts


def opened(content: bytes) -> Image.Image:
    return Image.open(BytesIO(content)).convert("RGB")


def cluster(images: list[bytes]) -> list[int]:
    model, processor = AutoModel.from_pretrained(ENCODER), AutoImageProcessor.from_pretrained(ENCODER)
    vectors = []
    for first in range(0, len(images), 32):
        inputs = processor(images=list(map(opened, images[first : first + 32])), return_tensors="pt")
        vectors.append(model.get_image_features(**inputs).pooler_output)
    return KMeans(14).fit_predict(PCA(50).fit_transform(torch.nn.functional.normalize(torch.cat(vectors)))).tolist()


def score(queries: list[str], texts: list[str]) -> torch.Tensor:
    model, tokenizer = AutoModel.from_pretrained(RETRIEVER), AutoTokenizer.from_pretrained(RETRIEVER)

    def encode(text: str) -> torch.Tensor:
        windows = {"max_length": 256, "truncation": True, "return_overflowing_tokens": True, "padding": True}
        inputs = tokenizer(text, return_tensors="pt", **windows)
        ids, mask = inputs["input_ids"][:8], inputs["attention_mask"][:8]
        return torch.nn.functional.normalize(model(ids, mask).last_hidden_state[mask.bool()])

    # Page by page: the libraries' scorers pad these very uneven lengths, and would take far longer.
    asked = list(map(encode, queries))
    tokens, lengths = torch.cat(asked), torch.tensor([len(query) for query in asked])
    maxima = ((tokens @ encode(text).T).amax(1) for text in texts)
    return torch.stack([torch.segment_reduce(best, "sum", lengths=lengths) for best in maxima], 1)


@torch.no_grad()
def main(output: Path, folders: list[Path]) -> None:
    pairs, images, texts = read_pairs(folders)
    clusters = dict(zip(images, cluster(list(images.values())), strict=True))
    ocr = RapidOCR()
    for page, text in texts.items():
        if len(text.strip()) < 20:
            texts[page] = "\n".join(getattr(ocr(opened(images[page])), "txts", None) or ())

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
    main(Path(sys.argv[1]), list(map(Path, sys.argv[2:])))
