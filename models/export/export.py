from python_steps import run_step
from python_steps.steps.export.output import export_output


def model(dbt, session):
    settings = dbt.ref("built_settings")
    rows = dbt.ref("train_pairs").order("row_idx")
    negatives = dbt.ref("hard_negatives").order("query_row_idx")
    corpus_queries = dbt.ref("corpus_queries").order("row_idx")
    corpus_pages = dbt.ref("corpus_pages").order("source_dataset, document, page, page_id")
    eval_queries = dbt.ref("eval_queries").order("id")
    eval_pages = dbt.ref("eval_pages").order("source_dataset, document, page, page_id")
    questions = dbt.ref("docmatix_questions").order("source_row")
    revisions = dbt.ref("source_revisions")
    searches = dbt.ref("search_audits").order("search")
    counts = dbt.ref("output_counts")
    return run_step(
        session,
        export_output,
        settings=settings,
        rows=rows,
        negatives=negatives,
        corpus_queries=corpus_queries,
        corpus_pages=corpus_pages,
        eval_queries=eval_queries,
        eval_pages=eval_pages,
        questions=questions,
        revisions=revisions,
        searches=searches,
        counts=counts,
    )
