PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin

.PHONY: demo test

demo: .venv/installed
	mkdir -p demo
	cd demo && PATH="$(BIN):$$PATH" bash ../examples/demo.sh

test: .venv/installed-dev
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/mypy"
	"$(BIN)/lint-imports"
	OMP_NUM_THREADS=1 "$(BIN)/pytest" --numprocesses 2

.venv/bin/pip:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | .venv/bin/pip
	"$(BIN)/pip" install --quiet --constraint constraints.txt --editable .
	touch $@

.venv/installed-dev: pyproject.toml constraints.txt | .venv/bin/pip
	"$(BIN)/pip" install --quiet --constraint constraints.txt --editable ".[dev]"
	touch $@ .venv/installed
