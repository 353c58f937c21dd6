from python_steps import run_step
from python_steps.steps.evaluate.rank import rank_held_out_pages


def model(dbt, session):
    settings = dbt.ref("settings").filter("len(evaluate) > 0")
    queries = dbt.ref("eval_queries").select("split, id as pair_id, query, positive_page_ids")
    pages = dbt.ref("eval_pages").select("split, page_id, page_key, text")
    return run_step(session, rank_held_out_pages, settings=settings, queries=queries, pages=pages)
