"""Puts the planned files and their manifest in place of our earlier ones, in one step, writing only what changed."""

import os
import sys
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import pyarrow as pa
import xxhash

from python_steps.cache import Row, file_checksum
from python_steps.runtime.folders import clear_drafts, drafting, flush, update
from python_steps.runtime.hardware import cores
from python_steps.runtime.progress import progress_bar
from python_steps.steps.export.files import Planned, edition, from_json
from python_steps.steps.export.ownership import (
    CARD,
    MANIFEST,
    REPORT,
    SPARE_CARD,
    SUPPLEMENT,
    has_our_report,
    is_plain_file,
    read_manifest,
    real_folder,
    require_free,
    require_plain_parents,
    set_aside,
)

MOST_WRITERS = 4

Advance = Callable[[int], None]


class Metered:
    """A file that hashes and counts what is written to it."""

    closed = False

    def __init__(self, file: BinaryIO, advance: Advance) -> None:
        self.file, self.advance, self.hash = file, advance, xxhash.xxh3_128()

    def write(self, content: bytes) -> int:
        self.hash.update(content)
        self.advance(len(content))
        return self.file.write(content)


def publish(output: Path, planned: Mapping[str, Planned], record: Row) -> pa.Table:
    """`record` is the manifest without its list of files, which is returned."""
    output = real_folder(output)
    clear_drafts(output)
    if not (previous := read_manifest(output)):
        require_free(output, MANIFEST)
    listed: dict[str, Row] = previous["files"] if previous else {}
    for name in planned:
        require_plain_parents(output, name)

    present = [name for name in {**listed, **planned} if is_plain_file(output, name)]
    with writers() as threads:
        checksums = dict(zip(present, threads.map(file_checksum, map(output.joinpath, present)), strict=True))
    ours = {name for name, entry in listed.items() if checksums.get(name) == entry["xxh128"]}
    if CARD in planned and os.path.lexists(output / CARD) and CARD not in ours:
        planned = beside_users_card(planned, checksums.get(CARD))

    kept = {name for name in ours & planned.keys() if listed[name]["made_from"] == planned[name].made_from}
    files = {name: listed[name] if name in kept else {} for name in planned}
    if previous != record | {"files": files}:
        new = [name for name in planned if name not in kept]
        # After an error the threads are stopped, then waited for, and only then is the draft removed.
        with (
            drafting(output) as draft,
            writers() as threads,
            progress(sum(planned[name].size for name in new)) as advance,
        ):
            written = threads.map(lambda name: write(draft / name, planned[name], advance), new)
            files |= zip(new, written, strict=True)
            write(draft / MANIFEST, from_json(record | {"files": files}), advance)

            ours |= {name for name in new if checksums.get(name) == files[name]["xxh128"]}
            changed = checksums.keys() & listed.keys() - ours - {CARD}
            for name in sorted({*new} - ours - changed):
                require_free(output, name)
            for name in changed:
                set_aside(output / name)
            outdated = [*sorted(ours - kept), *[REPORT] * has_our_report(output)]
            # The manifest comes first, so that it lists whatever of ours a kill can leave.
            update(output, outdated, draft, [MANIFEST, *new])
    listing = [{"path": str(output / name), **entry} for name, entry in files.items()]
    return pa.Table.from_pylist(listing).select(["path", "bytes", "xxh128"])


def writers() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(min(cores(), MOST_WRITERS))


def beside_users_card(planned: Mapping[str, Planned], checksum: str | None) -> Mapping[str, Planned]:
    """People edit a dataset's card, so theirs keeps its name. The edition then goes into a file of its own."""
    if checksum == planned[CARD].made_from:
        return planned
    print(f"{CARD} is your own, and is left as it is. This build's card is {SPARE_CARD}.", file=sys.stderr)
    supplement = from_json({"dataset_info": {"description": edition(planned, "")}})  # JSON is YAML too
    return {SPARE_CARD if name == CARD else name: file for name, file in planned.items()} | {SUPPLEMENT: supplement}


@contextmanager
def progress(total: int) -> Iterator[Advance]:
    """Counts bytes. Once the block is left, through an error or Ctrl-C, it stops the threads that still count."""
    is_over = False

    def advance(size: int) -> None:
        if is_over:
            raise InterruptedError
        bar.update(min(size, total - bar.n))  # the total is an estimate

    with progress_bar("Exporting", total, "B") as bar:
        try:
            yield advance
        finally:
            is_over = True


def write(path: Path, planned: Planned, advance: Advance) -> Row:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        planned.write(metered := Metered(file, advance))
    flush(path)  # now, while other threads still write, and not one by one at the end
    return {"bytes": path.stat().st_size, "xxh128": metered.hash.hexdigest(), "made_from": planned.made_from}
