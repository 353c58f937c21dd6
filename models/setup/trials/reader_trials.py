from python_steps import run_step
from python_steps.steps.setup.reader_trials import try_readers


def model(dbt, session):
    settings = dbt.ref("trial_settings").filter("coalesce(query_writer, judge) is not null")
    dbt.ref("encoder_faults")  # the quicker trials come first
    return run_step(session, try_readers, settings=settings)
