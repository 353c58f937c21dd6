from python_steps import run_step
from python_steps.export.output import export_output


def model(dbt, session):
    # A failing test holds back only what is downstream of every model that it reads, hence these refs.
    dbt.ref("pair_outcomes")
    dbt.ref("source_counts")
    dbt.ref("language_counts")
    dbt.ref("cluster_counts")

    settings = dbt.ref("settings")
    rows = dbt.ref("train_pairs").order("row_idx")
    negatives = dbt.ref("hard_negatives").order("query_row_idx")
    questions = dbt.ref("docmatix_questions").order("source_row")
    return run_step(session, export_output, settings=settings, rows=rows, negatives=negatives, questions=questions)
