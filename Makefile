# CMAKE_FLAGS goes to CMake: make build CMAKE_FLAGS=-DCMAKE_CXX_COMPILER=g++
VENV := .venv/bin
CANDIDATES := $(dir $(wildcard candidates/*/Makefile))
# The others need more than `make test` installs.
TESTED_CANDIDATES := candidates/pi-npm/ candidates/mux-python/ candidates/dsh/

.PHONY: build demo test sanitize candidates lint format clean $(CANDIDATES)
.NOTPARALLEL:

build:
	@scripts/setup build
	@test -f build/build.ninja -a -z "$(CMAKE_FLAGS)" || cmake --preset release $(CMAKE_FLAGS)
	cmake --build --preset release --target wireproof

demo: build
	build/wireproof run -- build/wireproof adapter

sanitize:
	@scripts/setup build test
	@test -f build/sanitize/build.ninja -a -z "$(CMAKE_FLAGS)" || cmake --preset sanitize $(CMAKE_FLAGS)
	cmake --build --preset sanitize --target wireproof wireproof_tests

test: build sanitize fuzzers $(VENV)/pytest $(TESTED_CANDIDATES)
	ctest --test-dir build/sanitize --output-on-failure --parallel $(shell nproc)
	$(VENV)/pytest --quiet --numprocesses auto

candidates: $(CANDIDATES)

$(CANDIDATES):
	@scripts/setup python node
	$(MAKE) --directory $@

lint: build $(VENV)/pytest $(TESTED_CANDIDATES)
	@scripts/setup lint
	scripts/lint

format: $(VENV)/pytest
	@scripts/setup lint
	git ls-files -z '*.c' '*.cpp' '*.h' | xargs -0 clang-format-19 -i
	$(VENV)/ruff format --quiet

clean:
	rm -rf build

$(VENV)/pytest: requirements-dev.txt
	@scripts/setup python
	python3 -m venv .venv
	$(VENV)/pip install --quiet --disable-pip-version-check --requirement $<
	@touch $@

include $(wildcard bench/*.mk fuzzers/*.mk mutation/*.mk packaging/*.mk)
