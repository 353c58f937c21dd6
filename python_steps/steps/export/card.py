"""The dataset card, `README.md`. Every figure in it comes from the manifest's record of the tables."""

import math
import re
from collections.abc import Mapping

import yaml

from python_steps.cache import Row
from python_steps.runtime.templating import templates_of
from python_steps.steps.export.files import Planned, edition, from_bytes
from python_steps.steps.export.manifest import rows_by_negatives

POWERS = {3: "1K", 4: "10K", 5: "100K", 6: "1M", 7: "10M", 8: "100M", 9: "1B"}


def plan_card(record: Row, files: Mapping[str, Planned]) -> Planned:
    counts = record["counts"]
    is_vdr = "rows_by_negatives" in counts
    rows = sum(rows_by_negatives(record).values())
    licences = {source["dataset"]: source["licence"] for source in record["sources"] if not source["is_benchmark"]}
    power = int(math.log10(rows))
    front_matter = {
        "license": "other",
        "license_name": "licences-of-the-sources",
        "language": list(counts.get("rows_by_language", ["en"])),
        "task_categories": ["visual-document-retrieval"],
        "size_categories": [f"{POWERS[power]}<n<{POWERS[power + 1]}" if power in POWERS else "n<1K"],
        "tags": ["hard-negatives", "vdrforge"],
        "configs": configs(files),
    }

    def licence_of(source: str) -> str:
        return licences.get(source if source in licences else source.rpartition("_translated_")[0]) or "not stated"

    template = templates_of("python_steps.steps.export", finalize=as_text).get_template("card.md")
    body = template.render(
        **record,
        rows=rows,
        is_vdr=is_vdr,
        layouts=record["settings"]["layouts"] if is_vdr else [],
        licence_of=licence_of,
    )
    return from_bytes(f"---\n{yaml.safe_dump(front_matter, sort_keys=False)}---\n\n{body}".encode())


def configs(files: Mapping[str, Planned]) -> list[Row]:
    """What `load_dataset` opens by the dataset's name. All of a dataset's configs must have one file format."""
    if splits := [name.removeprefix("train/").partition("-")[0] for name in files if name.startswith("train/")]:
        queries = [{"split": split, "path": f"train/{split}-*.parquet"} for split in splits]
        return [
            {"config_name": "default", "data_files": queries, "description": edition(files, "train/")},
            {"config_name": "corpus", "data_files": "corpus/train-*.parquet", "description": edition(files, "corpus/")},
        ]
    pattern = "dataset/data-*.arrow" if "hard_negatives.parquet" in files else "docmatix_ir/train.jsonl"
    return [{"config_name": "default", "data_files": pattern, "description": edition(files, pattern.partition("*")[0])}]


def as_text(value: object) -> str:
    """Markdown for exactly this value, on one line. An underscore inside a word means nothing there."""
    if isinstance(value, int):
        return f"{value:,}"
    return re.sub(r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", " ".join(str(value).split()))
