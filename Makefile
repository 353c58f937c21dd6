PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --constraint constraints.txt --editable

.PHONY: build install-gpu test test-full lint bench bench-gpu lock

build: .venv/installed
	$(BIN)/dbt build

# The two builds of onnxruntime share one folder, so the GPU's must be written last.
install-gpu: .venv/installed
	$(INSTALL) '.[gpu]'
	$(BIN)/pip install --quiet --constraint constraints.txt --force-reinstall --no-deps onnxruntime-gpu

test: lint
	$(BIN)/pytest -m "not slow"

test-full: lint
	$(BIN)/pytest

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	VDRFORGE_HOME=build/lint $(BIN)/sqlfluff lint models tests
	VDRFORGE_HOME=build/lint DBT_TARGET=docmatix_ir $(BIN)/sqlfluff lint models/docmatix/alone

# PAIRS names a folder of collections to measure on: see docs/performance.md.
bench: .venv/installed
	$(INSTALL) '.[bench]'
	$(BIN)/python -m benchmarks $(if $(PAIRS),--pairs "$(PAIRS)")

bench-gpu: .venv/installed
	$(INSTALL) '.[bench]'
	$(BIN)/python -m benchmarks.gpu

# Needs uv. Keeps the pins that still fit pyproject.toml.
lock:
	uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate \
		--all-extras pyproject.toml --output-file constraints.txt

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -c 'import sys; sys.exit("vdrforge needs Python 3.11 or later" if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv .venv
	$(INSTALL) '.[dev]'
	touch $@
