"""Pins the models that this build will use, and finds out now whether they can run here."""

from typing import Any
from urllib.parse import urlsplit

import pyarrow as pa

from python_steps.inference import vllm
from python_steps.inference.checkpoints import Checkpoint
from python_steps.inference.encoders.families import family_of
from python_steps.inference.encoders.prompts import query_prefix
from python_steps.runtime.errors import BuildError
from python_steps.runtime.hardware import has_cuda, refuse_unusable_gpu
from python_steps.settings import Evaluated, Settings


def resolve_models(settings: Settings, model_sets: pa.Table) -> dict[str, Any]:
    """`name@revision` for each role, or None for one that this build does not use."""
    if settings.model_set is None or (settings.model_set == "gpu" and not settings.ray_address):
        refuse_unusable_gpu("set model_set: cpu for the small models")
    model_set = settings.model_set or ("gpu" if has_cuda() else "cpu")
    [defaults] = (row for row in model_sets.to_pylist() if row["model_set"] == model_set)
    if settings.model_set == "gpu" and not settings.ray_address and not has_cuda():
        raise BuildError(
            "model_set gpu needs a CUDA device, and there is none. Set model_set: cpu for the small models."
        )

    def encoder(role: str, is_used: bool) -> str | None:
        return pin_encoder(settings, role, getattr(settings, role) or defaults[role]) if is_used else None

    translates = bool(settings.translated_queries and settings.languages)
    for role in ("translator", "query_writer", "judge"):
        check_url(settings, role)
    writer = settings.query_writer or defaults["query_writer"]
    return {
        "model_set": model_set,
        "translator": pin_translator(settings, settings.translator or defaults["translator"]) if translates else None,
        "query_writer": pin_writer(settings, writer) if settings.writes_queries else None,
        "judge": settings.judge and pin_chat_model(settings, "judge", settings.judge),
        "page_encoder": encoder("page_encoder", not settings.is_docmatix_alone),
        "retriever": encoder("retriever", not settings.is_docmatix_alone),
        "dense_retriever": encoder("dense_retriever", settings.rebuild_docmatix or settings.find_pages),
        "evaluate": [] if settings.is_docmatix_alone else pin_evaluated(settings),
    }


def pin_evaluated(settings: Settings) -> list[Evaluated]:
    pinned: dict[str, Evaluated] = {}
    for entry in settings.evaluate:
        if (name := entry.name or entry.model) in pinned:
            raise BuildError(f"evaluate names {name} twice. Remove one, or give it a `name` of its own.")
        try:
            model = pin_encoder(settings.retrieving_with(entry), "retriever", entry.model)
        except BuildError as error:
            raise BuildError(f"In the entry {{model: {entry.model}}} of evaluate: {error}") from error
        pinned[name] = entry.model_copy(update={"model": model, "name": name})
    return list(pinned.values())


def pin_encoder(settings: Settings, role: str, name: str) -> str:
    checkpoint = Checkpoint.resolve(name)
    family = family_of(checkpoint, settings.cache)
    if family.reads_text and role != "retriever":
        raise BuildError(f"{role} {checkpoint.name} reads text. Name a model that reads images.")
    check_remote_code(settings, checkpoint)
    query_prefix(settings, role, checkpoint, family)
    return str(checkpoint)


def pin_translator(settings: Settings, name: str | None) -> str:
    if name is None:
        raise BuildError(
            "Name a translator: model_set cpu has none that is good enough to be a default. Give the model's name "
            "on the server at translator_url or, to try the demo's, translator: google/flan-t5-base."
        )
    return pin_chat_model(settings, "translator", name)


def pin_writer(settings: Settings, name: str) -> str:
    pinned = pin_chat_model(settings, "query_writer", name)
    if settings.query_instructions and not settings.query_writer_url and Checkpoint.parse(pinned).is_seq2seq:
        raise BuildError(
            f"The query_writer {name} cannot follow query_instructions. Remove them, or name a chat model."
        )
    return pinned


def pin_chat_model(settings: Settings, role: str, name: str) -> str:
    """Also for the models that take a chat model's place, and run in the step's own process."""
    if getattr(settings, f"{role}_url"):
        return name
    checkpoint = Checkpoint.resolve(name)
    check_remote_code(settings, checkpoint)
    if checkpoint.is_cross_encoder if role == "judge" else checkpoint.is_seq2seq:
        return str(checkpoint)
    if role != "translator" and not checkpoint.reads_images:
        raise BuildError(f"The {role} {checkpoint.name} cannot see pages. Name a chat model that reads images.")
    if not vllm.runs_on_each_card(settings, checkpoint, role):
        vllm.plan(checkpoint, role)
    return str(checkpoint)


def check_remote_code(settings: Settings, checkpoint: Checkpoint) -> None:
    if "auto_map" in checkpoint.config() and not settings.trust_remote_code:
        raise BuildError(
            f"{checkpoint.name} runs Python code from its own repository. "
            "Read that code, then set trust_remote_code: true."
        )


def check_url(settings: Settings, role: str) -> None:
    if (url := getattr(settings, f"{role}_url")) is None:
        return
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.netloc or "@" in parts.netloc or parts.query:
        raise BuildError(
            f"{role}_url must look like http://localhost:8000/v1. A key belongs in the environment variable "
            f"{role.upper()}_API_KEY, since settings are logged and stored."
        )
    if role != "translator" and not getattr(settings, role):
        raise BuildError(f"{role}_url needs {role}: the model's name on that server.")
