PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
STUDY ?= glob(*)
ARGS ?=

.PHONY: run test lint tables archive reports verify

run: $(VENV)/.run
	$(BIN)/python -m fsbench optimizer=cbda dataset=sonar $(ARGS)

test: $(VENV)/.dev
	$(BIN)/python -m pytest -q -n auto $(ARGS)

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

tables: $(VENV)/.run
	$(BIN)/python -m fsbench 'study=$(STUDY)' $(ARGS)

archive: $(VENV)/.run
	$(BIN)/python -m fsbench.publish archive 'study=$(STUDY)' $(ARGS)

reports verify: $(VENV)/.run
	$(BIN)/python -m fsbench.publish $@ $(ARGS)

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.run: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

$(VENV)/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	@touch $@ $(VENV)/.run
