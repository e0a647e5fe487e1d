PYTHON ?= python3
VENV ?= .venv
BUDGET ?= laptop
BIN := $(VENV)/bin
READY := $(VENV)/.installed

.PHONY: help setup run test lint bench
help: ## list the targets
	@grep -hE '^[a-z%-]+:.*##' $(MAKEFILE_LIST) | sed -E 's/:.*## /\t/' | expand -t 12

$(READY): pyproject.toml
	test -x $(BIN)/python || $(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@

setup: $(READY) ## make the virtual environment

run: $(READY) ## run the main job; ARGS='method=dann data=digits' runs another
	$(BIN)/ood-run $(ARGS)

test: $(READY) ## run the tests
	$(BIN)/python -m pytest -q $(ARGS)

lint: $(READY) ## ruff on everything, mypy on the source
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: $(READY) ## time the main jobs and measure their memory; ARGS picks some by name
	$(BIN)/python scripts/bench.py $(ARGS)

table-%: $(READY) ## a paper's tables, ours beside the published: table-ostar, -diwa, -dre, -coda, -dino, -imputation
	$(BIN)/ood table $* --budget $(BUDGET) $(ARGS)
