"""No selection of models publishes tables that other settings, inputs or code made."""

import shutil
from pathlib import Path

import pytest
import yaml
from builds import PROJECT, Build

from python_steps.demo.pages import Author
from python_steps.runtime.errors import BuildError
from python_steps.steps.setup.project_vars import check_vars
from vdrforge.init import init_project

NO_TESTS = ("--indirect-selection", "empty")
OWN_MODEL = "select * from {{ ref('model_sets') }} where {{ var('my_switch') }}"
OWN_FILTER = """
    -- depends_on: {{ ref('mine_only') }}
    select pair_id, 'banned_word' as outcome, word as detail
    from {{ ref('pool') }} inner join {{ ref('banned') }} on contains(query, word)
"""


def edit_project(project, change):
    content = yaml.safe_load((project / "dbt_project.yml").read_text())
    change(content)
    (project / "dbt_project.yml").write_text(yaml.safe_dump(content))


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    """A build in a project of the user's, which has a var, a seed, an ephemeral model and a filter of its own."""
    folder = tmp_path_factory.mktemp("subsets")
    init_project(project := folder / "project")
    (project / "models" / "mine_only.sql").write_text("{{ config(materialized='ephemeral') }}" + OWN_MODEL)
    (project / "models" / "my_filter.sql").write_text(OWN_FILTER)
    (project / "seeds").mkdir()
    (project / "seeds" / "banned.csv").write_text("word\nnever\n")
    edit_project(project, lambda content: content["vars"].update(my_switch=True, filters=["my_filter"]))

    (data := folder / "data").mkdir()
    for at, page in enumerate(Author(seed=2).pages(3)):
        page.canvas.to_image().save(data / f"{at}.png")
    rows = ["Who won?,0.png,", '"In 2019, which grew?",0.png,the secret', "What fell?,1.png,rain", "Why?,2.png,wind"]
    (data / "pairs.csv").write_text("\n".join(["query,file,text", *rows]))
    (folder / "test.csv").write_text("query\nWho lost?\n")
    build = Build(folder / "home", "custom", project)
    build.settings = {"data": [data], "benchmarks": [folder / "test.csv"], "model_set": "cpu", "ocr": False}
    build.dbt("build", settings=build.settings)
    return build


@pytest.fixture
def build(whole, tmp_path):
    copy = whole.copy_to(tmp_path / "home")
    copy.settings = whole.settings
    return copy


@pytest.fixture
def changed(whole):
    """Adds text to a file of the project, for one test."""
    before = {}

    def change(name, text):
        before[whole.project / name] = (whole.project / name).read_text()
        (whole.project / name).write_text(before[whole.project / name] + text)

    yield change
    for path, text in before.items():
        path.write_text(text)


def refusal(build, *command, **options):
    before = build.exported_files(), (build.output / "report.html").read_bytes()
    log = build.dbt(*command, succeeds=False, **options)
    assert (build.exported_files(), (build.output / "report.html").read_bytes()) == before
    assert f"Run the whole `dbt build --target {build.target}`" in log
    return log


@pytest.mark.slow
def test_a_new_benchmark_is_applied_in_full_or_nothing_is_published(build, tmp_path):
    (tmp_path / "new.csv").write_text("query\nin 2019 – which grew\n", "utf-8")
    settings = build.settings | {"benchmarks": [tmp_path / "new.csv"]}
    assert " is older than " in refusal(build, "build", "--select", "setup", "clean+", settings=settings)

    assert "the secret" in build.dataset()["positive_text"]
    build.dbt("build", settings=settings)
    assert sorted(build.dataset()["query"]) == ["What fell?", "Who won?", "Why?"]
    assert build.sql("select text from page_texts order by text") == [("",), ("rain",), ("wind",)]
    assert build.sql("select benchmark_query from report_leaks") == [("in 2019 – which grew",)]
    published = b"".join(build.exported_files().values())
    for hidden in (tmp_path.parent, "the secret", "which grew", "Who lost?"):
        assert str(hidden).encode() not in published


def test_the_export_alone_needs_no_vars(build):
    shutil.rmtree(build.output)
    build.dbt("build", "--select", "export", "report")
    assert len(build.dataset()) == 4
    assert (build.output / "report.html").exists()


@pytest.mark.slow
def test_a_selection_with_all_that_follows_it_is_published(build):
    shutil.rmtree(build.output)
    build.dbt("build", "--select", "mine+", "--threads", "4", settings=build.settings)
    assert len(build.dataset()) == 4


@pytest.mark.slow
@pytest.mark.parametrize("selected", ["export", "report"])
def test_vars_that_the_selection_would_ignore_are_refused(build, selected):
    log = refusal(build, "run", "--select", selected, settings=build.settings | {"benchmarks": ["vidore"]})
    assert "would ignore --vars, since the tables were built with another value of benchmarks" in log


@pytest.mark.slow
def test_a_setting_that_changed_in_the_project_file_is_refused(build, changed):
    changed("dbt_project.yml", "  margin: 0.1\n")  # vars come last
    assert "another value of margin" in refusal(build, "run", "--select", "export")


