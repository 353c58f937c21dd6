from python_steps import run_step
from python_steps.steps.setup.forecast.machine import survey_machine


def model(dbt, session):
    settings = dbt.ref("settings")
    return run_step(session, survey_machine, settings=settings)
