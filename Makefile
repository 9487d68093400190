PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
READY := $(VENV)/.ready

PROFILE ?= reproduce
DATASET ?= $(if $(FILE),file,ds2)
ALGORITHM ?= fast,tus,naive
K ?= 10,100,1000
OVERRIDES = $(if $(OUT),out=$(OUT)) $(ARGS)

ifneq ($(wildcard ../shared/data),)
export TUS_DATA_DIR ?= $(abspath ../shared/data)
endif
ifdef FILE
export TUS_FILE := $(FILE)
endif
# Without bytecode, every process that is timed would compile its imports first.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: help install reproduce sensitivity long-run sweep figures benchmark cluster-speedup shard-benchmark test test-slow test-kernels test-plain-numba test-without-jit test-oldest lint reference regress baseline

help: ## List the targets
	@sed -n 's/^\([a-z-]*\):.*## /\1\t/p' Makefile | expand -t 17

$(READY): pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --editable '.[dev]' $(if $(PINS),--constraint $(PINS))
	@touch $@

install: $(READY) ## Install everything into .venv (PINS=results/requirements.txt: as in the committed run)

reproduce: $(READY) ## Reproduce the paper into results/ (PROFILE=quick or full)
	$(BIN)/tus-bench experiment=$(PROFILE) $(OVERRIDES)

sensitivity: $(READY) ## Judge the claims with other utilities, and other readings of FoodMart
	$(BIN)/tus-bench experiment=sensitivity $(OVERRIDES)

long-run: $(READY) ## Give TUSNaive a hundred times TUS's time on BMS
	$(BIN)/tus-bench experiment=long_run $(OVERRIDES)

sweep: $(READY) ## Time DATASET (or FILE) for each ALGORITHM and K
	$(BIN)/tus-bench -m dataset=$(DATASET) algorithm=$(ALGORITHM) k=$(K) $(ARGS)

figures: $(READY) ## Redraw the figures and reports from their records
	$(BIN)/tus-bench experiment=reproduce redraw=true $(OVERRIDES)
	$(if $(OUT),,for name in sensitivity long_run benchmark; do $(BIN)/tus-bench experiment=$$name redraw=true || exit; done)

benchmark: $(READY) ## Time the suite into docs/benchmark/, beside the peers whose commands are given
	$(BIN)/tus-bench experiment=benchmark $(OVERRIDES)

cluster-speedup: $(READY) ## Measure two Dask workers against one, and estimate 8 and 64
	$(BIN)/python -m tus.experiments.cluster_speedup $(ARGS)

shard-benchmark: $(READY) ## Time 100 million generated rows in shards, whole and on Dask
	$(BIN)/python -m tus.experiments.shard_benchmark $(ARGS)

PYTEST = $(BIN)/pytest -n auto --maxprocesses 4 --dist worksteal
ORACLE = tests/search/test_oracle.py tests/search/test_dense.py tests/search/test_questions.py tests/search/test_findings.py tests/search/test_measures.py

test: $(READY) ## Run the tests, but for the slow ones
	$(PYTEST) -m "not slow" $(ARGS)

test-slow: $(READY) ## Check the known answers that take many seconds each
	$(PYTEST) -m slow $(ARGS)

test-kernels: $(READY) ## Run other oracle cases with bounds checks, through plain Numba, and with the JIT off
	NUMBA_BOUNDSCHECK=1 TUS_ORACLE_SEED=1000 TUS_ORACLE_CASES=80 $(PYTEST) $(ORACLE) tests/readers/test_spmf.py
	$(MAKE) -j2 test-plain-numba test-without-jit

test-plain-numba: $(READY)
	TUS_PLAIN_NUMBA=1 TUS_ORACLE_SEED=2000 TUS_ORACLE_CASES=60 $(BIN)/pytest $(ORACLE) -k "mixed_at_random or combined"

test-without-jit: $(READY)
	NUMBA_DISABLE_JIT=1 TUS_ORACLE_SEED=3000 TUS_ORACLE_CASES=8 $(PYTEST) $(ORACLE) -k "oracle or alone_and_with"

test-oldest: ## Run the tests at the oldest versions allowed
	$(PYTHON) -m venv $(VENV)-oldest
	$(VENV)-oldest/bin/python -m pip install --quiet uv
	$(VENV)-oldest/bin/python -m uv pip install --quiet --resolution lowest-direct --editable '.[dev]'
	touch $(VENV)-oldest/.ready
	$(MAKE) test VENV=$(VENV)-oldest

lint: $(READY) ## Run ruff, mypy and import-linter
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

reference: $(READY) ## Write docs/reference.md from the signatures and docstrings
	$(BIN)/python docs/make_reference.py

regress: $(READY) ## Fail if this tree does more work, or is slower, than BASE
	$(BIN)/python -m tus.experiments.regress $(if $(BASE),--base $(BASE)) $(if $(SUMMARY),--summary "$(SUMMARY)") $(ARGS)

baseline: $(READY) ## Accept the present work counters
	$(BIN)/python -m tus.experiments.regress --accept
