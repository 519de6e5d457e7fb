.venv/installed: requirements.txt
	python3 -m venv .venv
	.venv/bin/pip install --quiet --disable-pip-version-check --requirement requirements.txt
	touch $@

node_modules/installed: package-lock.json
	npm ci --silent --ignore-scripts
	touch $@

.PHONY: lint
lint: node_modules/installed .venv/installed
	node_modules/.bin/tsc
	../../.venv/bin/mypy --strict --python-executable .venv/bin/python launcher.py
