"""Runs dbt as a user does, with everything that it writes under one folder."""

import json
import os
import shutil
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

    def dbt(self, *arguments, settings=None, env=None, succeeds=True):
        """What dbt printed."""
        command = [
            Path(sys.executable).with_name("dbt"),
            "--no-use-colors",
            *arguments,
            "--target",
            self.target,
        ]
        if settings is not None:
            command += ["--vars", json.dumps(settings, default=str)]
        paths = {
            "VDRFORGE_HOME": self.home,
            "DBT_TARGET_PATH": self.artifacts,
            "DBT_LOG_PATH": self.artifacts,
        }
        done = subprocess.run(
            command,
            cwd=PROJECT,
            env=os.environ | paths | (env or {}),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        assert (done.returncode == 0) == succeeds, done.stdout[-6000:]
        return done.stdout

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
        return Build(shutil.copytree(self.home, home), self.target)

    def artifact(self, name):
        return json.loads((self.artifacts / name).read_text())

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
        return {path.relative_to(self.output): path.read_bytes() for path in self.output.rglob("*.*")}
