"""Fetches dataset files from the Hugging Face Hub."""

from pathlib import Path

from python_steps.errors import BuildError


def download(repo: str, revision: str, pattern: str, cache: Path) -> Path:
    """The folder that holds the files of `repo` that match `pattern`."""
    from huggingface_hub import snapshot_download

    try:
        return Path(
            snapshot_download(
                repo, repo_type="dataset", revision=revision, allow_patterns=pattern, cache_dir=cache / "hub"
            )
        )
    except OSError as error:
        raise BuildError(f"{repo} could not be fetched from the Hub. Name a copy in local_repos.\n{error}") from error
