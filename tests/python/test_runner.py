"""Steps in their child process. The child imports the steps below from this file."""

import os
import signal
from pathlib import Path

import duckdb
import pyarrow as pa
import pytest

from python_steps import run_step
from python_steps.errors import BuildError


def echo(rows):
    return rows


def refuse():
    raise BuildError("Say what to do.")


def get_killed():
    os.kill(os.getpid(), signal.SIGKILL)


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


def test_steps_run_with_telemetry_off(session):
    assert run_step(session, telemetry_switch).fetchall() == [("1",)]
