"""What the output records of how it was made. It is published, so it names no path, server or key."""

from collections import defaultdict
from importlib.metadata import version
from pathlib import Path
from typing import get_args

import pyarrow as pa

from python_steps.cache import Row
from python_steps.settings import ModelRole, Settings

FORMAT = 2
ROLES = get_args(ModelRole)
# These say where and how a build runs, or what it scores, and change nothing that it exports.
OF_THE_MACHINE = {
    "database",
    "evaluate",
    "local_repos",
    "executor",
    "ray_address",
    "translator_url",
    "query_writer_url",
    "judge_url",
    "translator_requests",
    "translator_retries",
    "translator_timeout",
}


def describe_build(settings: Settings, revisions: pa.Table, counts: pa.Table) -> Row:
    recipe = settings.model_dump(exclude={*OF_THE_MACHINE, *ROLES})
    recipe["corrections"] = settings.corrections and Path(settings.corrections).name
    for setting in ("data", "benchmarks"):
        recipe[setting] = [source.name for source in getattr(settings, setting)]
    tallies: dict[str, dict[str, int]] = defaultdict(dict)
    for count in counts.to_pylist():
        tallies[count["measure"]][count["value"]] = count["total"]
    return {
        "format": FORMAT,
        "vdrforge": version("vdrforge"),
        "settings": recipe,
        "models": {role: describe_model(pinned) for role in ROLES if (pinned := getattr(settings, role))},
        "sources": revisions.to_pylist(),
        "counts": dict(tallies),
    }


def rows_by_negatives(record: Row) -> dict[str, int]:
    """Of the dataset or, where there is none, of Docmatix-IR."""
    return record["counts"].get("rows_by_negatives") or record["counts"]["docmatix_questions_by_negatives"]


def describe_model(pinned: str) -> Row:
    """A folder goes by its last part, and a model on the user's server has no known revision."""
    name, revision = pinned.rsplit("@", 1) if "@" in pinned else (pinned, None)
    return {"name": Path(name).name if name.startswith(("/", "~", ".")) else name, "revision": revision}
