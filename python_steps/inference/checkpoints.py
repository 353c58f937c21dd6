"""Names a model exactly, without loading it: a Hub id and commit, or a folder and a digest of its files."""

import glob
import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from python_steps.cache import digest, file_key
from python_steps.runtime.errors import BuildError
from python_steps.runtime.hardware import device, fast_dtype
from python_steps.runtime.hub import Result, ask_hub, clear_partial_files

# Enough to tell what kind of model it is.
DESCRIPTIONS = ["*config.json", "config_sentence_transformers.json", "modules.json"]
# transformers takes a file that the Hub failed to send for one that does not exist, so these are fetched first.
ESSENTIALS = ["model.safetensors*", "model-*.safetensors", "tokenizer.json", "chat_template.jinja"]


@dataclass(frozen=True)
class Checkpoint:
    name: str
    revision: str
    trust_remote_code: bool = False

    def __str__(self) -> str:
        return f"{self.name}@{self.revision}"

    def __reduce__(self) -> tuple[Any, ...]:
        """Without `descriptions`: another machine has its own copy of the files."""
        return Checkpoint, (self.name, self.revision, self.trust_remote_code)

    @classmethod
    def parse(cls, pinned: str | None, trust_remote_code: bool = False) -> Self:
        """Reads back the `name@revision` that the settings table holds."""
        name, _, revision = (pinned or "").rpartition("@")
        return cls(name, revision, trust_remote_code)

    @classmethod
    def resolve(cls, requested: str) -> Self:
        """Pins a folder, a Hub id, or `id@revision`. Offline, the Hub's local cache answers."""
        folder = Path(requested).expanduser().absolute()
        if folder.is_dir():
            return cls(str(folder), digest(sorted(file_key(file) for file in folder.rglob("*") if file.is_file())))
        if requested.startswith(("/", ".", "~")):
            raise BuildError(f"There is no model folder {folder}.")
        name, _, revision = requested.partition("@")
        return cls(name, cls(name, revision or "main").descriptions.name)

    def require_unchanged(self) -> None:
        """Or the results of new weights would be cached under the revision of the old ones."""
        if self.is_folder and self.resolve(self.name).revision != self.revision:
            raise BuildError(f"{self.name} has changed since the settings were checked. Run the whole `dbt build`.")

    @property
    def is_folder(self) -> bool:
        return Path(self.name).is_absolute()

    @property
    def is_seq2seq(self) -> bool:
        return bool(self.config().get("is_encoder_decoder"))

    @property
    def is_cross_encoder(self) -> bool:
        """It scores a pair: by a classifier's head, or as sentence-transformers packages rerankers."""
        is_classifier = any("SequenceClassification" in name for name in self.config().get("architectures") or [])
        return is_classifier or bool(self.config("modules.json")) or "rerank" in Path(self.name).name.lower()

    @property
    def reads_images(self) -> bool:
        return "vision_config" in self.config()

    @property
    def hub_options(self) -> dict[str, Any]:
        """What every library's loader is given beside the name."""
        return {"revision": None if self.is_folder else self.revision, "trust_remote_code": self.trust_remote_code}

    def ask_hub(self, call: Callable[[], Result]) -> Result:
        return ask_hub(call, self.name, self.revision, "name a folder that holds the model")

    @cached_property
    def descriptions(self) -> Path:
        """A folder with the model's configuration files."""
        if self.is_folder:
            return Path(self.name)
        from huggingface_hub.utils import disable_progress_bars

        with disable_progress_bars():
            return self.files(DESCRIPTIONS)

    def files(self, patterns: list[str]) -> Path:
        """A folder with the files that match."""
        if self.is_folder:
            return Path(self.name)
        from huggingface_hub import constants, snapshot_download

        clear_partial_files(Path(constants.HF_HUB_CACHE), glob.escape(f"models--{self.name.replace('/', '--')}"))
        return Path(self.ask_hub(lambda: snapshot_download(self.name, revision=self.revision, allow_patterns=patterns)))

    def config(self, name: str = "config.json") -> Any:
        """The content of one configuration file, empty if there is none."""
        path = self.descriptions / name
        return json.loads(path.read_bytes()) if path.is_file() else {}

    def weight_bytes(self) -> int:
        if self.is_folder:
            return sum(path.stat().st_size for path in Path(self.name).glob("*.safetensors"))
        from huggingface_hub import get_cached_repo_tree

        files = get_cached_repo_tree(self.name, revision=self.descriptions.name)
        return sum(file.size for file in files if file.path.endswith(".safetensors") and "/" not in file.path)

    def missing_bytes(self) -> int:
        """Of its weights, what is yet to be downloaded."""
        from huggingface_hub.errors import CachedRepoTreeNotFoundError

        present = sum(path.stat().st_size for path in self.descriptions.glob("*.safetensors"))
        with suppress(CachedRepoTreeNotFoundError):  # offline, where nothing is downloaded
            return max(self.weight_bytes() - present, 0)
        return 0

    def fetch_essentials(self) -> None:
        if self.is_folder:
            return
        from huggingface_hub import errors, is_offline_mode, snapshot_download

        try:  # first without the network, and without its progress bars
            snapshot_download(self.name, revision=self.revision, allow_patterns=ESSENTIALS, local_files_only=True)
        except errors.LocalEntryNotFoundError:
            if not is_offline_mode():
                self.files(ESSENTIALS)

    def through(self, loader: Callable[[], Result]) -> Result:
        """The result of a library's loader, which may download more of the model's files."""
        from transformers.utils import logging

        self.fetch_essentials()
        logging.set_tqdm_hook(lambda bar, arguments, options: bar(*arguments, **options | {"disable": True}))
        return loader() if self.is_folder else self.ask_hub(loader)

    def load(self, kind: Any, **options: Any) -> Any:
        """`kind.from_pretrained` at this revision."""
        from transformers.utils import logging

        logging.set_verbosity_error()
        try:
            return self.through(lambda: kind.from_pretrained(self.name, **self.hub_options, **options))
        except OSError as error:
            raise BuildError(f"{self.name} cannot be loaded: {error}") from error

    def load_model(self, kind: Any) -> Any:
        """The weights on the fastest device, ready for use under `torch.no_grad`."""
        model, report = self.load(kind, dtype=fast_dtype(), output_loading_info=True)
        # transformers fills what it cannot find with random numbers. No adapter uses BERT's pooler.
        if missing := sorted(key for key in report["missing_keys"] if not key.startswith("pooler.")):
            raise BuildError(f"{self.name} is no trained {type(model).__name__}: it has no weights for {missing[0]}.")
        # The weights are not frozen: for a frozen one, torch's attention layer copies it once per token.
        return model.to(device()).eval()
