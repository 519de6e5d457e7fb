# make mutation [PACKAGES=pi-protocol]: see docs/mutation.md.
MUTATION_TOOLS := mutation/node_modules/.package-lock.json

.PHONY: mutation

mutation: build candidates/pi-npm/ $(MUTATION_TOOLS)
	mutation/node_modules/.bin/tsc --project mutation
	node mutation/run.mjs $(PACKAGES)
	node mutation/score.mjs $(PACKAGES)

$(MUTATION_TOOLS): mutation/package.json mutation/package-lock.json
	cd mutation && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error
	@touch $@
