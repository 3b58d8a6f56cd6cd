# Every target builds whatever it is missing, inside .venv.
PYTHON ?= python3
VENV ?= .venv
ARGS ?= -m 6 -n 6 -k 4
# Arguments for pytest, as in: make windows TESTS="tests/nim -x"
TESTS ?=
BIOME ?= biome

BIN := $(abspath $(VENV))/bin
export PATH := $(BIN):$(PATH)

# These reach all native code. The others add only Python and child processes to that.
NATIVE_TESTS = $(addprefix tests/,counting engine game patterns players solving statistics \
	nim/test_doctor.py nim/test_game.py nim/test_oracle.py nim/test_safety.py nim/test_variants.py \
	runtime/test_workers.py test_set_up_positions.py) --ignore-glob '*command*' --ignore-glob '*cluster*'
STUBS = $(subst /,.,$(basename $(shell find gomoku_fast nim -name '*.pyi')))

.PHONY: count web build test test-slow test-browser lint lint-page sanitize tsan bench network sdist wheel
.PHONY: windows arm macos lowest clean

count: build  ## count the games of a board: make count ARGS="-m 3 -n 3 -k 3"
	@$(BIN)/python -m gomoku_fast count $(ARGS)

web: build  ## open the board in the browser
	@$(BIN)/python -m gomoku_fast web

build: $(VENV)/.has-base  ## compile the extensions in place
	@$(BIN)/python setup.py --quiet build_ext --inplace >&2
	@$(BIN)/python -m compileall -q gomoku_fast nim

test: build $(VENV)/.has-test  ## the tests
	$(BIN)/python -m pytest -q -n auto --maxprocesses 4 $(TESTS)

test-slow: build $(VENV)/.has-test  ## the slower known counts and proofs
	$(BIN)/python -m pytest -m slow --durations 10

test-browser: build $(VENV)/.has-browser  ## the tests of the page, which need Chromium
	$(BIN)/python -m pytest -q tests/web/in_browser.py

lint: build $(VENV)/.has-lint $(VENV)/.has-test  ## style, types and stubs
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/cython-lint csrc
	$(BIN)/mypy
	$(BIN)/python -m mypy.stubtest --mypy-config-file pyproject.toml $(STUBS)

lint-page:  ## the style and the types of the page's code, which need Biome and TypeScript
	$(BIOME) check --error-on-warnings
	tsc --noEmit --strict --checkJs --target es2022 gomoku_fast/_web/page/*.[jt]s

sanitize: $(VENV)/.has-test  ## the tests of native code under AddressSanitizer, UBSan and bounds checks
	bash .ci/sanitize address,undefined $(or $(TESTS),$(NATIVE_TESTS))

# The test of lost workers counts 6x7, which under ThreadSanitizer outlasts the test's deadline.
tsan: $(VENV)/.has-test  ## the tests of the threaded paths under ThreadSanitizer
	bash .ci/sanitize thread -k "(thread or any_executor or every_method or workers or tight_budget) \
		and not lost_workers"

bench: build $(VENV)/.has-bench  ## the benchmarks, and the comparison with the peers
	$(BIN)/python -m pytest -q benchmarks --benchmark-columns=min,median,rounds --benchmark-sort=name

network: build $(VENV)/.has-bench  ## fit the search player's network to games of the present one
	for seed in 1 2 3 4; do \
		PYTHONPATH=. $(BIN)/python benchmarks/engine/self_play.py --seed $$seed build/games-$$seed.npy \
		|| exit; done
	PYTHONPATH=. $(BIN)/python benchmarks/engine/fit_network.py gomoku_fast/_patterns/network.bin \
		build/games-?.npy

sdist: $(VENV)/.has-ship  ## make the sdist, and unpack it in build/sdist
	rm -rf build/sdist && mkdir -p build/sdist
	$(BIN)/python -m build --quiet --sdist --no-isolation --outdir build/sdist
	tar -xf build/sdist/*.tar.gz -C build/sdist --strip-components 1

wheel: build $(VENV)/.has-ship  ## pack the compiled modules, install them elsewhere, and run every command
	bash .ci/install wheel

windows arm macos: $(VENV)/.has-cross  ## a cross-build, and the tests under Wine or qemu
	bash .ci/cross $@ $(TESTS)

lowest:  ## the tests of the last commit, built and run with the lowest declared versions
	rm -rf build/lowest
	git clone --quiet . build/lowest
	GOMOKU_FAST_LOWEST=1 $(MAKE) -C build/lowest test VENV=.venv

clean:
	rm -rf build dist *.egg-info
	find gomoku_fast nim -name '*.so' -delete

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.has-base: pyproject.toml | $(BIN)/python
	$(BIN)/python .ci/requirements.py | $(BIN)/python -m pip install --quiet -r /dev/stdin >&2
	@touch $@

$(VENV)/.has-browser: $(VENV)/.has-test

$(VENV)/.has-%: $(VENV)/.has-base
	$(BIN)/python .ci/requirements.py $* | $(BIN)/python -m pip install --quiet -r /dev/stdin >&2
	@touch $@
