from python_steps import run_step
from python_steps.steps.setup.trials import try_translator


def model(dbt, session):
    settings = dbt.ref("trial_settings").filter("translator is not null and 'translator' not in unchecked_models")
    wanted = dbt.ref("trial_languages")
    return run_step(session, try_translator, settings=settings, wanted=wanted)
