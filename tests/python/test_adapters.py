"""Each adapter against its library's own way of calling the model."""

from contextlib import nullcontext

import numpy as np
import pytest
import tiny_models
import torch
from builds import Build
from colpali_engine.models import ColQwen2Processor, ColQwen3_5Processor
from PIL import Image
from safetensors.torch import load_file, save_file
from sentence_transformers import MultiVectorEncoder, SentenceTransformer
from stored import vectors_of
from test_own_data import write_pairs
from transformers import AutoProcessor

from python_steps.cache import SavedResults, digest
from python_steps.demo.pages import Author
from python_steps.inference.checkpoints import Checkpoint
from python_steps.inference.encoders.vectors import COLUMNS, CachedEncoder
from python_steps.runtime.errors import BuildError
from python_steps.runtime.hardware import fast_dtype

MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
QUERIES = ["tax", "How much did the water board spend on maintenance in 2021?"]
PAGES = [Author(0).page().canvas.to_image().resize(size) for size in [(84, 112), (280, 196)]]


@pytest.fixture
def encoder_of(settings_with):
    def make(name, **settings):
        return CachedEncoder(settings_with(retriever=str(Checkpoint.resolve(str(name))), **settings), "retriever")

    return make


def encode(encoder, pages, queries):
    """Through the cache, all pages in one batch and all queries in another."""
    saved_pages = encoder.encode_images({repr(page): page for page in pages}, lambda: nullcontext(list))
    saved_queries = encoder.encode_queries(queries)
    return [vectors_of(saved_pages, repr(page)) for page in pages] + [
        vectors_of(saved_queries, digest(query)) for query in queries
    ]


def assert_same_directions(ours, theirs):
    for our, their in zip(ours, theirs, strict=True):
        their = torch.nn.functional.normalize(torch.atleast_2d(torch.as_tensor(their)).float()).numpy()
        assert our.shape == their.shape
        assert (our * their).sum(1).min() > 0.99


@torch.no_grad()
def test_colqwen2_gets_its_lora_and_its_prefix_whatever_shares_its_batch(tmp_path, encoder_of):
    folder, model = tiny_models.colqwen2(tmp_path)
    processor = ColQwen2Processor.from_pretrained(folder)
    alone = [processor.process_images([page]) for page in PAGES]
    alone += [processor.process_texts(["Query: " + query + "<|endoftext|>" * 10]) for query in QUERIES]
    theirs = []
    for inputs in alone:
        model.rope_deltas = None
        theirs.append(model(**inputs)[0])
    assert_same_directions(encode(encoder_of(folder), PAGES, QUERIES), theirs)


@torch.no_grad()
def test_evie_attends_both_ways_and_takes_no_prefix_whatever_shares_its_batch(tmp_path, encoder_of):
    folder, model = tiny_models.evie(tmp_path)
    model = type(model).from_pretrained(folder, dtype=fast_dtype())  # random weights magnify any other rounding
    processor = ColQwen3_5Processor.from_pretrained(folder, max_num_visual_tokens=768)
    pages = [*PAGES, PAGES[0].resize((1275, 1650))]

    def each_alone():
        inputs = [processor.process_images([page]) for page in pages]
        for batch in inputs + [processor.process_queries([query]) for query in QUERIES]:
            model.rope_deltas = None
            yield model(**batch)[0]

    encoder = encoder_of(folder)
    ours = encode(encoder, pages, QUERIES)
    assert 700 < len(ours[2]) < 768 + 30
    with pytest.raises(AssertionError):
        assert_same_directions(ours, each_alone())
    model.config.text_config.is_causal = model.language_model.layers[3].self_attn.is_causal = False
    assert_same_directions(ours, each_alone())
    assert_same_directions(
        [vectors_of(encoder.encode_queries(["vat"]), digest("vat"))], [model(**processor.process_queries(["vat"]))[0]]
    )


def test_a_model_without_a_limit_of_its_own_gets_no_more_than_ours(tmp_path, encoder_of):
    folder = tiny_models.evie(tmp_path)[0].rename(tmp_path / "mine")
    (folder / "modules.json").unlink()
    [scan] = encode(encoder_of(folder, query_prefix=""), [Image.new("RGB", (2550, 3300), "grey")], [])
    assert 2400 < len(scan) < 2560 + 30


@pytest.mark.parametrize("kind", [SentenceTransformer, MultiVectorEncoder])
@pytest.mark.slow
def test_a_packaged_text_model_reads_the_end_of_a_long_page(tmp_path, encoder_of, kind):
    kind(MINILM, prompts={"document": "page: "}).save(str(tmp_path / "packaged"))
    encoder = encoder_of(tmp_path / "packaged")
    windows, encode_document = [], encoder.encoder.model.encode_document
    encoder.encoder.model.encode_document = lambda texts, **options: (
        windows.extend(texts) or encode_document(texts, **options)
    )
    text = " ".join(f"Müller's item {at} costs €{at}.50" for at in range(300))
    saved = encoder.encode_page_texts([text])

    assert "".join(windows) == text
    lengths = [len(encoder.encoder.model.tokenizer("page: " + window)["input_ids"]) for window in windows]
    assert max(lengths) <= encoder.encoder.model.max_seq_length < 1.3 * min(lengths)
    assert len(vectors_of(saved, digest(text))) == (len(windows) if kind is SentenceTransformer else sum(lengths))


