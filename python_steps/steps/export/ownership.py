"""Tells our files in `output/` from the user's. Ours are those that its manifest lists, as long as they match it."""

import json
import os
import sys
from contextlib import suppress
from itertools import count
from pathlib import Path

from python_steps.cache import Row
from python_steps.runtime.errors import BuildError

MANIFEST, CARD, REPORT = "manifest.json", "README.md", "report.html"
SPARE_CARD = "README.generated.md"
SUPPLEMENT = ".huggingface.yaml"  # `datasets` reads it as more of the card's front matter
# The report holds times, so the manifest leaves it out, and it is known by its title.
REPORT_TITLE = b"vdrforge report</title>"


def real_folder(output: Path) -> Path:
    """Where the files go, if `output` is a link."""
    if os.path.lexists(output) and not output.is_dir():
        raise BuildError(f"{output} is no folder, nor a link to one that exists. Make that folder, or move this away.")
    return output.resolve()


def is_plain_file(output: Path, name: str) -> bool:
    """Not reached through a link or `..`, since a manifest can come from anywhere."""
    path = output / name
    return path.is_file() and path.resolve() == path and path.is_relative_to(output)


def read_manifest(output: Path) -> Row | None:
    """None unless it is ours."""
    with suppress(ValueError, TypeError, KeyError, AttributeError):
        manifest = json.loads((output / MANIFEST).read_bytes()) if is_plain_file(output, MANIFEST) else {}
        if manifest["files"] and all(entry["xxh128"] and entry["made_from"] for entry in manifest["files"].values()):
            return manifest
    return None


def has_our_report(output: Path) -> bool:
    if not is_plain_file(output, REPORT):
        return False
    with (output / REPORT).open("rb") as file:
        return REPORT_TITLE in file.read(4096)


def require_free(output: Path, name: str) -> None:
    if os.path.lexists(output / name):
        raise BuildError(
            f"{output / name} is in the way, and is left as it is, since vdrforge did not write it. Move it away, "
            "then run `dbt retry`."
        )


def require_plain_parents(output: Path, name: str) -> None:
    for parent in Path(name).parents:
        if (output / parent).is_symlink() or not (output / parent).is_dir():
            require_free(output, str(parent))


def set_aside(path: Path) -> None:
    """Keep a file of ours that has changed: an edit cannot be told from damage."""
    places = (path.with_name(f"{path.name}.changed-{number}") for number in count(1))
    place = path.rename(next(place for place in places if not os.path.lexists(place)))
    print(f"{path} was edited or damaged since it was exported. It is kept as {place.name}.", file=sys.stderr)
