from python_steps import run_step
from python_steps.steps.read.files import find_files


def model(dbt, session):
    settings = dbt.ref("settings")
    dbt.ref("correction_faults")  # these two stop a build before its downloads
    dbt.ref("forecast")
    file_sets = dbt.ref("file_sets")
    return run_step(session, find_files, settings=settings, file_sets=file_sets)
