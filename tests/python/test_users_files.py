"""Whatever the user keeps in or beside `output/` survives an export, also one that is killed."""

import json
import os
import shutil
import subprocess
import sys
from itertools import count
from pathlib import Path
from unittest.mock import ANY

import pytest

from python_steps.runtime import folders
from python_steps.runtime.errors import BuildError
from python_steps.steps.export.files import from_bytes
from python_steps.steps.export.publish import publish

OLD = {"README.md": b"old card", "dataset/a": b"same", "dataset/b": b"old b", "gone/c": b"old c"}
NEW = {"README.md": b"new card", "dataset/a": b"same", "dataset/b": b"new b", "added/d": b"new d"}
REPORT = b"<title>custom - vdrforge report</title>"


def export(output, contents):
    publish(output, {name: from_bytes(content) for name, content in contents.items()}, {})


def tree(root):
    """Each file's bytes, each link's target, and None for each empty folder."""
    found = {}
    for path in root.rglob("*"):
        if path.is_symlink() or path.is_file():
            found[str(path.relative_to(root))] = path.readlink() if path.is_symlink() else path.read_bytes()
        elif not any(path.iterdir()):
            found[str(path.relative_to(root))] = None
    found.pop("manifest.json", None)
    return found


def furnish(output):
    """Adds files of the user's to an export, and returns them."""
    before = tree(output)
    for name in ("LICENSE", ".git/objects/ab/cdef", "dataset/notes.txt", ".output.draft/x", "locked/in"):
        (output / name).parent.mkdir(parents=True, exist_ok=True)
        (output / name).write_text(name)
    (output / "empty").mkdir()
    (output / "locked").chmod(0o555)
    (output / "to_a_folder").symlink_to(".git")
    (output / "to_nothing").symlink_to("nowhere")
    return {name: content for name, content in tree(output).items() if name not in before}


@pytest.fixture
def output(tmp_path):
    export(folder := tmp_path / "home" / "output", OLD)
    return folder


@pytest.fixture(params=["swap", "no swap", "no links"])
def file_system(request, monkeypatch):
    def refuse(*_):
        raise PermissionError

    if request.param == "no swap":
        monkeypatch.setattr(folders, "swap", lambda *_: False)
    if request.param == "no links":
        monkeypatch.setattr(os, "link", refuse)
    return request.param


def test_only_our_outdated_files_go(output, file_system):
    theirs = furnish(output)
    (output / "report.html").write_bytes(REPORT)
    for name in ("output.draft", "output.previous", ".output.abcd1234", "report.draft"):
        (output.parent / name).mkdir()
        (output.parent / name / "draft").write_text(name)
    beside = {name: content for name, content in tree(output.parent).items() if not name.startswith("output/")}
    inodes = [path.stat().st_ino for path in (output, output / ".git", output / "dataset/a")]

    export(output, NEW)
    assert tree(output) == NEW | theirs
    assert {name: content for name, content in tree(output.parent).items() if not name.startswith("output/")} == beside
    assert [path.stat().st_ino for path in (output, output / ".git", output / "dataset/a")] == inodes


def export_and_die(output, at):
    """Whether the export was killed, which happens before its change number `at` to any file or folder."""
    changes = {"os.rename", "os.remove", "os.rmdir", "os.link", "os.mkdir", "os.symlink", "ctypes.dlsym", "open"}
    if not (child := os.fork()):
        seen = count()
        sys.addaudithook(lambda event, _: event in changes and next(seen) == at and os._exit(9))
        try:
            export(output, NEW)
            os._exit(0)
        finally:
            os._exit(1)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert status in (0, 9)
    return status == 9


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_kill_at_any_moment_loses_nothing_and_mixes_nothing(tmp_path, file_system, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: None)
    left = []
    for at in count():
        export(output := tmp_path / str(at) / "output", OLD)
        theirs = furnish(output)
        if not export_and_die(output, at):
            break
        found = {name: content for name, content in tree(output).items() if content or name in theirs}
        assert found.items() >= theirs.items()
        left.append(ours := {name: content for name, content in found.items() if name not in theirs})
        if file_system == "swap":
            assert ours in (OLD, NEW)
            assert json.loads((output / "manifest.json").read_bytes())["files"].keys() == ours.keys()
        assert ours.items() <= OLD.items() or ours.items() <= NEW.items()

        (output / "LICENSE").unlink()
        export(output, NEW)
        found = {name: content for name, content in tree(output).items() if content or name in theirs}
        assert found | {"LICENSE": b"LICENSE"} == NEW | theirs
        assert "LICENSE" not in found
        assert not any(content for name, content in tree(output.parent).items() if not name.startswith("output/"))
    assert OLD in left and NEW in left


