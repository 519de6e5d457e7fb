.venv/installed: requirements.txt
	python3 -m venv .venv
	.venv/bin/pip install --quiet --disable-pip-version-check --requirement requirements.txt
	touch $@

node_modules/installed: package-lock.json
	npm ci --silent --ignore-scripts
	touch $@

.PHONY: lint
lint: node_modules/installed
	node_modules/.bin/tsc
