"""The report's step: one HTML file, placed in `output/` as a whole, and the folder of its pages."""

import json

import pyarrow as pa
from markupsafe import Markup

from python_steps.cache import Row, digest
from python_steps.pages.locations import locations
from python_steps.runtime.folders import drafting, flush
from python_steps.runtime.templating import templates_of
from python_steps.runtime.timings import timings
from python_steps.settings import Settings
from python_steps.steps.export.manifest import rows_by_negatives
from python_steps.steps.export.ownership import (
    MANIFEST,
    REPORT,
    has_our_report,
    real_folder,
    require_free,
    require_plain_parents,
)
from python_steps.steps.report.page_files import FOLDER, remove_others, write_pictures, write_texts

LONGEST_TEXT, LONGEST_QUERY = 400, 2000


def write_report(settings: Settings, content: pa.Table, pages: pa.Table) -> pa.Table:
    output = real_folder(settings.folder / "output")
    if not has_our_report(output):
        require_free(output, REPORT)
    require_plain_parents(output, f"{FOLDER}/any")
    (folder := output / FOLDER).mkdir(exist_ok=True)
    files = write_pictures(folder, settings.cache, locations(pages))
    files += write_texts(folder, dict(zip(pages["page_id"].to_pylist(), pages["text"].to_pylist(), strict=True)))

    sections = {section: rows or [] for section, rows in content.to_pylist()[0].items()}
    manifest = json.loads((output / MANIFEST).read_bytes())
    environment = templates_of("python_steps.steps.report", autoescape=True, finalize=shortened)
    environment.filters |= {"count": "{:,}".format, "percent": "{:.0%}".format, "duration": duration}
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    html = environment.get_template("report.html").render(
        content=sections,
        manifest=manifest,
        by_negatives=rows_by_negatives(manifest),
        times=timings(settings.folder / "steps"),
        data=for_scripts(sections, pages),
    )
    with drafting(output) as draft:
        size = (draft / REPORT).write_bytes(html.encode())
        flush(draft / REPORT)
        (draft / REPORT).replace(output / REPORT)
    remove_others(folder, files)
    return pa.table({"path": [str(output / REPORT)], "bytes": [size]})


def for_scripts(sections: Row, pages: pa.Table) -> Row:
    """What the browser draws by itself, as there is too much of it for HTML."""
    places = pages.select(["page_id", "source_dataset", "document", "page"]).to_pylist()
    corrections = sections.get("corrections")
    return {
        "folder": FOLDER,
        "rows": [row | {"query": row["query"][:LONGEST_QUERY]} for row in sections["examples"]],
        "places": {place.pop("page_id"): list(place.values()) for place in places},
        "corrections": corrections,
        "version": digest(corrections),
    }


def shortened(value: object) -> object:
    is_long_text = isinstance(value, str) and not isinstance(value, Markup) and len(value) > LONGEST_TEXT
    return f"{str(value)[:LONGEST_TEXT]}…" if is_long_text else value


def duration(seconds: float) -> str:
    if seconds < 120:
        return f"{seconds:.1f} s"
    return f"{seconds / 60:.0f} min" if seconds < 7200 else f"{seconds / 3600:.1f} h"
