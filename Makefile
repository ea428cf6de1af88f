PYTHON ?= python$(shell cat .python-version)
VENV := .venv
BIN := $(VENV)/bin
SOTA := $(BIN)/sota -w workspace

.PHONY: run test lint chromium generate lock accuracy bench

run: $(VENV)/.installed
	@test -f workspace/sota.toml || $(SOTA) init
	@$(SOTA) refresh --render
	@$(SOTA) query "SELECT dataset, split, metric, direction, method, value_text AS value, disputed FROM leaders ORDER BY ALL"
	@echo "Pages: workspace/site/llms.txt and workspace/site/index.html"

# Many tests start the command, which would compile the package each time under
# PYTHONDONTWRITEBYTECODE.
test: lint chromium
	$(BIN)/python -m compileall -q sota_tracker
	$(BIN)/pytest -q -n auto

# The browser tests need Debian's Chromium, and skip themselves without it.
chromium:
	@command -v chromium >/dev/null || command -v chromium-browser >/dev/null \
	|| { [ "$$(id -u)" = 0 ] && command -v apt-get >/dev/null && apt-get update -qq \
		&& DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends chromium >/dev/null; } \
	|| echo "Chromium is missing, so the browser tests are skipped. On Debian: sudo apt-get install chromium"

lint: $(VENV)/.test-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

generate: $(VENV)/.test-installed
	PYTHONPATH=tests $(BIN)/python -m support.generated

# LABELS is one or more directories of labelled sets.
LABELS ?= benchmarks/labels
accuracy: $(VENV)/.installed
	PYTHONPATH=benchmarks $(BIN)/python -m accuracy $(LABELS)

# Pins every dependency to its latest release, without index URLs.
lock: $(BIN)/python
	$(BIN)/pip install -q uv
	$(BIN)/uv pip compile pyproject.toml --extra test --universal --upgrade --system-certs \
		--no-header --no-annotate --quiet --output-file constraints.txt

# The peers get an environment of their own, with an ordinary install of the package.
bench:
	$(PYTHON) -m venv $(VENV)-bench
	$(VENV)-bench/bin/pip install -q '.[bench]'
	$(VENV)-bench/bin/python benchmarks/peers.py

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/pip install -q -c constraints.txt -e .
	@touch $@

$(VENV)/.test-installed: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/pip install -q -c constraints.txt -e '.[test]'
	@touch $@ $(VENV)/.installed
