"""Checks the requested settings before any work, and pins what they name: paths, sources, model revisions."""

import os
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import pyarrow as pa
import yaml
from pydantic import ValidationError

from python_steps.errors import BuildError
from python_steps.settings import Settings
from python_steps.setup.models import resolve_models
from python_steps.sources.pairs_files import find_pairs_file, source_name


def resolve_settings(request: pa.Table, sources: pa.Table, languages: pa.Table, model_sets: pa.Table) -> pa.Table:
    requested = yaml.safe_load(request["settings_yaml"][0].as_py())
    published = {source["source_dataset"]: source for source in sources.to_pylist()}
    wants_published_mix = requested["source_weights"] == "published"
    if wants_published_mix:
        mix = {name: source["published_rows"] for name, source in published.items()}
        requested["source_weights"] = {name: rows for name, rows in mix.items() if rows}

    settings = validated(requested)
    settings = settings.model_copy(update=resolve_inputs(settings, list(published)))
    check_recipe(settings)
    check_languages(settings, languages["lang"].to_pylist())
    if not wants_published_mix:
        check_weights(settings, published)
    if settings.cluster_share[0] > settings.cluster_share[1]:
        raise BuildError(f"cluster_share {settings.cluster_share} must give the lower share first.")
    if settings.negatives > settings.candidate_depth:
        raise BuildError(f"negatives {settings.negatives} needs a candidate_depth of at least that.")
    return settings.model_copy(update=resolve_models(settings, model_sets)).to_table()


def validated(requested: dict[str, Any]) -> Settings:
    for name in requested:
        require_known(str(name), Settings.model_fields, "setting")
    try:
        return Settings.model_validate(requested)
    except ValidationError as error:
        faults = (f"{fault['loc'][0]} cannot be {fault['input']!r}. {fault['msg']}." for fault in error.errors())
        raise BuildError("\n".join(faults)) from error


def require_known(name: str, known: Iterable[str], kind: str) -> None:
    known = list(known)
    if name not in known:
        nearest = get_close_matches(name.lower(), known, n=1)
        advice = f"Did you mean {nearest[0]}?" if nearest else f"Choose from: {', '.join(known)}."
        raise BuildError(f"There is no {kind} '{name}'. {advice}")


def absolute(path: str) -> str:
    # Links stay as they are, since a folder's name as typed becomes its source_dataset.
    return os.path.normpath(Path(path).expanduser().absolute())


def resolve_inputs(settings: Settings, published: list[str]) -> dict[str, Any]:
    def pairs_file(path: str) -> str:
        return str(find_pairs_file(Path(absolute(path))))

    for name in settings.sources:
        require_known(name, ["all", *published], "source")
    sources = [name for name in published if name in settings.sources or "all" in settings.sources]
    data = list(dict.fromkeys(map(pairs_file, settings.data)))
    if not sources and not data:
        raise BuildError("Name the pairs to build from: --vars '{data: [my/reports]}'.")
    for path in data:
        if source_name(path) in sources:
            raise BuildError(f"{path} would be named {source_name(path)}, as a published source is. Rename its folder.")
    return {
        "database": absolute(settings.database),
        "sources": sources,
        "data": data,
        "benchmarks": [name if name == "vidore" else pairs_file(name) for name in settings.benchmarks],
        "local_repos": {repo: absolute(folder) for repo, folder in settings.local_repos.items()},
    }


def check_recipe(settings: Settings) -> None:
    if settings.rebuild_docmatix and "docmatix_ir" not in settings.sources:
        raise BuildError("rebuild_docmatix needs docmatix_ir among the sources.")
    only_its_own = settings.rebuild_docmatix and settings.sources == ["docmatix_ir"]
    if settings.target == "docmatix_ir" and (
        not only_its_own or settings.data or settings.benchmarks or settings.translated_queries
    ):
        raise BuildError(
            "The target docmatix_ir runs only its own recipe, without other sources, benchmarks or translations. "
            "For those, use the target vdr_500k with rebuild_docmatix: true."
        )


def check_languages(settings: Settings, known: list[str]) -> None:
    for lang in settings.languages:
        require_known(lang, known, "language")
    if "en" in settings.languages or len(set(settings.languages)) < len(settings.languages):
        raise BuildError(f"languages {settings.languages} must name each language once, and not English.")


def check_weights(settings: Settings, published: dict[str, Any]) -> None:
    if settings.source_weights is None:
        return
    own = [source_name(path) for path in settings.data]
    for name in settings.source_weights:
        require_known(name, settings.sources + own, "source for source_weights named")
    for name in own + [name for name in settings.sources if published[name]["sample_name"] == "clustered"]:
        if name not in settings.source_weights:
            raise BuildError(f"source_weights has no weight for {name}. Give each source one; 0 puts it last.")
