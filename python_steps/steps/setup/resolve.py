"""Checks the requested settings before any work, and pins what they name: paths, sources, model revisions."""

from collections.abc import Collection
from importlib.util import find_spec
from typing import Any

import pyarrow as pa
import yaml
from pydantic import ValidationError

from python_steps.runtime.errors import BuildError
from python_steps.settings import Evaluated, OwnSource, Settings
from python_steps.steps.setup.models import resolve_models
from python_steps.steps.setup.names import require_known
from python_steps.steps.setup.own_sources import absolute, check_names, resolve_benchmark, resolve_data

ONLY_FOR_VDR = (
    *("find_pages", "pdf_dpi", "filters", "corrections", "splits", "evaluate", "layouts", "ocr"),
    *("sample_size", "source_weights", "multilingual_size", "clusters", "pca_dimensions", "cluster_share"),
    *("languages", "translation_spares", "translator", "translator_url"),
    *("translator_requests", "translator_retries", "translator_timeout"),
    *("written_queries", "query_instructions", "query_checks", "query_writer", "query_writer_url"),
    *("judge", "judge_url", "judge_depth"),
    *("negatives", "candidate_depth", "margin", "search", "page_encoder", "retriever", "query_prefix"),
)


def resolve_settings(
    request: pa.Table, sources: pa.Table, languages: pa.Table, model_sets: pa.Table, vidore_repos: pa.Table
) -> pa.Table:
    requested = yaml.safe_load(request["settings_yaml"][0].as_py())
    published = {source["source_dataset"]: source for source in sources.to_pylist()}
    wants_published_mix = requested["source_weights"] == "published"
    if isinstance(requested["source_weights"], str):
        require_known(requested["source_weights"], ["published"], "source_weights")
        mix = {name: source["published_rows"] for name, source in published.items()}
        requested["source_weights"] = {name: rows for name, rows in mix.items() if rows}

    settings = validated(requested)
    if settings.demo_data and settings.data:
        raise BuildError(
            f"The target {settings.target} invents its sources, and would mix them into your data. Add --target custom."
        )
    settings = settings.model_copy(update=resolve_inputs(settings, list(published)))
    check_recipe(settings)
    check_typed(settings, yaml.safe_load(request["typed_yaml"][0].as_py()))
    check_queries(settings)
    check_splits(settings)
    check_executor(settings)
    check_languages(settings, languages["lang"].to_pylist())
    for repo in settings.local_repos:
        repos = [*sources["repo"], *sources["corpus_repo"].drop_null(), *vidore_repos["repo"]]
        own = [source.repo for source in settings.data + settings.benchmarks if source.repo]
        require_known(repo, [*map(str, repos), *own], "repository for local_repos named")
    if not wants_published_mix:
        check_weights(settings, published)
    if settings.cluster_share[0] > settings.cluster_share[1]:
        raise BuildError(f"cluster_share {settings.cluster_share} must give the lower share first.")
    if settings.negatives > settings.candidate_depth:
        raise BuildError(f"negatives {settings.negatives} needs a candidate_depth of at least that.")
    return settings.model_copy(update=resolve_models(settings, model_sets)).to_table()


def validated(requested: dict[str, Any]) -> Settings:
    try:
        return Settings.model_validate(requested)
    except ValidationError as error:
        for fault in error.errors():
            if fault["type"] in ("extra_forbidden", "invalid_key"):
                is_setting, entry = len(fault["loc"]) == 1, Evaluated if fault["loc"][0] == "evaluate" else OwnSource
                kind, known = ("setting", Settings) if is_setting else (f"key in {fault['loc'][0]} named", entry)
                require_known(str(fault["loc"][-1]), known.model_fields, kind)
        faults = (f"{fault['loc'][0]} cannot be {fault['input']!r}. {fault['msg']}." for fault in error.errors())
        raise BuildError("\n".join(faults)) from error


