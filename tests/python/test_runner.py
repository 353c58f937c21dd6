"""Steps in their child process. The child imports the steps below from this file."""

import os
import signal
import sys
from pathlib import Path

import duckdb
import psutil
import pyarrow as pa
import pytest

from python_steps import run_step
from python_steps.cache.fill import RAY_ADDRESS
from python_steps.runtime import leftovers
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


def process_id():
    return pa.table({"pid": [os.getpid()]})


def keep_much():
    sys.kept = b"x" * leftovers.MOST_BYTES
    return process_id()


def use_much_in_a_cycle():
    cycle = [b"x" * leftovers.MOST_BYTES]
    cycle.append(cycle)
    return process_id()


def run_a_models_own_code():
    sys.modules["transformers_modules"] = sys
    return process_id()


def load_onnxruntime():
    __import__("onnxruntime")
    return process_id()


def use_workers():
    found = pa.table({"ray": [RAY_ADDRESS.get()], "workers": [in_processes(worker_id, range(8), 1)]})
    RAY_ADDRESS.set("local")
    return found


def worker_id(_):
    return os.getpid()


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


@pytest.mark.parametrize(
    ("step", "has_gpu", "stays"),
    [
        (process_id, True, True),
        (use_much_in_a_cycle, False, True),
        (keep_much, False, False),
        (run_a_models_own_code, False, False),
        (load_onnxruntime, False, True),
        (load_onnxruntime, True, False),
    ],
)
def test_a_process_runs_the_next_step_only_if_it_keeps_little(session, tmp_path, monkeypatch, step, has_gpu, stays):
    (tmp_path / "nvidia-smi").touch(0o755 if has_gpu else 0o644)
    monkeypatch.setenv("PATH", str(tmp_path))
    [(first,)] = run_step(session, step).fetchall()
    assert psutil.pid_exists(first) == stays
    assert (run_step(session, process_id).fetchall() == [(first,)]) == stays


def test_a_failed_step_takes_its_process_with_it(session):
    [(first,)] = run_step(session, process_id).fetchall()
    with pytest.raises(BuildError):
        run_step(session, refuse)
    assert not psutil.pid_exists(first)


def test_a_process_that_died_while_waiting_is_replaced(session):
    [(first,)] = run_step(session, process_id).fetchall()
    os.kill(first, signal.SIGKILL)
    os.waitid(os.P_PID, first, os.WEXITED | os.WNOWAIT)
    assert run_step(session, process_id).fetchall() != [(first,)]


@pytest.mark.skipif(cores() == 1, reason="one core needs no worker")
def test_a_step_leaves_neither_workers_nor_its_executor_to_the_next(session):
    for _ in range(2):
        [(ray, workers)] = run_step(session, use_workers).fetchall()
        assert ray is None
        assert not any(map(psutil.pid_exists, workers))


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
