from python_steps import run_step
from python_steps.steps.setup.forecast.inputs import survey_shards


def model(dbt, session):
    settings = dbt.ref("settings")
    file_sets = dbt.ref("file_sets").filter("files is not null and content not in ('own_benchmark', 'own_documents')")
    return run_step(session, survey_shards, settings=settings, file_sets=file_sets)
