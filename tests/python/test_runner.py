"""Steps in their child process. The child imports the steps below from this file."""

import os
import signal
from pathlib import Path

import duckdb
import psutil
import pyarrow as pa
import pytest

from python_steps import run_step
from python_steps.runtime.errors import BuildError
from python_steps.runtime.hardware import cores
from python_steps.runtime.processes import in_processes
from python_steps.runtime.runner import needs


def echo(rows):
    return rows


def refuse():
    raise BuildError("Say what to do.")


def get_killed():
    os.kill(os.getpid(), signal.SIGKILL)


def get_killed_with_workers():
    in_processes(abs, range(8), 1)
    Path(os.environ["WORKERS"]).write_text(" ".join(str(child.pid) for child in psutil.Process().children()))
    get_killed()


def telemetry_switch():
    return pa.table({"off": [os.environ["ORT_DISABLE_TELEMETRY"]]})


@pytest.fixture
def session(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parent))
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY")
    with duckdb.connect(tmp_path / "target.duckdb") as connection:
        yield connection


def test_an_empty_table_keeps_its_types(session):
    rows = session.sql("select 'a' as name, [1.5::float] as scores where false")
    assert [str(kind) for kind in run_step(session, echo, rows=rows).types] == ["VARCHAR", "FLOAT[]"]


@pytest.mark.parametrize(("step", "message"), [(refuse, "^Say what to do.$"), (get_killed, "ended with SIGKILL")])
def test_a_failure_is_a_plain_error(session, step, message):
    with pytest.raises(BuildError, match=message):
        run_step(session, step)


@pytest.mark.skipif(cores() == 1, reason="one core needs no worker")
def test_the_workers_of_a_killed_step_end_with_it(session, tmp_path, monkeypatch):
    monkeypatch.setenv("WORKERS", str(tmp_path / "workers"))
    with pytest.raises(BuildError, match="SIGKILL"):
        run_step(session, get_killed_with_workers)
    pids = list(map(int, (tmp_path / "workers").read_text().split()))
    assert len(pids) >= 2
    _, left = psutil.wait_procs([process for process in psutil.process_iter() if process.pid in pids], timeout=10)
    assert [process for process in left if process.status() != psutil.STATUS_ZOMBIE] == []


def test_steps_run_with_telemetry_off(session):
    assert run_step(session, telemetry_switch).fetchall() == [("1",)]


@needs("rows", pa.schema({"scores": pa.list_(pa.float32())}))
def unused(rows):
    raise BuildError("It ran.")


def test_a_step_without_its_input_is_not_started(session):
    assert [str(kind) for kind in run_step(session, unused, rows=session.sql("select 1 where false")).types] == [
        "FLOAT[]"
    ]
    with pytest.raises(BuildError, match="It ran"):
        run_step(session, unused, rows=session.sql("select 1"))