def resolve_inputs(settings: Settings, published: list[str]) -> dict[str, Any]:
    for name in settings.sources:
        require_known(name, ["all", *published], "source")
    sources = [name for name in published if name in settings.sources or "all" in settings.sources]
    data = list(dict.fromkeys(one for source in settings.data for one in resolve_data(source, settings.local_repos)))
    if not sources and not data:
        raise BuildError("Name the documents or pairs to build from: --vars '{data: [my/reports]}'.")
    benchmarks = list(dict.fromkeys(resolve_benchmark(source, settings.local_repos) for source in settings.benchmarks))
    check_names(data, sources)
    return {
        "database": absolute(settings.database),
        "sources": sources,
        "data": data,
        "benchmarks": benchmarks,
        "corrections": absolute(settings.corrections) if settings.corrections else None,
        "local_repos": {repo: absolute(folder) for repo, folder in settings.local_repos.items()},
    }


def check_recipe(settings: Settings) -> None:
    if settings.rebuild_docmatix and "docmatix_ir" not in settings.sources:
        raise BuildError("rebuild_docmatix needs docmatix_ir among the sources.")
    only_its_own = settings.rebuild_docmatix and settings.sources == ["docmatix_ir"]
    if settings.is_docmatix_alone and (
        not only_its_own or settings.data or settings.benchmarks or settings.translated_queries
    ):
        raise BuildError(
            "The target docmatix_ir runs only its own recipe, without other sources, benchmarks or translations. "
            "For those, use the target vdr_500k with rebuild_docmatix: true."
        )
    if "corpus" not in settings.layouts and (named := [source for source in settings.data if source.metadata]):
        raise BuildError(f"The `metadata` of {named[0].name} is exported only in the layout corpus. Add it to layouts.")


def check_typed(settings: Settings, typed: Collection[str]) -> None:
    """`vars` apply to all targets, but --vars are meant for this one."""
    if settings.is_docmatix_alone and (unused := [name for name in typed if name in ONLY_FOR_VDR]):
        raise BuildError(f"The target {settings.target} has no use for {', '.join(unused)}. Leave that out of --vars.")


def check_queries(settings: Settings) -> None:
    if settings.written_queries and not settings.data:
        raise BuildError("written_queries needs your own documents in data.")
    if not settings.writes_queries and not settings.sources and not any(one.has_pairs for one in settings.data):
        raise BuildError("data holds no pairs, and written_queries is 0. Raise it, or set it to null.")
    for name in ("query_instructions", "query_writer", "query_writer_url"):
        if (
            getattr(settings, name)
            and settings.data
            and not settings.writes_queries
            and settings.written_queries is None
        ):
            raise BuildError(f"{name} would not be used, as all of data has pairs. Set written_queries, or remove it.")
    if settings.query_checks == "all" and not settings.data:
        raise BuildError("query_checks applies to the queries of your own data, and data is empty.")
    if settings.judge and settings.judge_depth < settings.negatives:
        raise BuildError(f"negatives {settings.negatives} needs a judge_depth of at least that.")


def check_splits(settings: Settings) -> None:
    if settings.is_docmatix_alone:
        return
    if settings.splits and not settings.data:
        raise BuildError("splits holds out some of your own documents, and data is empty.")
    if settings.splits and sum(settings.splits.values()) >= 1:
        raise BuildError("splits leaves nothing to train on. Its shares must add up to less than 1.")
    if settings.evaluate and not settings.splits:
        raise BuildError("evaluate needs documents that are held out. Set splits: {validation: 0.1, test: 0.1}.")


def check_executor(settings: Settings) -> None:
    if settings.ray_address and settings.executor != "ray":
        raise BuildError("ray_address needs executor: ray.")
    if settings.executor == "ray" and not find_spec("ray"):
        raise BuildError("executor: ray needs Ray, which is the extra `ray`: see docs/large-runs.md.")


def check_languages(settings: Settings, known: list[str]) -> None:
    for lang in settings.languages:
        require_known(lang, known, "language")
    if "en" in settings.languages or len(set(settings.languages)) < len(settings.languages):
        raise BuildError(f"languages {settings.languages} must name each language once, and not English.")


def check_weights(settings: Settings, published: dict[str, Any]) -> None:
    if settings.source_weights is None:
        return
    own = [str(source.name) for source in settings.data]
    for name in settings.source_weights:
        require_known(name, settings.sources + own, "source for source_weights named")
    for name in own + [name for name in settings.sources if published[name]["sample_name"] == "clustered"]:
        if name not in settings.source_weights:
            raise BuildError(f"source_weights has no weight for {name}. Give each source one; 0 puts it last.")
