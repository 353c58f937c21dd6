"""Tells which language a query or a page is in, with Lingua, which is made for short text."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from python_steps.cache import Row, SavedResults, Worker, digest, fill
from python_steps.runtime.runner import needs
from python_steps.settings import Settings

COLUMNS = {"detected_lang": pa.string(), "lang_fit": pa.float32()}
SCHEMA = pa.schema({"text": pa.string(), "lang": pa.string(), **COLUMNS})
WORD = re.compile(r"[^\s!-@\[-`{-~‘’“”«»¿¡]+")  # noqa: RUF001
LINGUA_CODES = {"no": "nb", "fil": "tl"}


class Attempt(NamedTuple):
    original: str  # for a translation, the English query. Otherwise empty
    text: str
    lang: str  # that it should be in


def detect_languages(cache: Path, attempts: list[Attempt]) -> list[Row]:
    """The likeliest language, and how likely the requested one is beside it: 0 to 1, or null if Lingua lacks it."""
    signature = {"lingua": version("lingua-language-detector"), "word": WORD.pattern, "codes": LINGUA_CODES}
    saved = SavedResults(cache, "languages", signature, COLUMNS)
    fill(saved, {digest(*attempt): attempt for attempt in attempts}, detector, "Detecting languages", "queries")
    return [saved.row(digest(*attempt)) for attempt in attempts]


@needs("texts", SCHEMA)
def languages_of(settings: Settings, texts: pa.Table) -> pa.Table:
    """For each distinct `text` and `lang` of `texts`, the language that it is really in."""
    asked = texts.select(["text", "lang"]).group_by(["text", "lang"]).aggregate([]).to_pylist()
    found = detect_languages(settings.cache, [Attempt("", **row) for row in asked])
    return pa.Table.from_pylist([row | detected for row, detected in zip(asked, found, strict=True)], SCHEMA)


def new_words(attempt: Attempt) -> str:
    """Names are carried over from the English, and in a short query they would outweigh the rest."""
    english = set(WORD.findall(attempt.original.casefold()))
    return " ".join(word for word in WORD.findall(attempt.text) if word.casefold() not in english)


@contextmanager
def detector() -> Iterator[Worker]:
    from lingua import LanguageDetectorBuilder

    lingua = LanguageDetectorBuilder.from_all_languages().build()

    def detect(attempts: list[Attempt]) -> list[Row]:
        results = lingua.compute_language_confidence_values_in_parallel(list(map(new_words, attempts)))
        rows = []
        for attempt, values in zip(attempts, results, strict=True):
            confidence = {value.language.iso_code_639_1.name.lower(): value.value for value in values}
            best, own = (
                max(sorted(confidence), key=confidence.__getitem__),
                LINGUA_CODES.get(attempt.lang, attempt.lang),
            )
            fit = confidence[own] / (confidence[best] or 1) if own in confidence else None
            rows.append({"detected_lang": best if confidence[best] else None, "lang_fit": fit})
        return rows

    yield Worker(detect, 1024)
    lingua.unload_language_models()  # or they would stay for as long as the process
