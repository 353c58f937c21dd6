"""Work is paid for once: after a stop, a full disk, a changed setting or new pages."""

import os
import random
import shutil
import subprocess
import time
from pathlib import Path

import duckdb
import psutil
import pytest
from spying import BATCH, Watched, add_pages

pytestmark = pytest.mark.slow

# In the order in which a build meets them. The first page_vectors are the retriever's.
HEAVY = ["own_files", "pdf_pages", "pages", "ocr", "page_vectors", "query_vectors", "rankings"]
HEAVY += ["page_vectors", "clusters", "translations"]


def steps_of(build):
    processes = psutil.process_iter(["environ"])
    return [process for process in processes if (process.info["environ"] or {}).get("VDRFORGE_HOME") == str(build.home)]


def test_a_build_that_is_stopped_in_every_heavy_step_ends_as_an_undisturbed_one(undisturbed, tmp_path):
    build, rng = Watched(tmp_path / "home", "custom"), random.Random(0)
    actions = rng.sample(["kill_all", "kill_dbt", "ctrl_c", "kill_self"] * 3, len(HEAVY))
    for at, (kind, action) in enumerate(zip(HEAVY, actions, strict=True)):
        strike = f"{kind} {rng.randint(BATCH + 1, 2 * BATCH if kind == 'translations' else 3 * BATCH)} {action}"
        build.dbt("build", settings=undisturbed.settings, env=build.spy(strike), succeeds=False)
        assert build.was_struck, (at, strike)
        assert not psutil.wait_procs(steps_of(build), 10)[1]
    build.dbt("build", settings=undisturbed.settings, env=build.spy())

    assert build.exported_files() == undisturbed.exported_files()
    twice = build.computed_twice()
    print(f"computed twice: {dict(twice)} of {dict(undisturbed.work)}")
    assert set(twice) == set(HEAVY)
    assert all(count <= BATCH * HEAVY.count(kind) for kind, count in twice.items())


def test_a_full_disk_is_named_and_loses_nothing(undisturbed, tmp_path):
    """The cache lies on a small disk, and then is copied to one with room."""
    if subprocess.run(["unshare", "-rm", "true"]).returncode:
        pytest.skip("needs a mount namespace")
    build = Watched(tmp_path / "home", "custom")
    (cache := build.home / "cache").mkdir(parents=True)
    size = sum(path.stat().st_size for path in (undisturbed.home / "cache").rglob("*.arrow"))
    script = f'mount -t tmpfs -o size={size // 2} none {cache}; "$@"; status=$?; cp -r {cache} {tmp_path}; exit $status'
    on_small_disk = ["unshare", "-rm", "sh", "-c", script, "sh"]
    log = build.dbt("build", settings=undisturbed.settings, env=build.spy(), prefix=on_small_disk, succeeds=False)
    assert f"The disk of {build.home} is full" in log

    (tmp_path / "cache").replace(cache)
    build.dbt("build", settings=undisturbed.settings, env=build.spy())
    assert build.exported_files() == undisturbed.exported_files()
    assert 0 < build.computed_twice().total() <= BATCH


def test_an_unchanged_build_computes_and_rewrites_nothing(undisturbed):
    def stamps():
        return [(undisturbed.output / name).stat().st_ctime_ns for name in sorted(undisturbed.exported_files())]

    before = stamps()
    assert undisturbed.rebuild(undisturbed.settings) == {}
    assert stamps() == before


def test_margin_and_negatives_call_no_model_and_keep_the_shards(undisturbed, tmp_path):
    build = undisturbed.copy_to(tmp_path / "home")
    [shard] = build.output.glob("dataset/*.arrow")
    before = shard.stat().st_ino
    assert build.rebuild(undisturbed.settings | {"margin": 0.1, "negatives": 2}) == {}
    assert max(len(row["neg_row_idxs"]) for row in build.negatives()) == 2
    assert shard.stat().st_ino == before


def test_ten_new_pages_encode_ten_pages(undisturbed, tmp_path):
    (more := tmp_path / "more").mkdir()
    (more / "pairs.csv").write_text("query,file,page\n")
    add_pages(more, 6, 10)
    settings = undisturbed.settings | {"data": [*undisturbed.settings["data"], more], "translated_queries": 0}
    work = undisturbed.copy_to(tmp_path / "home").rebuild(settings)
    expected = {"own_files": 10, "page_vectors": 10 + 10, "pages": 10, "ocr": 10, "query_vectors": 10, "pdf_pages": 0}
    assert {kind: work[kind] for kind in expected} == expected


def test_damaged_files_are_noticed_and_made_again(undisturbed, tmp_path):
    build = undisturbed.copy_to(tmp_path / "home")
    all_saved = list(build.home.glob("cache/*/*"))
    for path in [*(min(saved.glob("*.arrow")) for saved in all_saved), *build.output.glob("dataset/*.arrow")]:
        content = bytearray(path.read_bytes())
        content[-20] ^= 1
        path.write_bytes(content)
    work = build.rebuild(undisturbed.settings)
    assert work.keys() >= set(HEAVY)
    assert work.total() <= BATCH * len(all_saved)
    assert build.sql("from train_pairs") == undisturbed.sql("from train_pairs")
    assert [row["neg_row_idxs"] for row in build.negatives()] == [
        row["neg_row_idxs"] for row in undisturbed.negatives()
    ]
    assert build.exported_files()[path.relative_to(build.output)] != content


def test_during_a_build_tables_can_be_read_and_a_second_build_is_refused(undisturbed, tmp_path):
    build = undisturbed.copy_to(tmp_path / "home")
    for folder in ("cache/clusters", "custom/tables"):
        shutil.rmtree(build.home / folder)
    with build.start("build", settings=undisturbed.settings, env=build.spy("clusters 1 pause")) as first:
        try:
            while not build.was_struck:
                assert first.poll() is None
                time.sleep(0.1)
            pool = duckdb.read_parquet(str(build.home / "custom/tables/pool.parquet"))
            assert len(pool) == 24
            refusal = build.dbt("build", settings=undisturbed.settings, succeeds=False)
            pruning = subprocess.run(
                [Path(first.args[0]).with_name("vdrforge"), "cache", "--prune", "0"],
                env=os.environ | {"VDRFORGE_HOME": build.home},
                capture_output=True,
                text=True,
            )
        finally:
            Path(f"{build.log}.resume").touch()
        first.communicate()
    assert f"is in use by another build or SQL client (PID {first.pid})" in refusal.strip().splitlines()[-1]
    assert "Traceback" not in refusal
    assert (pruning.returncode, "is in use" in pruning.stderr) == (1, True)
    assert first.returncode == 0
    for mart in (
        "train_pairs",
        "hard_negatives",
        "pair_outcomes",
        "source_counts",
        "language_counts",
        "cluster_counts",
    ):
        assert duckdb.read_parquet(str(build.home / f"custom/tables/{mart}.parquet")).fetchall() == build.sql(
            f"from {mart}"
        )
