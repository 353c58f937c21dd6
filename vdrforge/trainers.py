"""An output folder as each trainer takes it. Pages are read from its shards on demand, and never copied."""

from functools import partial
from itertools import cycle, islice
from pathlib import Path
from typing import Any, Literal

import datasets
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

Short = Literal["repeat", "drop"]
Batch = dict[str, list[Any]]


def examples(output: str | Path, negatives: int | None = None, short: Short = "repeat") -> datasets.Dataset:
    """`query`, the row numbers of its `positive` and its `negatives`, and the teacher's `scores`, positive first.

    Trainers need equally many negatives in every row: by default, the most that any row has. A row with none is left
    out, unless none are asked for. One with too few repeats them, or with `short="drop"` is left out too.
    """
    if short not in ("repeat", "drop") or (negatives or 0) < 0:
        raise ValueError(f"short must be 'repeat' or 'drop', and negatives 0 or more, not {short!r} and {negatives}.")
    mined = pq.read_table(Path(output, "hard_negatives.parquet")).to_pylist()
    wanted = max(len(row["neg_row_idxs"]) for row in mined) if negatives is None else negatives
    fewest = wanted if short == "drop" else min(wanted, 1)

    def fitted(values: list[Any]) -> list[Any]:
        return list(islice(cycle(values), wanted))

    rows = [
        {
            "query": query,
            "positive": row["query_row_idx"],
            "negatives": fitted(row["neg_row_idxs"]),
            "scores": [row["positive_score"], *fitted(row["neg_scores"])],
        }
        for query, row in zip(column(output, "query").data["query"].to_pylist(), mined, strict=True)
        if len(row["neg_row_idxs"]) >= fewest
    ]
    if not rows:
        raise ValueError(f"No row of {output} has {fewest} negatives. Ask for fewer.")
    return datasets.Dataset(pa.Table.from_pylist(rows))


def column(output: str | Path, name: str) -> datasets.Dataset:
    return datasets.load_from_disk(Path(output, "dataset")).select_columns(name)


def for_colpali(output: str | Path, negatives: int | None = None, short: Short = "repeat") -> Any:
    """A `ColPaliEngineDataset`. Its `data` holds the `examples`, with their scores."""
    from colpali_engine.data.dataset import ColPaliEngineDataset, Corpus

    rows = examples(output, negatives, short)
    count = len(rows[0]["negatives"])
    return ColPaliEngineDataset(
        rows,
        Corpus(column(output, "positive_image"), doc_column_name="positive_image"),
        pos_target_column_name="positive",
        neg_target_column_name="negatives" if count else None,
        num_negatives=count,
    )


def for_sentence_transformers(
    output: str | Path,
    negatives: int | None = None,
    short: Short = "repeat",
    scores: bool = False,
    pages: Literal["positive_image", "positive_text"] = "positive_image",
) -> datasets.Dataset:
    """The columns `query`, `positive`, `negative_1` and so on, and `scores` for a distillation loss."""
    rows = examples(output, negatives, short).data.table
    columns = {"query": rows["query"], "positive": rows["positive"]}
    for place in range(len(rows["negatives"][0])):
        columns[f"negative_{place + 1}"] = pc.list_element(rows["negatives"], place)
    if scores:
        columns["scores"] = rows["scores"]
    return datasets.Dataset(pa.table(columns)).with_transform(partial(look_up, column(output, pages), pages))


def look_up(corpus: datasets.Dataset, pages: str, batch: Batch) -> Batch:
    return {
        name: corpus[values][pages] if name.startswith(("positive", "negative_")) else values
        for name, values in batch.items()
    }


class TevatronDataset:
    """Stands in for Tevatron's `TrainDataset`, whose loader would copy the images into its own cache."""

    def __init__(self, output: str | Path, data_args: Any, short: Short = "repeat") -> None:
        self.examples = examples(output, data_args.train_group_size - 1, short)
        self.corpus, self.data_args = column(output, "positive_image"), data_args

    def __len__(self) -> int:
        return len(self.examples)

    def __getitem__(self, index: int) -> tuple[tuple[Any, ...], list[tuple[Any, ...]]]:
        """The query, and its positive and negatives, each as (text, image, video, audio)."""
        row = self.examples[index]
        images = self.corpus[[row["positive"], *row["negatives"]]]["positive_image"]
        pages = [(self.data_args.passage_prefix, image.convert("RGB"), None, None) for image in images]
        return (self.data_args.query_prefix + row["query"], None, None, None), pages

    def set_trainer(self, trainer: object) -> None:
        """Tevatron calls this so that its dataset can draw other negatives each epoch. Here they are the best ones."""
