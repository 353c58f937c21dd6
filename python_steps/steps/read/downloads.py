"""Lists and downloads dataset files from the Hugging Face Hub, into `<cache>/hub`."""

import os
import shutil
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from functools import partial
from pathlib import Path, PurePosixPath
from threading import Event
from typing import NamedTuple

import pyarrow as pa

from python_steps.cache import Row, SavedResults, digest, each_in_threads, fill
from python_steps.runtime.errors import BuildError
from python_steps.runtime.hub import Result, ask_hub, clear_partial_files
from python_steps.runtime.progress import progress_bar
from python_steps.steps.read.thinning import MOST_KEPT, thin, thinned_copy

PARALLEL_DOWNLOADS = 8


class Wanted(NamedTuple):
    repo: str
    revision: str
    pattern: str | None  # None for all files, at any depth


class HubFile(NamedTuple):
    repo: str
    commit: str
    name: str
    size: int
    thinned_in: str = ""  # the folder of `<cache>/thinned` that holds a copy in its place

    @property
    def disk_size(self) -> int:
        return round(self.size * MOST_KEPT) if self.thinned_in else self.size

    def thinned_folder(self, cache: Path) -> Path:
        return cache / "thinned" / self.thinned_in

    def cached(self, cache: Path) -> Path | None:
        from huggingface_hub import try_to_load_from_cache

        if self.thinned_in and (copy := thinned_copy(self.thinned_folder(cache), self.name)):
            return copy
        path = try_to_load_from_cache(self.repo, self.name, cache / "hub", self.commit, "dataset")
        if not isinstance(path, str):
            return None
        if Path(path).stat().st_size != self.size:  # damaged, and the client would not notice
            Path(path).resolve().unlink()
            return None
        os.utime(cache / "hub")  # pruning goes by this
        return Path(path)


Visit = Callable[[HubFile, Path], object]


def ask_for_dataset(call: Callable[[], Result], repo: str, revision: str, stop: Event | None = None) -> Result:
    return ask_hub(call, repo, revision, "name a copy in local_repos", stop)


def list_files(cache: Path, wanted: Iterable[Wanted]) -> dict[Wanted, list[HubFile]]:
    """The matching files in name order. Revisions are pinned, so a later build need not ask again."""
    keys = {digest(*item): item for item in wanted}
    columns = {"commit": pa.string(), "names": pa.list_(pa.string()), "sizes": pa.list_(pa.int64())}
    saved = SavedResults(cache, "hub_listings", {"format": 1}, columns)
    fill(saved, keys, partial(each_in_threads, list_repo, 4), "Listing repositories", "listings")
    return {
        item: [
            HubFile(item.repo, saved.value(key, "commit"), name, size)
            for name, size in zip(saved.value(key, "names"), saved.value(key, "sizes"), strict=True)
        ]
        for key, item in keys.items()
    }


def pinned_commit(repo: str, revision: str) -> str:
    from huggingface_hub import HfApi

    return str(ask_for_dataset(lambda: HfApi().dataset_info(repo, revision=revision), repo, revision).sha)


def list_repo(wanted: Wanted) -> Row:
    from huggingface_hub import HfApi, RepoFile

    commit = pinned_commit(wanted.repo, wanted.revision)
    tree = partial(HfApi().list_repo_tree, wanted.repo, recursive=True, revision=commit, repo_type="dataset")
    sizes = {
        file.path: file.size
        for file in ask_for_dataset(lambda: list(tree()), wanted.repo, wanted.revision)
        if isinstance(file, RepoFile) and matches(file.path, wanted.pattern)
    }
    if wanted.pattern and not sizes:
        raise BuildError(f"{wanted.repo} has no file like {wanted.pattern} at revision {wanted.revision}.")
    return {"commit": commit, "names": sorted(sizes), "sizes": [sizes[name] for name in sorted(sizes)]}


def matches(name: str, pattern: str | None) -> bool:
    return not pattern or PurePosixPath("/", name).match(f"/{pattern}")


def check_downloads(cache: Path, files: Sequence[HubFile]) -> None:
    """Fail now if a repository is closed to this user, or the files will not fit."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_url

    clear_partial_files(cache / "hub")
    missing = [file for file in files if not file.cached(cache)]
    needed, free = sum(file.disk_size for file in missing), shutil.disk_usage(cache).free
    if needed > free:
        raise BuildError(
            f"The sources need {needed / 1e9:,.1f} GB more in {cache / 'hub'}, where {free / 1e9:,.1f} GB are free. "
            "Point VDRFORGE_HOME at a larger disk, name copies in local_repos, or set max_source_files for a trial."
        )
    # A gated repository lists its files for anyone.
    for file in {file.repo: file for file in missing}.values():
        url = hf_hub_url(file.repo, file.name, repo_type="dataset", revision=file.commit)
        ask_for_dataset(partial(get_hf_file_metadata, url), file.repo, file.commit)


def download(
    cache: Path,
    files: Sequence[HubFile],
    check: Visit,
    meanwhile: Visit = lambda *_: None,
    named: frozenset[str] = frozenset(),
) -> dict[HubFile, Path]:
    """Where each file is. `check` sees each one as it arrives, and an error ends the downloads.

    `meanwhile` is given the files that are there, one at a time, for as long as others are still to come.
    `named` are the ids whose images a thinned shard keeps.
    """
    from huggingface_hub import hf_hub_download
    from huggingface_hub.utils import disable_progress_bars

    stop = Event()

    def fetch(file: HubFile) -> Path:
        def transfer() -> str:
            return hf_hub_download(
                file.repo, file.name, repo_type="dataset", revision=file.commit, cache_dir=cache / "hub"
            )

        cached = file.cached(cache)
        path = cached or Path(ask_for_dataset(transfer, file.repo, file.commit, stop))
        check(file, path)
        if file.thinned_in and not cached:
            whole, path = path, thin(path, named, file.thinned_folder(cache))
            whole.resolve().unlink()
        bar.update(file.size)
        return path

    threads = ThreadPoolExecutor(PARALLEL_DOWNLOADS)
    try:
        with disable_progress_bars(), progress_bar("Downloading", sum(file.size for file in files), "B") as bar:
            futures = {threads.submit(fetch, file): file for file in files}
            pending, arrived = set(futures), deque[Future[Path]]()
            while pending:
                done, pending = wait(pending, 0 if arrived else None, FIRST_COMPLETED)
                arrived += (future for future in done if future.result())
                if pending:
                    future = arrived.popleft()
                    meanwhile(futures[future], future.result())
    finally:
        stop.set()
        threads.shutdown(cancel_futures=True)
    return {file: future.result() for future, file in futures.items()}
