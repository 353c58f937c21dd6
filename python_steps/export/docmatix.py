"""Writes Docmatix-IR's `train.jsonl` in the published layout."""

from pathlib import Path

import duckdb

from python_steps.progress import progress_bar
from python_steps.streams import Stream

LINES = """
    select to_json({
        query_id: query_id,
        query: query,
        positive_passages: [{docid: positive_docid, title: '', text: ''}],
        negative_passages: list_transform(negative_docids, lambda docid: {docid: docid, title: '', text: ''})
    })::varchar
    from questions
"""


def write_docmatix_ir(folder: Path, questions: Stream) -> None:
    """The `questions` come in the order of their lines. With 100 negatives each they exceed memory."""
    folder.mkdir()
    with (
        duckdb.connect() as database,
        (folder / "train.jsonl").open("w", encoding="utf-8", newline="") as file,
        progress_bar("Exporting Docmatix-IR", len(questions), "questions") as bar,
    ):
        for batch in questions:
            lines = database.from_arrow(batch).query("questions", LINES).fetchall()
            file.writelines(line + "\n" for (line,) in lines)
            bar.update(len(batch))
