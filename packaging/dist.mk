.PHONY: dist dist-check rules-page

dist: build $(VENV)/pytest
	@scripts/setup dist
	cmake --build --preset release --target wireproof_standalone
	packaging/pack build/wireproof_standalone $(VENV)/python

# Installs each package as a user would, and builds the Go and Rust starters.
dist-check: dist
	$(VENV)/pytest --quiet -m slow

rules-page: build
	python3 packaging/rules_page.py build/wireproof >build/rules.md
	mv build/rules.md docs/rules.md
