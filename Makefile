PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
INSTALL ?= $(BIN)/python -m pip install --quiet

.PHONY: run quick test lint bench pins

run: $(VENV)/.app
	$(BIN)/streamlit run app.py

# The core and the pure rules of each skill. Nothing here needs a browser, a download or a database server.
QUICK = tests/text tests/reading tests/router tests/japanese/test_mistakes.py tests/context/test_assemble.py \
	tests/context/memory/test_rules.py tests/skills/deadlines/test_dates.py tests/skills/deadlines/test_requests.py \
	tests/skills/deadlines/test_chat.py tests/skills/companies/test_names.py tests/skills/music/test_songs.py \
	tests/skills/research/test_citations.py tests/skills/talk/test_cues.py
quick: $(VENV)/.dev
	$(BIN)/pytest -n 2 --dist loadfile $(QUICK) $(ARGS)

test: $(VENV)/.dev
	$(BIN)/pytest -n 3 --dist loadfile --no-loadscope-reorder --warm-starts $(ARGS)

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/.dev
	$(BIN)/python -m benchmarks.speed $(ARGS)

# Needs uv. Run it after changing the dependencies in pyproject.toml.
COMPILE = uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate pyproject.toml
pins:
	$(COMPILE) --all-extras --group dev --output-file requirements-dev.txt
	$(COMPILE) --constraint requirements-dev.txt --output-file requirements.txt
	for file in requirements.txt requirements-dev.txt; do \
		{ $(PYTHON) madoguchi/supported.py --guards; cat $$file; } > $$file.new && mv $$file.new $$file; done

$(BIN)/python:
	@$(PYTHON) madoguchi/supported.py
	$(PYTHON) -m venv $(VENV)

$(VENV)/.app: requirements.txt | $(BIN)/python
	@$(BIN)/python madoguchi/supported.py
	$(INSTALL) --requirement requirements.txt
	touch $@

$(VENV)/.dev: requirements-dev.txt | $(BIN)/python
	@$(BIN)/python madoguchi/supported.py
	$(INSTALL) --requirement requirements-dev.txt
	touch $@ $(VENV)/.app
