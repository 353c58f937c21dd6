"""Runs dbt as a user does, with everything that it writes under one folder."""

import json
import os
import shutil
import signal
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import datasets
import duckdb
import pyarrow.parquet as pq

from python_steps.settings import Settings

PROJECT = Path(__file__).parents[2]


@dataclass
class Build:
    home: Path
    target: str
    project: Path = PROJECT

    def start(self, *arguments, settings=None, env=None, prefix=()):
        """dbt, in a process group of its own as under a shell."""
        command = [*prefix, Path(sys.executable).with_name("dbt"), "--no-use-colors", *arguments]
        command += ["--target", self.target]
        if settings is not None:
            command += ["--vars", json.dumps(settings, default=str)]
        paths = {"VDRFORGE_HOME": self.home, "DBT_TARGET_PATH": self.artifacts, "DBT_LOG_PATH": self.artifacts}
        return subprocess.Popen(
            command,
            cwd=self.project,
            env=os.environ | paths | (env or {}),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            process_group=0,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job inherits SIG_IGN
        )

    def dbt(self, *arguments, succeeds=True, **options):
        """What dbt printed."""
        with self.start(*arguments, **options) as process:
            log = process.stdout.read()
        assert (process.returncode == 0) == succeeds, log[-6000:]
        return log

    def sql(self, query):
        with duckdb.connect(self.database) as connection:
            return connection.execute(query).fetchall()

    def table(self, name):
        with duckdb.connect(self.database) as connection:
            return connection.table(name).to_arrow_table()

    def settings_in_force(self):
        return Settings.from_table(self.table("settings"))

    def docmatix_lines(self):
        return list(map(json.loads, (self.output / "docmatix_ir" / "train.jsonl").read_bytes().splitlines()))

    def with_cache_of(self, other):
        shutil.copytree(other.home / "cache", self.home / "cache")
        return self

    def copy_to(self, home):
        copy = type(self)(shutil.copytree(self.home, home), self.target, self.project)
        for table in ("settings", "built_settings"):
            copy.sql(f"update {table} set database = '{copy.database}'")
        return copy

    def artifact(self, name):
        return json.loads((self.artifacts / name).read_text())

    def statuses(self):
        """How each node of the last command ended."""
        results = self.artifact("run_results.json")["results"]
        return {
            node["unique_id"].split(".")[2]: node["status"] for node in results if "on-run" not in node["unique_id"]
        }

    @property
    def artifacts(self):
        return self.home / "dbt"

    @property
    def database(self):
        return self.home / f"{self.target}.duckdb"

    @property
    def output(self):
        return self.home / self.target / "output"

    def dataset(self):
        return datasets.load_from_disk(self.output / "dataset")

    def negatives(self):
        return pq.read_table(self.output / "hard_negatives.parquet").to_pylist()

    def exported_files(self):
        """All but the report, which holds times, and its pages."""
        paths = [path for path in self.output.rglob("*.*") if not str(path).startswith(str(self.output / "report"))]
        return {path.relative_to(self.output): path.read_bytes() for path in paths}
