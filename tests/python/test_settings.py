import re

import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet
import pytest
import yaml
from builds import PROJECT

from python_steps.inference.checkpoints import Checkpoint
from python_steps.runtime.errors import BuildError
from python_steps.settings import OwnSource, Settings
from python_steps.steps.setup.resolve import resolve_settings


@pytest.fixture
def resolve(defaults, tmp_path, monkeypatch):
    (tmp_path / "reports").mkdir()
    (tmp_path / "reports" / "pairs.csv").touch()
    monkeypatch.chdir(tmp_path)
    options = pyarrow.csv.ConvertOptions(strings_can_be_null=True, null_values=[""])
    seeds = {
        name: pyarrow.csv.read_csv(PROJECT / "seeds" / f"{name}.csv", convert_options=options)
        for name in ("sources", "languages", "model_sets", "vidore_repos")
    }

    def run(**changes):
        requested = yaml.dump(defaults | {"data": ["reports"], "model_set": "cpu"} | changes)
        return Settings.from_table(
            resolve_settings(pa.table({"settings_yaml": [requested], "typed_yaml": [yaml.dump(changes)]}), **seeds)
        )

    return run


def test_paths_become_absolute_and_models_are_pinned(resolve, tmp_path):
    settings = resolve(data="reports/../reports/")
    assert [(own.name, own.path) for own in settings.data] == [("reports", str(tmp_path / "reports" / "pairs.csv"))]
    assert re.fullmatch(r"google/siglip2-base-patch16-224@[0-9a-f]{40}", settings.page_encoder)
    assert settings.translator is None


