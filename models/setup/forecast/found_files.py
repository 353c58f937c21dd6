from python_steps import run_step
from python_steps.steps.setup.forecast.inputs import survey_files


def model(dbt, session):
    settings = dbt.ref("settings").filter("len(data) > 0")
    return run_step(session, survey_files, settings=settings)
