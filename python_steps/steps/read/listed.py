"""Chooses the files of each set that is not on this machine."""

from collections.abc import Sequence
from pathlib import Path

from python_steps.cache import Row, digest
from python_steps.steps.read.downloads import HubFile, Wanted, list_files


def listed_files(cache: Path, file_sets: Sequence[Row]) -> list[list[HubFile]]:
    """A corpus that is named by `docid` is thinned only if its questions are on the Hub, where they cannot change."""
    wanted = [Wanted(file_set["repo"], file_set["revision"], file_set["files"]) for file_set in file_sets]
    listings = list_files(cache, wanted)
    chosen = [(one, listings[item][: one["most_files"]]) for one, item in zip(file_sets, wanted, strict=True)]
    questions = {file_set["dataset"]: files for file_set, files in chosen if file_set["content"] == "pairs"}

    def marked(file_set: Row, file: HubFile) -> HubFile:
        if file_set["content"] == "corpus" and "docid" in file_set["read_columns"] and file_set["dataset"] in questions:
            return file._replace(thinned_in=digest(file.repo, file.commit, questions[file_set["dataset"]]))
        return file

    return [[marked(file_set, file) for file in files] for file_set, files in chosen]
