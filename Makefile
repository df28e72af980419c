# `make run` and `make test` do all the set-up on a fresh Debian or Ubuntu machine.

export PATH := $(HOME)/.cargo/bin:$(PATH)
# OpenCV's build holds one job while it waits for another, so with only a job for each core, a core lies idle.
export CARGO_BUILD_JOBS ?= $(shell expr $$(nproc) + 2)
TARGET := $(or $(CARGO_TARGET_DIR),target)
LINTERS := $(TARGET)/linters
PYTHON_SCRIPTS := $(shell grep -l '^.!.*python' scripts/*)
SHELL_SCRIPTS := .ci/run $(shell grep -l '^.!.*sh$$' scripts/*)

.PHONY: run test lint acceptance package sheets setup setup-test

# Arguments for the program go in ARGS: make run ARGS="play sandbox --fullscreen"
run: setup
	cargo build --locked --release
	$(TARGET)/release/goodstranger models fetch
	$(TARGET)/release/goodstranger $(ARGS)

# Building everything first lets fetching and testing share one build.
test: setup-test
	cargo build --locked --workspace --all-targets
	$(TARGET)/debug/goodstranger models fetch
	cargo test --locked --workspace --no-fail-fast

lint: setup-test $(LINTERS)/installed console/node_modules
	shellcheck $(SHELL_SCRIPTS)
	$(LINTERS)/bin/ruff check --no-cache $(PYTHON_SCRIPTS) clients/python
	$(LINTERS)/bin/mypy --strict --scripts-are-modules --cache-dir $(LINTERS)/cache $(PYTHON_SCRIPTS)
	$(LINTERS)/bin/mypy --strict --cache-dir $(LINTERS)/cache clients/python
	npm --prefix console run --silent lint
	cargo fmt --all --check
	cargo clippy --locked --workspace --all-targets -- -D warnings

# What is too slow for every change, on the release build: the long tests, benchmarks and accuracy.
acceptance: setup-test
	cargo build --locked --release --workspace --all-targets
	$(TARGET)/release/goodstranger models fetch
	cargo build --locked
	GOODSTRANGER_OTHER_BUILD=$(abspath $(TARGET)/debug/goodstranger) \
	    cargo test --locked --release --workspace --no-fail-fast -- --ignored --test-threads=1 --nocapture
	$(TARGET)/release/goodstranger bench
	for world in $(wildcard ../shared/data/ensemble/*-pairs); do \
	    $(TARGET)/release/goodstranger volitions $$world --repeat 500 >/dev/null || exit; \
	done
	scripts/beside-holistic $(TARGET)/release/goodstranger
	scripts/score $(TARGET)/release/goodstranger
	scripts/live-hour $(TARGET)/release/goodstranger

# A .deb and a tarball, in $(TARGET)/dist.
package: setup
	cargo build --locked --release
	scripts/package $(TARGET)/release/goodstranger $(TARGET)/dist

sheets: setup
	cargo run --locked --release -- sheets docs/images

$(LINTERS)/installed: scripts/linters.txt | setup-test
	python3 -m venv $(LINTERS)
	$(LINTERS)/bin/pip install --quiet --requirement $<
	touch $@

console/node_modules: console/package-lock.json | setup-test
	npm --prefix console ci --silent --no-audit --no-fund
	touch $@

setup:
	@scripts/install-packages

setup-test:
	@scripts/install-packages --test
