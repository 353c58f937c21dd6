from python_steps import run_step
from python_steps.steps.read.corrections import read_corrections


def model(dbt, session):
    settings = dbt.ref("settings").filter("corrections is not null and not starts_with(target, 'docmatix_ir')")
    return run_step(session, read_corrections, settings=settings)
