"""ColPali, ColQwen and their kin through colpali-engine: one vector per token of a page image or a query."""

import re
from collections.abc import Sequence
from typing import Any

from colpali_engine import models
from peft import PeftConfig, load_peft_weights
from PIL import Image
from torch import Tensor

from python_steps.inference.checkpoints import Checkpoint
from python_steps.inference.encoders.constants import COLPALI_AUGMENTATION_TOKENS
from python_steps.inference.encoders.prompts import as_plain_text, fitted
from python_steps.runtime.errors import BuildError

PROCESSORS = {"ColGemma3": "ColGemmaProcessor3", "ColQwen2_5": "ColQwen2_5_Processor"}


class Adapter:
    def __init__(
        self,
        checkpoint: Checkpoint,
        model_class: str,
        base: str | None,
        query_ending: str,
        image_tokens: int | None,
        is_bidirectional: bool = False,
        most_pixels: int | None = None,
    ) -> None:
        """With a `base`, the checkpoint is a LoRA adapter on that."""
        weights = Checkpoint.parse(base, checkpoint.trust_remote_code) if base else checkpoint
        self.model = weights.load_model(getattr(models, model_class))
        if base:
            add_lora(self.model, checkpoint)
        if is_bidirectional:
            self.model.config.get_text_config().is_causal = False
        self.most_pixels = most_pixels
        has_processor = any(checkpoint.descriptions.glob("*processor_config.json"))
        processor_class = getattr(models, PROCESSORS.get(model_class, f"{model_class}Processor"))
        options = {"max_num_visual_tokens": image_tokens} if image_tokens else {}
        self.processor = (checkpoint if has_processor else weights).load(processor_class, **options)
        self.query_suffix = self.processor.query_augmentation_token * COLPALI_AUGMENTATION_TOKENS + query_ending

    def prepare_pages(self, pages: Sequence[Image.Image]) -> Any:
        return self.processor.process_images([fitted(page, self.most_pixels) for page in pages])

    def encode_queries(self, queries: Sequence[str], prefix: str | None) -> list[Tensor]:
        texts = [f"{prefix}{query}{self.query_suffix}" for query in as_plain_text(queries, self.processor.tokenizer)]
        return self.encode_pages(self.processor.process_texts(texts))

    def encode_pages(self, inputs: Any) -> list[Tensor]:
        lengths = inputs["attention_mask"].sum(1).tolist()
        inputs = inputs.to(self.model.device)
        self.model.rope_deltas = None  # Qwen models would carry the last batch's positions into this one
        return list(self.model(**inputs)[inputs["attention_mask"].bool()].split(lengths))


def add_lora(model: Any, checkpoint: Checkpoint) -> None:
    """Loads the adapter apart from its base, since each has its own revision, and sees that all of it arrives.

    Published adapters name their layers as transformers 4 did. One that no longer matches is skipped silently.
    """
    folder = str(checkpoint.files(["adapter_*"]))
    renamings = {r"^base_model\.model\.": "", **getattr(model, "_checkpoint_conversion_mapping", {})}
    weights = {}
    for key, tensor in load_peft_weights(folder, device="cpu").items():
        for old, new in renamings.items():
            key = re.sub(old, new, key)
        weights[key] = tensor
    report = model.load_adapter(peft_config=PeftConfig.from_pretrained(folder), adapter_state_dict=weights)
    if report.unexpected_keys:
        raise BuildError(f"{checkpoint.name} does not fit its base model, which has no {min(report.unexpected_keys)}.")
    model.to(model.device).eval()
