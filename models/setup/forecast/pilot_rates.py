from python_steps import run_step
from python_steps.steps.setup.forecast.pilot import time_steps


def model(dbt, session):
    settings = dbt.ref("trial_settings")
    dbt.ref("model_rates")  # a model is tried before it is timed
    pages = dbt.ref("pilot_work").order("place")
    styles = dbt.ref("query_styles").order("style").limit(3)
    return run_step(session, time_steps, settings=settings, pages=pages, styles=styles)
