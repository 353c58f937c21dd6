from python_steps import run_step
from python_steps.steps.setup.forecast.pilot import render_sample


def model(dbt, session):
    settings = dbt.ref("settings")
    pages = dbt.ref("pilot_pages")
    return run_step(session, render_sample, settings=settings, pages=pages)
