from python_steps import run_step
from python_steps.steps.setup.trials import try_encoders


def model(dbt, session):
    settings = dbt.ref("trial_settings")
    return run_step(session, try_encoders, settings=settings)
