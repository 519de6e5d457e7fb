.PHONY: bench lint-bench

bench: build fuzzers build/nlohmann-fuzzer bench/node_modules/.package-lock.json candidates/pi-npm/ $(VENV)/pytest
	@scripts/setup bench
	cmake --preset release >/dev/null
	cmake --build --preset release --target wireproof_bench
	build/wireproof_bench bench/peers.mjs
	$(VENV)/python bench/runs.py
	$(VENV)/python bench/width.py

build/nlohmann-fuzzer: bench/nlohmann_fuzzer.cpp
	clang++-19 -O1 -DNDEBUG -fsanitize=fuzzer,address,undefined $< -o $@

lint: lint-bench

lint-bench: bench/node_modules/.package-lock.json candidates/pi-npm/ $(VENV)/pytest
	$(VENV)/mypy bench
	bench/node_modules/.bin/tsc --project bench

bench/node_modules/.package-lock.json: bench/package-lock.json
	@scripts/setup node
	npm ci --prefix bench --ignore-scripts --no-audit --no-fund --loglevel=error
	@touch $@
