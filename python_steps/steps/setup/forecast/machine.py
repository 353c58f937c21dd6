"""What this machine has already: its device, free disk, models and cached results."""

import shutil
from pathlib import Path
from typing import get_args

import pyarrow as pa

from python_steps.cache import Row
from python_steps.cache.usage import count_results, entries
from python_steps.inference.checkpoints import Checkpoint
from python_steps.inference.encoders.families import family_of
from python_steps.runtime.folders import files_in
from python_steps.runtime.hardware import cores, gpu_names, has_cuda
from python_steps.settings import ModelRole, Settings

TEXT, NUMBER, FLAG = pa.string(), pa.int64(), pa.bool_()
MODEL = {"role": TEXT, "model": TEXT, "name": TEXT, "is_served": FLAG, "reads_text": FLAG, "missing_bytes": NUMBER}
FOLDER = {"cache_kind": TEXT, "model": TEXT, "results": NUMBER, "idle_days": pa.float64()}
SCHEMA = pa.schema(
    {
        **dict.fromkeys(["gpus", "home", "model_folder"], TEXT),
        **dict.fromkeys(["cores", "free_bytes", "free_model_bytes", "output_bytes"], NUMBER),
        "is_one_disk": FLAG,
        "models": pa.list_(pa.struct(MODEL)),
        "cache_folders": pa.list_(pa.struct(FOLDER)),
    }
)


def survey_machine(settings: Settings) -> pa.Table:
    from huggingface_hub.constants import HF_HUB_CACHE

    model_folder = next(folder for folder in Path(HF_HUB_CACHE, "any").absolute().parents if folder.exists())
    models = [survey_model(settings, role) for role in get_args(ModelRole) if getattr(settings, role)]
    models += [
        survey_model(settings.retrieving_with(entry), "retriever") | {"role": "evaluate"} for entry in settings.evaluate
    ]
    folders = [
        entry._asdict() | {"cache_kind": entry.folder.parent.name, "results": count_results(entry.folder)}
        for entry in entries(settings.cache)
    ]
    row = {
        "gpus": gpu_names().strip() if has_cuda() else None,
        "cores": cores(),
        "home": str(settings.folder.parent),
        "model_folder": str(model_folder),
        "free_bytes": shutil.disk_usage(settings.folder).free,
        "free_model_bytes": shutil.disk_usage(model_folder).free,
        "output_bytes": sum(path.lstat().st_size for path in files_in(settings.folder / "output")),
        "is_one_disk": model_folder.stat().st_dev == settings.folder.stat().st_dev,
        "models": models,
        "cache_folders": folders,
    }
    return pa.Table.from_pylist([row], SCHEMA)


def survey_model(settings: Settings, role: str) -> Row:
    pinned = getattr(settings, role)
    if getattr(settings, f"{role}_url", None):
        return {"role": role, "model": pinned, "name": pinned, "is_served": True, "missing_bytes": 0}
    checkpoint = Checkpoint.parse(pinned)
    row = {"role": role, "model": pinned, "name": checkpoint.name, "is_served": False}
    if role != "retriever":
        return row | {"missing_bytes": checkpoint.missing_bytes()}
    family = family_of(checkpoint, settings.cache)
    parts = [checkpoint, *map(Checkpoint.parse, filter(None, [family.options.get("base")]))]
    return row | {"reads_text": family.reads_text, "missing_bytes": sum(part.missing_bytes() for part in parts)}
