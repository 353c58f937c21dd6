from python_steps import run_step
from python_steps.demo.repos import write_demo_repos


def model(dbt, session):
    settings = dbt.ref("settings").filter("demo_data")
    vidore_repos = dbt.ref("vidore_repos")
    return run_step(session, write_demo_repos, settings=settings, vidore_repos=vidore_repos)
