.PHONY: bench lint-bench

bench: build bench/node_modules/.package-lock.json candidates/pi-npm/
	@scripts/setup bench
	cmake --preset release >/dev/null
	cmake --build --preset release --target wireproof_bench
	build/wireproof_bench bench/peers.mjs

lint: lint-bench

lint-bench: bench/node_modules/.package-lock.json
	bench/node_modules/.bin/tsc --project bench

bench/node_modules/.package-lock.json: bench/package-lock.json
	@scripts/setup node
	npm ci --prefix bench --ignore-scripts --no-audit --no-fund --loglevel=error
	@touch $@
