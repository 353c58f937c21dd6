from python_steps import run_step
from python_steps.export.output import export_docmatix_ir


def model(dbt, session):
    dbt.ref("pair_outcomes")  # so that its tests hold the export back

    settings = dbt.ref("settings")
    questions = dbt.ref("docmatix_questions").order("source_row")
    return run_step(session, export_docmatix_ir, settings=settings, questions=questions)
