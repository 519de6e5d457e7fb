.venv/installed: requirements.txt
	python3 -m venv .venv
	.venv/bin/pip install --quiet --disable-pip-version-check --requirement requirements.txt
	touch $@

.PHONY: lint
lint: .venv/installed
	../../.venv/bin/mypy --strict --python-executable .venv/bin/python *.py