@pytest.mark.parametrize(
    ("changes", "fault"),
    [
        ({"ray_address": "auto"}, "ray_address needs executor: ray"),
        ({"negativs": 2}, "Did you mean negatives"),
        ({"data": [{"path": "reports", "querry": "q"}]}, "Did you mean query"),
        ({"data": [{"query": "q"}]}, "either a path or a repo"),
        ({"data": [{"path": "reports", "name": "wiki_ss_nq"}], "sources": "all"}, "as another source is"),
        ({"benchmarks": "ViDoRe"}, "Did you mean vidore"),
        ({"local_repos": {"vidore/colpali_train": "."}}, "Did you mean vidore/colpali_train_set"),
        ({"source_weights": "publish"}, "Did you mean published"),
        ({"model_set": "cuda"}, "should be 'cpu' or 'gpu'"),
        ({"data": []}, "Name the documents or pairs to build from"),
        ({"data": ["gone"]}, "gone does not exist"),
        ({"benchmarks": [{"repo": "a/b", "files": "**/*.parquet"}]}, "needs one . for each folder"),
        ({"data": ["."]}, "holds reports/pairs.csv, whose pairs would be left out"),
        ({"query_instructions": "For lawyers"}, "query_instructions would not be used"),
        ({"judge_url": "http://localhost:1/v1"}, "judge_url needs judge"),
        ({"judge": "a/b", "negatives": 9}, "needs a judge_depth of at least"),
        ({"data": [], "sources": "all", "written_queries": 5}, "needs your own documents"),
        ({"data": [{"path": "reports", "root": "gone"}]}, "`root` .*gone of .* is not a folder"),
        ({"splits": {"dev": 0.1}}, "splits cannot be 'dev'. Input should be 'validation' or 'test'"),
        ({"splits": {"test": 10}}, "splits cannot be 10"),
        ({"splits": {"test": 0.5, "validation": 0.5}}, "leaves nothing to train on"),
        ({"splits": {"test": 0.1}, "data": [], "sources": "all"}, "data is empty"),
        ({"evaluate": "a/b"}, "evaluate needs documents that are held out"),
        ({"splits": {"test": 0.1}, "evaluate": [{"model": "a/b", "prefix": ""}]}, "Did you mean query_prefix"),
        ({"splits": {"test": 0.1}, "evaluate": ["./tuned"]}, "of evaluate: There is no model folder"),
        ({"splits": {"test": 0.1}, "evaluate": ["google/siglip2-base-patch16-224"] * 2}, "twice"),
        ({"target": "demo", "demo_data": True}, "would mix them into your data. Add --target custom"),
        ({"search": "fast"}, "search cannot be 'fast'"),
        ({"sample_size": 0}, "sample_size cannot be 0"),
        ({"sample_size": True}, "sample_size cannot be True"),
        ({"margin": -0.1}, "margin cannot be -0.1"),
        ({"cluster_share": [0.2, 0.1]}, "lower share first"),
        ({"negatives": 101}, "needs a candidate_depth"),
        ({"languages": ["fra"]}, "Did you mean fr"),
        ({"languages": ["fr", "en"]}, "not English"),
        ({"sources": ["wiki_ss"]}, "Did you mean wiki_ss_nq"),
        ({"source_weights": {"report": 1}}, "Did you mean reports"),
        ({"source_weights": {"reports": 1}, "sources": ["wiki_ss_nq"]}, "no weight for wiki_ss_nq"),
        ({"translated_queries": 5}, "Name a translator"),
        ({"page_encoder": "reports"}, "holds no config.json"),
        ({"page_encoder": "./gone"}, "There is no model folder"),
        ({"page_encoder": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"}, "reads text"),
        ({"retriever": "google/flan-t5-base"}, "is a 't5' model, but no retriever"),
        ({"rebuild_docmatix": True}, "needs docmatix_ir among the sources"),
        ({"target": "docmatix_ir"}, "runs only its own recipe"),
        ({"translator_url": "http://me:secret@localhost/v1"}, "A key belongs in the environment"),
    ],
)
def test_an_impossible_setting_is_named(resolve, changes, fault):
    with pytest.raises(BuildError, match=fault):
        resolve(**changes)


@pytest.mark.parametrize(
    ("setting", "entry", "keys"),
    [
        ("data", {"path": "reports"}, {"split": "train", "revision": "main", "image": "scan", "query": False}),
        ("data", {"path": "reports/pairs.csv"}, {"split": "train", "revision": "main", "files": "*.csv"}),
        ("data", {"path": "saved"}, {"split": "train", "revision": "main", "file": "name", "page": "number"}),
        ("data", {"path": "saved", "files": "*.arrow"}, {"split": "train"}),
        ("data", {"repo": "a/b", "revision": "a" * 40}, {"root": ".", "file": "name", "page": "number"}),
        ("benchmarks", {"path": "reports"}, {"split": "test", "revision": "main", "language": "en", "licence": "MIT"}),
        ("benchmarks", {"path": "reports/pairs.csv"}, {"split": "test", "files": "*.csv"}),
        ("benchmarks", {"repo": "a/b", "revision": "a" * 40}, {"root": "."}),
        ("benchmarks", {"path": "vidore"}, dict.fromkeys(set(OwnSource.model_fields) - {"path", "has_pairs"}, "x")),
        ("benchmarks", {"path": "reports"}, {"has_pairs": False}),
        ("data", {"path": "reports"}, {"has_pairs": False}),
    ],
)
def test_a_key_that_cannot_apply_is_refused(resolve, tmp_path, setting, entry, keys):
    (tmp_path / "saved").mkdir()
    (tmp_path / "saved" / "data-00000-of-00001.arrow").touch()
    for key, value in keys.items():
        with pytest.raises(BuildError, match=f"`{key}` cannot apply to"):
            resolve(**{setting: [entry | {key: value}]})


def test_a_parquet_files_column_of_paths_may_be_mapped_either_way(resolve, tmp_path):
    pyarrow.parquet.write_table(pa.table({"query": ["Who?"], "image": ["a.png"]}), tmp_path / "rows.parquet")
    entries = [{"path": "rows.parquet", "name": "a"}, {"path": "rows.parquet", "file": "image"}]
    assert [own.is_pairs_file for own in resolve(data=entries).data] == [False, True]


def test_files_may_match_several_pairs_files(resolve, tmp_path):
    (tmp_path / "reports" / "more.csv").touch()
    found = resolve(data=[{"path": ".", "files": "*/*.csv"}]).data
    assert [(own.path, own.root, own.is_pairs_file) for own in found] == [
        (str(tmp_path / "reports" / name), str(tmp_path), True) for name in ("more.csv", "pairs.csv")
    ]


def test_the_gpu_models_are_refused_without_a_gpu(resolve, monkeypatch):
    monkeypatch.setattr("python_steps.steps.setup.models.has_cuda", lambda: False)
    with pytest.raises(BuildError, match="model_set gpu needs a CUDA device"):
        resolve(model_set="gpu")


def test_remote_code_needs_consent(resolve, tmp_path):
    (tmp_path / "model").mkdir()
    (tmp_path / "model" / "config.json").write_text('{"model_type": "siglip", "auto_map": {}}')
    with pytest.raises(BuildError, match="runs Python code from its own repository"):
        resolve(retriever="model")
    assert resolve(retriever="model", trust_remote_code=True).retriever.startswith(f"{tmp_path / 'model'}@")


def test_new_local_weights_are_a_new_revision(tmp_path):
    revisions = set()
    for weights in (b"old", b"newer"):
        (tmp_path / "model.safetensors").write_bytes(weights)
        revisions |= {Checkpoint.resolve(str(tmp_path)).revision for _ in range(2)}
    assert len(revisions) == 2


def test_every_setting_has_a_default_and_is_documented(defaults):
    assert set(defaults) == set(Settings.model_fields)
    manual = (PROJECT / "docs" / "settings.md").read_text()
    assert [name for name in defaults if f"`{name}`" not in manual] == ["target", "database"]
