PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --constraint constraints.txt
LOWEST := .venv/lowest
# uv reads none of pip's settings, so it is told of pip's index.
PIP_INDEX = $(or $(PIP_INDEX_URL),$(shell $(BIN)/python -m pip config get global.index-url 2> /dev/null))
UV_INSTALL = $(BIN)/uv pip install --quiet --python $(BIN)/python --constraint constraints.txt

# Without bytecode, every process would compile pandas and SciPy anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo install browser kernels test test-lowest lint bench

# Python compiles the few modules that the demo imports, which is quicker than pip compiling all.
demo: .venv/demo.done
	$(BIN)/movierev evaluate --train-year 2000
	@test -e .venv/install.done || echo 'The other commands need more libraries: run `make install`.'

install: .venv/install.done

# For the tests of the pages. It needs root, and does nothing if there is a browser already.
browser:
	@command -v chromium-headless-shell || command -v chromium || command -v chromium-browser \
		|| command -v google-chrome || { apt-get update -qq && DEBIAN_FRONTEND=noninteractive \
		apt-get install -qq --no-install-recommends chromium-headless-shell > /dev/null; }

# Leaves the compiled models and the libraries' bytecode on disk, or each test worker would make them.
kernels: .venv/dev.done
	$(BIN)/python scripts/compile_kernels.py

# Each worker takes neighbouring tests, which share fixtures, and then helps the others.
test: kernels $(filter browser,$(MAKECMDGOALS))
	$(BIN)/python -m pytest -n auto --dist worksteal $(TESTS)

# The oldest version of each library that pyproject.toml allows.
test-lowest: | $(BIN)/pip
	$(PIP) uv
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(LOWEST)
	$(BIN)/uv pip compile --quiet --python $(LOWEST) --resolution lowest-direct --extra cluster \
		--no-deps pyproject.toml --output-file $(LOWEST)/floors.txt
	$(BIN)/uv pip install --quiet --python $(LOWEST) --constraint $(LOWEST)/floors.txt --editable ".[dev]"
	$(LOWEST)/bin/python -m pytest $(or $(TESTS),-n auto)

lint: .venv/dev.done
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

bench: .venv/dev.done
	$(BIN)/python benchmarks/run.py $(ONLY)

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/demo.done: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/python scripts/demo_requirements.py > .venv/demo.txt
	$(PIP) --no-compile --no-warn-conflicts --requirement .venv/demo.txt
	$(PIP) --no-deps --editable .
	touch $@

.venv/install.done: pyproject.toml constraints.txt | $(BIN)/pip
	$(PIP) --editable .
	touch .venv/demo.done $@

# uv is much quicker. pip takes over where uv is not to be had or cannot reach the index.
.venv/dev.done: export UV_DEFAULT_INDEX ?= $(PIP_INDEX)
.venv/dev.done: pyproject.toml constraints.txt | $(BIN)/pip
	$(PIP) uv && $(UV_INSTALL) --editable ".[dev]" || $(PIP) --editable ".[dev]"
	touch .venv/demo.done .venv/install.done $@
