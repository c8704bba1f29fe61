PYTHON ?= python3
BIN := .venv/bin

.PHONY: setup test lint docs demo bench agents conformance install-test

setup: .venv/.ready

.venv/.ready: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[dev]"
	$(BIN)/python -m compileall -q transform
	touch $@

# Tests that need these programs are skipped, with a reason, where npm is missing.
.tools/.ready: Makefile
	mkdir -p .tools
	if command -v npm >/dev/null; then \
		npm install --prefix .tools --silent --no-package-lock \
			axe-core@4 prettier@3 markdownlint-cli@0.48 typescript@5 @types/node@20 \
		&& touch $@; \
	fi

test: setup .tools/.ready
	$(BIN)/python -m pytest --numprocesses auto --quiet

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: setup
	$(BIN)/python scripts/profile_reference.py
	$(BIN)/python -m conformance.suite.figures
	$(BIN)/transform apply

demo: setup
	PATH="$(CURDIR)/$(BIN):$$PATH" sh scripts/demo.sh

# The tools that the benchmarks compare with. rulesync needs Node 22.
.tools/peers/.ready:
	micromamba create --yes --quiet --prefix "$(CURDIR)/.tools/peers/node" --channel conda-forge nodejs=22
	PATH="$(CURDIR)/.tools/peers/node/bin:$$PATH" npm install --prefix .tools/peers --silent \
		--no-package-lock @intellectronica/ruler@0.3.44 rulesync@17.0.0
	$(PYTHON) -m venv .tools/peers/python
	.tools/peers/python/bin/pip install --quiet copier==9.19.1 cogapp==3.6.1
	touch $@

# make bench ONLY="convert shapes"
bench: setup .tools/.ready .tools/peers/.ready
	$(BIN)/python -m compileall -q transform
	$(BIN)/python -m benchmarks $(ONLY)

# The vendors' programs that the conformance harness runs: make agents ONLY="claude codex"
agents: setup
	$(BIN)/python -m conformance install $(ONLY)

# make conformance ONLY="claude codex" RECORD=1
conformance: setup .tools/.ready
	$(BIN)/python -m conformance check $(if $(RECORD),--record) $(ONLY)
	$(BIN)/python -m conformance init $(ONLY)
	$(BIN)/python -m conformance kits
	$(BIN)/python -m conformance axiom
	$(BIN)/python -m conformance permissions $(ONLY)
	$(BIN)/python -m conformance scopes $(ONLY)

install-test: setup
	sh scripts/install-test.sh "$(CURDIR)/$(BIN)/python"
