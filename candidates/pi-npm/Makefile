INSTALLED := node_modules/.package-lock.json

.PHONY: install lint

install: $(INSTALLED)

lint: $(INSTALLED)
	node_modules/.bin/tsc

$(INSTALLED): package.json package-lock.json
	npm ci --ignore-scripts --no-audit --no-fund --loglevel=error
	touch $@
