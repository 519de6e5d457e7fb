INSTALLED := .venv/installed
MYPY ?= ../../.venv/bin/mypy

.PHONY: install lint

install: $(INSTALLED)

lint: $(INSTALLED)
	$(MYPY) --strict --python-executable .venv/bin/python main.py

$(INSTALLED): requirements.txt
	python3 -m venv .venv
	.venv/bin/pip install --quiet --disable-pip-version-check --only-binary :all: -r requirements.txt
	touch $@
