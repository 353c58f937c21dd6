"""Names a model exactly, without loading it: a Hub id and commit, or a folder and a digest of its files."""

import json
from pathlib import Path
from typing import Any, NamedTuple, Self

from python_steps.cache import digest, file_key
from python_steps.errors import BuildError
from python_steps.hardware import device, fast_dtype


class Checkpoint(NamedTuple):
    name: str
    revision: str

    def __str__(self) -> str:
        return f"{self.name}@{self.revision}"

    @classmethod
    def parse(cls, pinned: str | None) -> Self:
        """Reads back the `name@revision` that the settings table holds."""
        name, _, revision = (pinned or "").rpartition("@")
        return cls(name, revision)

    @classmethod
    def resolve(cls, requested: str, role: str) -> Self:
        """Pins a folder, a Hub id, or `id@revision`. Offline, the Hub's local cache answers."""
        folder = Path(requested).expanduser().absolute()
        if folder.is_dir():
            return cls(str(folder), digest(sorted(file_key(file) for file in folder.rglob("*") if file.is_file())))

        from huggingface_hub import hf_hub_download

        name, _, revision = requested.partition("@")
        try:
            config = hf_hub_download(name, "config.json", revision=revision or None)
        except (OSError, ValueError) as error:
            raise BuildError(f"{role} {requested} is no folder, and the Hub did not serve it:\n{error}") from error
        return cls(name, Path(config).parent.name)

    @property
    def is_folder(self) -> bool:
        return Path(self.name).is_absolute()

    def config(self) -> dict[str, Any]:
        if self.is_folder:
            path = Path(self.name, "config.json")
        else:
            from huggingface_hub import hf_hub_download

            path = Path(hf_hub_download(self.name, "config.json", revision=self.revision))
        if not path.is_file():
            raise BuildError(f"{self.name} holds no config.json, so it is not a model.")
        return json.loads(path.read_bytes())

    def load(self, kind: Any, **options: Any) -> Any:
        """`kind.from_pretrained` at this revision. Code that ships with a model never runs."""
        from transformers.utils import logging

        logging.set_verbosity_error()
        logging.disable_progress_bar()
        revision = None if self.is_folder else self.revision
        return kind.from_pretrained(self.name, revision=revision, trust_remote_code=False, **options)

    def load_model(self, kind: Any) -> Any:
        """The weights on the fastest device, ready for inference."""
        model = self.load(kind, dtype=fast_dtype())
        return model.to(device()).eval().requires_grad_(False)