def test_colqwen2_takes_huge_pages_thin_strips_and_control_tokens(tmp_path, encoder_of):
    pages = [Image.new("RGB", size, "grey") for size in [(1400, 2000), (3000, 2)]]
    huge, strip, query = encode(encoder_of(tiny_models.colqwen2(tmp_path)[0]), pages, ["<|image_pad|>"])
    assert 700 < len(huge) < 768 + 30
    assert len(strip) > 30
    assert len(query) == len("Query: < |image_pad|>") + 10


def test_a_lora_that_does_not_fit_its_base_is_refused(tmp_path, encoder_of):
    folder, _ = tiny_models.colqwen2(tmp_path)
    weights = load_file(folder / "adapter_model.safetensors")
    save_file({key.replace("layers", "blocks"): weights[key].clone() for key in weights}, tmp_path / "renamed")
    (tmp_path / "renamed").replace(folder / "adapter_model.safetensors")
    with pytest.raises(BuildError, match="does not fit its base model"):
        encoder_of(folder).encode_queries(["tax"])


def test_an_unknown_col_checkpoint_must_be_given_its_prefix_which_keys_the_cache(tmp_path, encoder_of):
    folder = tiny_models.colqwen2(tmp_path)[0].rename(tmp_path / "mine")
    with pytest.raises(BuildError, match="does not record its query prefix"):
        encoder_of(folder)
    lengths = [len(encode(encoder_of(folder, query_prefix=prefix), [], ["tax"])[0]) for prefix in ("", "Q: ")]
    assert lengths == [3 + 10, 6 + 10]


@torch.no_grad()
def test_dse_uses_the_published_prompts_and_the_last_token(tmp_path, encoder_of):
    folder, model = tiny_models.dse(tmp_path)
    processor = AutoProcessor.from_pretrained(folder)
    asked = [(page, "What is shown in this image?") for page in PAGES]
    asked += [(Image.new("RGB", (56, 56)), f"Query: {query}") for query in QUERIES]
    theirs = []
    for image, text in asked:
        prompt = f"<|im_start|>user\n<|vision_start|><|image_pad|><|vision_end|>{text}<|im_end|>\n"
        inputs = processor(
            text=[prompt + "<|im_start|>assistant\n<|endoftext|>"], images=[image], do_resize=False, return_tensors="pt"
        )
        theirs.append(model(**inputs, output_hidden_states=True).hidden_states[-1][0, -1])
    assert_same_directions(encode(encoder_of(folder), PAGES, QUERIES), theirs)


def test_dses_query_image_keys_its_queries_but_not_its_pages(tmp_path, encoder_of):
    encoder = encoder_of(tiny_models.dse(tmp_path)[0])
    first = {"model": str(encoder.checkpoint), "adapter": "dse", **encoder.family.options}
    assert encoder.page_vectors.folder == SavedResults(encoder.cache, "page_vectors", first, COLUMNS).folder
    with_one_token = SavedResults(encoder.cache, "query_vectors", first | {"query_prefix": None}, COLUMNS)
    assert encoder.query_vectors.folder != with_one_token.folder


@pytest.mark.slow
@pytest.mark.parametrize("kind", [SentenceTransformer, MultiVectorEncoder])
def test_a_packaged_checkpoint_brings_its_own_prompts_and_pooling(tmp_path, encoder_of, kind):
    model = kind(MINILM, prompts={"query": "find: ", "document": "page: "})
    model.save(str(tmp_path / "packaged"))
    encoder = encoder_of(tmp_path / "packaged")
    all_saved = encoder.encode_page_texts(QUERIES), encoder.encode_queries(QUERIES)
    assert_same_directions(
        [vectors_of(saved, digest(text)) for saved in all_saved for text in QUERIES],
        [method([text])[0] for method in (model.encode_document, model.encode_query) for text in QUERIES],
    )


@pytest.mark.slow
@torch.no_grad()
def test_a_build_mines_page_images_as_colpali_engine_scores_them(tmp_path):
    model, processor = tiny_models.colsmol(tmp_path / "colsmol")
    rows = []
    for at, page in enumerate(Author(seed=4).pages(5)):
        page.canvas.to_image().save(tmp_path / f"{at}.png")
        rows.append({"query": page.questions[0], "file": f"{at}.png"})
    build = Build(tmp_path / "home", "custom")
    settings = {"model_set": "cpu", "retriever": tmp_path / "colsmol", "query_prefix": "", "ocr": False}
    settings["unchecked_models"] = ["retriever"]
    build.dbt("build", settings=settings | {"data": [write_pairs(tmp_path, rows)]})

    dataset = build.dataset()
    pages = [model(**processor.process_images([row["positive_image"]]))[0] for row in dataset]
    queries = [model(**processor.process_queries([row["query"]]))[0] for row in dataset]
    scores = processor.score_multi_vector(queries, pages, device="cpu").numpy()
    assert any(row["neg_row_idxs"] for row in build.negatives())
    for at, row in enumerate(build.negatives()):
        ours = [row["positive_score"], *row["neg_scores"]]
        # Vectors are stored as bf16, and where the hardware has it the model runs in bf16 too.
        per_token = 3e-4 if fast_dtype() == torch.float32 else 1e-2
        np.testing.assert_allclose(ours, scores[at, [at, *row["neg_row_idxs"]]], atol=per_token * len(queries[at]))