@pytest.mark.parametrize("before_swap", [1, 2])
def test_a_file_that_is_written_during_the_swap_survives(output, monkeypatch, before_swap):
    swap, calls = folders.swap, count(1)

    def write_and_swap(*paths):
        if next(calls) == before_swap:
            (output / "late").write_text("late")
        return swap(*paths)

    monkeypatch.setattr(folders, "swap", write_and_swap)
    export(output, NEW)
    assert tree(output) == NEW | {"late": b"late"}


def test_the_output_may_be_a_link(tmp_path):
    (disk := tmp_path / "disk" / "data").mkdir(parents=True)
    (output := tmp_path / "output").symlink_to(disk)
    export(output, OLD)
    export(output, NEW)
    assert (output.readlink(), *disk.parent.iterdir()) == (disk, disk)
    assert tree(disk) == NEW

    shutil.rmtree(disk.parent)
    with pytest.raises(BuildError, match="nor a link to one that exists"):
        export(output, NEW)


@pytest.mark.parametrize("mounted", ["output", "output/disk"])
def test_a_mount_point_stays_in_place(tmp_path, mounted):
    if subprocess.run(["unshare", "-rm", "true"]).returncode:
        pytest.skip("needs a mount namespace")
    (tmp_path / mounted).mkdir(parents=True)
    code = f"""
from test_users_files import *
Path("{mounted}/theirs").write_text("theirs")
export(Path("output").absolute(), OLD)
export(Path("output").absolute(), NEW)
assert tree(Path("output")) == NEW | {{"{mounted}/theirs".removeprefix("output/"): b"theirs"}}
assert os.listdir() == ["output"]"""
    command = ["unshare", "-rm", "sh", "-c", f'mount -t tmpfs none {mounted} && "$@"', "sh", sys.executable, "-c", code]
    path = os.pathsep.join([str(Path(__file__).parent), str(Path(__file__).parents[2])])
    subprocess.run(command, cwd=tmp_path, env=os.environ | {"PYTHONPATH": path}, check=True)


def test_an_edited_card_keeps_its_name_until_it_is_deleted(output):
    (output / "README.md").write_bytes(b"my card")
    for _ in range(2):
        export(output, NEW)
        theirs = {"README.md": b"my card", "README.generated.md": b"new card", ".huggingface.yaml": ANY}
        assert tree(output) == NEW | theirs
    (output / "README.md").unlink()
    export(output, NEW)
    assert tree(output) == NEW


def test_edited_files_are_set_aside_and_a_report_of_the_users_stays(output):
    for name in ("dataset/b", "dataset/b.changed-1", "gone/c", "report.html"):
        (output / name).write_text(name)
    export(output, NEW)
    assert tree(output) == NEW | {
        "dataset/b.changed-1": b"dataset/b.changed-1",
        "dataset/b.changed-2": b"dataset/b",
        "gone/c.changed-1": b"gone/c",
        "report.html": b"report.html",
    }


@pytest.mark.parametrize("name", ["added", "added/d", "added/d/inside", "manifest.json"])
@pytest.mark.parametrize("is_link", [False, True])
def test_anything_else_at_a_name_that_is_needed_stops_the_export(output, tmp_path, name, is_link):
    (path := output / name).parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)
    path.symlink_to(tmp_path) if is_link else path.write_text('{"files": {"dataset/a": 1}}')
    before = tree(tmp_path)
    with pytest.raises(BuildError, match=f"output/{name.removesuffix('/inside')} is in the way"):
        export(output, NEW)
    assert tree(tmp_path) == before


def test_a_lost_manifest_is_written_again(output):
    (output / "manifest.json").unlink()
    export(output, OLD)
    assert tree(output) == OLD
    assert (output / "manifest.json").exists()


def test_a_manifest_cannot_claim_files_outside_the_output(output):
    (outside := output.with_name("outside")).write_bytes(OLD["dataset/b"])
    (output / "up").symlink_to("..")
    manifest = json.loads((output / "manifest.json").read_bytes())
    manifest["files"] |= dict.fromkeys(["../outside", "up/outside", str(outside)], manifest["files"]["dataset/b"])
    (output / "manifest.json").write_text(json.dumps(manifest))
    export(output, NEW)
    assert outside.exists()


@pytest.mark.slow
def test_a_build_writes_its_report_through_a_link_but_over_no_file_of_the_users(demo, tmp_path):
    build = demo.copy_to(tmp_path / "home")
    build.output.symlink_to(build.output.rename(tmp_path / "elsewhere"))
    (build.output / "report.html").write_text("mine")
    assert "report.html is in the way" in build.dbt("run", "--select", "report", succeeds=False)
    (build.output / "report.html").rename(build.output / "mine.html")
    build.dbt("retry")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["elsewhere", "home"]
    assert sorted(path.name for path in tmp_path.glob("elsewhere/*.html")) == ["mine.html", "report.html"]
