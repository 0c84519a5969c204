PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: run test lint docs

run: $(VENV)/.installed
	$(BIN)/semantica-conformance validate fixtures/examples/audit-trail.ttl
	$(BIN)/semantica-conformance run

test: $(VENV)/.installed-dev
	$(BIN)/python -m compileall -q semantica_conformance
	$(BIN)/pytest --numprocesses logical --maxprocesses 4 --dist loadgroup

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache
	$(BIN)/mypy

docs: $(VENV)/.installed
	$(BIN)/python scripts/generate_rule_table.py

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	touch $@

$(VENV)/.installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	touch $@