@pytest.mark.slow
@pytest.mark.parametrize("excluded", ["clean_pairs.sql", "export.py"])
def test_no_model_can_be_left_out(build, excluded):
    log = refusal(build, "run", "--exclude", excluded, settings=build.settings)
    assert f"since {Path(excluded).stem} is older than" in log


@pytest.mark.slow
def test_a_changed_seed_is_refused_whether_it_was_loaded_or_not(build, changed):
    changed("seeds/banned.csv", "ever\n")
    assert "from seeds/banned.csv as it is" in refusal(build, "run", "--select", "export")
    assert "is older than banned" in refusal(build, "build", "--select", "banned", "export", *NO_TESTS)


def test_empty_is_refused_and_leaves_the_marts(build):
    assert "--empty would replace the tables" in build.dbt("build", "--empty", succeeds=False)
    assert len(build.table("train_pairs")) == 4


@pytest.mark.slow
def test_a_mart_builds_with_all_before_it_on_a_fresh_target(whole, tmp_path):
    fresh = Build(tmp_path, "custom", whole.project).with_cache_of(whole)
    assert "Done. Models and seeds built:" in fresh.dbt("build", "--select", "+train_pairs", settings=whole.settings)
    assert fresh.table("train_pairs") == whole.table("train_pairs")


@pytest.mark.slow
def test_a_failed_build_holds_back_the_export_until_it_is_retried(build, tmp_path):
    data = shutil.copytree(build.settings["data"][0], tmp_path / "data")
    (data / "pairs.csv").write_text("query,file,page\nWho won?,0.png,3-4\n")
    settings = build.settings | {"data": [data]}
    build.dbt("build", settings=settings, succeeds=False)
    refusal(build, "run", "--select", "export", "--target-path", tmp_path / "other")
    (data / "pairs.csv").write_text("query,file\nWho won?,0.png\n")
    build.dbt("retry")
    assert build.dataset()["query"] == ["Who won?"]


@pytest.mark.slow
def test_a_changed_input_is_refused_whether_it_was_read_or_not(build, tmp_path):
    (benchmark := tmp_path / "new.csv").write_text("query\nWho lost?\n")
    build.dbt("run", settings=build.settings | {"benchmarks": [benchmark]})
    benchmark.write_text("query\nWhy?\n")
    assert f"{benchmark} has changed since it was read" in refusal(build, "run", "--select", "clean+")
    assert "is older than source_files" in refusal(build, "run", "--select", "source_files", "export")


@pytest.mark.slow
def test_the_target_docmatix_ir_refuses_stale_tables_too(demo, tmp_path):
    build = Build(tmp_path, "docmatix_ir").with_cache_of(demo)
    copy = {"HuggingFaceM4/Docmatix": demo.home / "demo/sources/HuggingFaceM4/Docmatix"}
    settings = {"model_set": "cpu", "docmatix_depth": 3, "local_repos": copy}
    build.dbt("build", settings=settings)
    build.dbt("build", "--select", "export")
    log = refusal(build, "run", "--select", "setup", "docmatix+", settings=settings | {"docmatix_depth": 1})
    assert " is older than " in log


@pytest.mark.slow
def test_a_misspelt_var_stops_the_build(build, changed):
    changed("dbt_project.yml", "  benchmark: [vidore]\n")
    assert "Did you mean benchmarks?" in build.dbt("run", "--select", "setup", settings=build.settings, succeeds=False)


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        (lambda vars: vars.update(margn=1), "no setting 'margn'. Did you mean margin.*under vars,"),
        (lambda vars: vars.update(vdrforge={"Negatives": 1}), "Did you mean negatives"),
        (lambda vars: vars.update(vdrforg={"negatives": 1}), "no setting 'vdrforg'"),
        (lambda vars: vars.update(database="elsewhere"), "no setting 'database'"),
        (lambda vars: vars.update(targets={"vdr_500k": {"cluster": 3}}), "Did you mean clusters.*targets.vdr_500k"),
        (lambda vars: vars.update(targets={"costum": {"margin": 1}}), "no target 'costum'. Did you mean custom"),
        (lambda vars: vars.update(targets={"margin": 1}), "no target 'margin'"),
        (lambda vars: vars.update(margin=1, vdrforge={"negatives": 1}), None),
        (lambda vars: vars.update(my_switch=True, a_package={"its_own": 1}), None),
        (lambda vars: vars.update(targets={"custom": {"margin": 1}}), None),
    ],
)
def test_a_var_is_refused_unless_something_reads_it(tmp_path, change, fault):
    shutil.copy(PROJECT / "dbt_project.yml", tmp_path)
    edit_project(tmp_path, lambda content: change(content["vars"]))
    for folder in ("models/own", "dbt_packages/a_package"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "models/own/model.sql").write_text(OWN_MODEL)
    if fault:
        with pytest.raises(BuildError, match=fault):
            check_vars("{}", tmp_path, PROJECT)
    else:
        check_vars("{}", tmp_path, PROJECT)
