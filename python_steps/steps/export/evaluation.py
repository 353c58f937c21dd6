"""Plans `eval/`: each held-out split as a dataset of its own, in the layout that MTEB reads."""

import pyarrow as pa
import pyarrow.compute as pc

from python_steps.cache import SavedResults
from python_steps.runtime.templating import templates_of
from python_steps.steps.export.corpus import plan_pages, plan_table
from python_steps.steps.export.files import Planned, edition, from_bytes
from python_steps.steps.export.ownership import CARD

# MTEB asks for a split named `test`, so the validation set's files have that name too.
ONLY_FILE = "test-00000-of-00001.parquet"


def plan_evaluation(queries: pa.Table, pages: pa.Table, store: SavedResults) -> dict[str, Planned]:
    card = templates_of("python_steps.steps.export").get_template("eval_card.md")
    files: dict[str, Planned] = {}
    for split in sorted(pc.unique(queries["split"]).to_pylist()):
        asked, searched = (table.filter(pc.field("split") == split) for table in (queries, pages))
        texts = asked.select(["id", "query", "lang", "source_dataset", "written_by"]).rename_columns({"query": "text"})
        files |= plan_pages(searched, store, stem=f"eval/{split}/corpus/test", id_column="id")
        files |= {
            f"eval/{split}/queries/{ONLY_FILE}": plan_table(texts),
            f"eval/{split}/qrels/{ONLY_FILE}": plan_table(relevance(asked)),
        }
        text = card.render(split=split, edition=edition(files, f"eval/{split}/"))
        files[f"eval/{split}/{CARD}"] = from_bytes(text.encode())
    return files


def relevance(queries: pa.Table) -> pa.Table:
    positives = queries["positive_page_ids"].combine_chunks()
    query_ids = queries["id"].take(pc.list_parent_indices(positives))
    return pa.table({"query-id": query_ids, "corpus-id": positives.flatten(), "score": pa.repeat(1, len(query_ids))})
