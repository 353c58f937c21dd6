import random
import time
from types import SimpleNamespace

import numpy as np
import pyarrow as pa
import pytest
import torch
from stored import vectors_of

from python_steps.cache import SavedResults, digest
from python_steps.cache.work import computed
from python_steps.inference.checkpoints import Checkpoint
from python_steps.inference.encoders import constants, vectors
from python_steps.inference.encoders.vectors import COLUMNS, CachedEncoder
from python_steps.runtime.errors import BuildError
from python_steps.runtime.hardware import device, fast_dtype
from python_steps.search.ranking import Corpus, rank
from python_steps.steps.sample.cluster import fit_clusters

MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


@pytest.fixture
def encoder(settings_with):
    return CachedEncoder(settings_with(retriever=str(Checkpoint.resolve(MINILM))), "retriever")


def test_text_vectors_have_no_padding_and_long_pages_are_read_in_windows(encoder):
    short, long, endless = "net revenue", "the water board " * 200, "tax " * 9000
    saved = encoder.encode_page_texts([short, long, endless])
    together = [vectors_of(saved, digest(text)) for text in (short, long, endless)]
    assert [len(vectors) for vectors in together] == [4, 600 + 3 * 2, 9000 + 36 * 2]
    alone = vectors_of(encoder.encode_queries([short]), digest(short))
    np.testing.assert_allclose((alone * together[0]).sum(1), 1, atol=5e-3)


def test_of_the_first_releases_text_vectors_only_those_that_were_cut_short_are_made_again(encoder):
    earlier = SavedResults(encoder.cache, "page_vectors", encoder.signature | {"windows": 8}, COLUMNS)
    lengths = {"tax " * 2000: 2016, "tax " * 2100: 8 * 256}
    rows = [{"key": digest(text), "dimensions": 1, "values": [0x3F80] * tokens} for text, tokens in lengths.items()]
    earlier.add([pa.RecordBatch.from_pylist(rows, earlier.schema)])
    saved = encoder.encode_page_texts(lengths)
    assert [vectors_of(saved, digest(text)).shape for text in lengths] == [(2016, 1), (2100 + 9 * 2, 384)]


def test_a_texts_vectors_do_not_depend_on_its_batch(encoder):
    if fast_dtype() != torch.bfloat16 or device().type != "cpu":
        pytest.skip("elsewhere, the kernel follows the size of the batch")
    texts = [" ".join(f"net revenue of {year}".split() * year)[: 5 * year] for year in range(1, 70, 3)]
    with torch.no_grad():
        together = encoder.encoder.encode_queries(texts, None)
        alone = [encoder.encoder.encode_queries([text], None)[0] for text in texts]
    assert all(map(torch.equal, together, alone))


class SometimesNaN:
    def encode_queries(self, queries, prefix):
        return [torch.full((2, 4), float(query.split()[0])) for query in queries]


def test_a_few_broken_vectors_are_left_out_and_many_stop_the_build(encoder, capsys):
    encoder.encoder = SometimesNaN()
    saved = encoder.encode_queries(["nan", "0", *(f"1 {at}" for at in range(50))])
    assert [digest(query) in saved for query in ("nan", "0", "1 0")] == [False, False, True]
    assert "NaN or zero vectors for 2 of 52 queries" in capsys.readouterr().err
    with pytest.raises(BuildError, match="NaN or zero vectors for 1 of 2 queries"):
        encoder.encode_queries(["inf", "1"])


class Flaky:
    """Text n points n degrees away from the first, unless it is `broken`."""

    prepare_pages = list

    def __init__(self, broken):
        self.broken = broken

    def encode_pages(self, texts):
        angles = [np.nan if text == self.broken else np.radians(int(text[1:])) for text in texts]
        return [torch.tensor([[np.cos(angle), np.sin(angle)]]) for angle in angles]

    def encode_queries(self, queries, prefix):
        return self.encode_pages(queries)


