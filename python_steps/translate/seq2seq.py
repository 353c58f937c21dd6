"""Translates in this process, with an instruction-tuned encoder-decoder model such as Flan-T5."""

from collections.abc import Iterator
from contextlib import contextmanager

from python_steps.cache import Row, Worker
from python_steps.checkpoints import Checkpoint

PROMPT = "translate English to {language}: {query}"
MOST_TOKENS = 256
RECIPE = {"prompt": PROMPT, "most_tokens": MOST_TOKENS}


@contextmanager
def translator(checkpoint: Checkpoint) -> Iterator[Worker]:
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    model, tokenizer = checkpoint.load_model(AutoModelForSeq2SeqLM), checkpoint.load(AutoTokenizer)

    def translate(items: list[tuple[str, str]]) -> list[Row]:
        prompts = [PROMPT.format(query=query, language=language) for query, language in items]
        inputs = tokenizer(prompts, padding=True, truncation=True, max_length=MOST_TOKENS, return_tensors="pt")
        lengths = inputs["attention_mask"].sum(1).tolist()
        # Past this a model is repeating itself. It is each item's own limit, whatever shares its batch.
        limits = [min(3 * length, MOST_TOKENS) for length in lengths]
        outputs = model.generate(**inputs.to(model.device), max_new_tokens=max(limits), do_sample=False, num_beams=1)
        rows = []
        for output, length, limit in zip(outputs.tolist(), lengths, limits, strict=True):
            tokens = output[1 : 1 + limit]
            rows.append(
                {
                    "translation": tokenizer.decode(tokens, skip_special_tokens=True),
                    "is_cut_off": length == MOST_TOKENS or tokenizer.eos_token_id not in tokens,
                }
            )
        return rows

    yield Worker(translate, 32)