@pytest.mark.parametrize(
    ("broken", "while_broken"), [("p0", ([None], [10, 20])), ("p10", ([1], [0, 20])), ("q0", ([None], []))]
)
def test_a_ranking_without_a_vector_lasts_only_until_that_is_there(encoder, broken, while_broken):
    names = sorted(f"p{at}" for at in range(0, 300, 10))
    corpus = Corpus({name: digest(name) for name in names}, lambda: encoder.encode_page_texts(names))
    pages = pa.table({"page_id": names, "page_key": [int(name[1:]) for name in names]})
    texts = [f"q{at}" for at in range(30)]
    queries = pa.table({"pair_id": texts, "query": texts, "positive_page_ids": [["p0"]] * 30})

    def first_ranking(broken):
        encoder.encoder = Flaky(broken)
        row = rank(encoder, corpus, queries, pages, 2).read_all().to_pylist()[0]
        return row["positive_scores"], row["page_keys"]

    assert first_ranking(broken) == first_ranking(broken) == while_broken
    assert first_ranking(None) == ([1], [0, 10])


# The side of DSE's query image changes only that model's queries, which test_adapters.py checks.
@pytest.mark.parametrize("name", [name for name in vars(constants) if name.isupper() and "QUERY_IMAGE" not in name])
def test_each_constant_of_the_adapters_is_in_the_key(encoder, settings_with, monkeypatch, name):
    monkeypatch.setattr(constants, name, getattr(constants, name) * 2)
    changed = CachedEncoder(settings_with(retriever=str(encoder.checkpoint)), "retriever")
    assert changed.page_vectors.folder != encoder.page_vectors.folder
    assert changed.query_vectors.folder != encoder.query_vectors.folder


def test_a_model_folder_that_changed_since_it_was_pinned_is_refused(settings_with, tmp_path):
    (tmp_path / "config.json").write_text('{"model_type": "siglip"}')
    settings = settings_with(retriever=str(Checkpoint.resolve(str(tmp_path))))
    (tmp_path / "model.safetensors").touch()
    with pytest.raises(BuildError, match="has changed since the settings were checked"):
        CachedEncoder(settings, "retriever")


@pytest.mark.parametrize(("counts", "ids"), [([1], [0]), ([3], [0, 0, 0]), ([1, 3, 2], [2, 0, 0, 0, 1, 1])])
def test_clusters_shrink_to_fit_and_are_numbered_by_size(counts, ids):
    vectors = np.eye(8, dtype=np.float32)[: len(counts)].repeat(counts, axis=0)
    assert [row["cluster_id"] for row in fit_clusters(vectors, clusters=14, dimensions=50, seed=0)(vectors)] == ids


def test_whatever_changes_the_vectors_changes_their_folder(settings_with, tmp_path):
    def all_saved(**changes):
        retriever = str(Checkpoint.resolve(str(tmp_path / "model")))
        encoder = CachedEncoder(settings_with(retriever=retriever, **changes), "retriever")
        return encoder.page_vectors.folder, encoder.query_vectors.folder

    (tmp_path / "model").mkdir()
    (tmp_path / "model" / "config.json").write_text('{"model_type": "siglip"}')
    seen = [all_saved()]
    assert all_saved(margin=0.5) == seen[0]
    assert [new == old for new, old in zip(all_saved(query_prefix="Find: "), seen[0], strict=True)] == [True, False]
    for name, content in [("model.safetensors", "1"), ("model.safetensors", "22"), ("preprocessor_config.json", "{}")]:
        (tmp_path / "model" / name).write_text(content)
        seen.append(all_saved())
    assert len({folder for pair in seen for folder in pair}) == 8


def test_batches_that_are_prepared_side_by_side_keep_their_order(monkeypatch):
    def prepare_pages(pages):
        time.sleep(random.Random(pages[0]).random() / 50)
        return [torch.tensor([[page, 1.0]]) for page in pages]

    monkeypatch.setattr(vectors, "cores", lambda: 4)
    encoder = SimpleNamespace(prepare_pages=prepare_pages, encode_pages=list)
    with vectors.feeding(encoder, list, 3) as worker:
        rows = [row for batch in computed(worker, list(range(40))) for row in batch]
    expected = vectors.to_rows(list, prepare_pages(range(40)))
    assert [row["values"].tolist() for row in rows] == [row["values"].tolist() for row in expected]
